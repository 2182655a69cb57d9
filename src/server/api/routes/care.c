/* Looking after an installation. */
#include <microhttpd.h>

#include "common/settings.h"
#include "server/access/audit.h"
#include "server/api/answers.h"
#include "server/api/route.h"
#include "server/care/backup.h"
#include "server/care/doctor.h"

enum {
    BLOCK_SIZE = 256 << 10,
};

static const Shape backup_query = {
    .fields = FIELDS(
        {"with_key", FIELD_BOOLEAN, "Add the secrets' key. Only on the data folder's socket."}),
};

static const Shape diagnosis_shape = {
    .name = "Diagnosis",
    .fields = FIELDS({"healthy", FIELD_BOOLEAN, "Whether it has no problems.", ALWAYS},
                     {"items", FIELD_INTEGER, "How many items there are.", ALWAYS},
                     {"snapshots", FIELD_INTEGER, "How many snapshots were checked.", ALWAYS},
                     {"files", FIELD_INTEGER, "How many files were checked.", ALWAYS},
                     {"problems", FIELD_TEXT, "What is damaged.", ALWAYS_LIST},
                     {"warnings", FIELD_TEXT, "What else needs attention.", ALWAYS_LIST}),
};

/* A failure breaks off the chunked answer, so no client takes a part for the whole. */
static ssize_t send_backup(void *backup, uint64_t position, char *buffer, size_t room)
{
    g_autoptr(GError) error = NULL;
    size_t length = 0;
    if (!backup_read(backup, buffer, room, &length, &error)) {
        g_warning("A backup was broken off. %s", error->message);
        return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    return length > 0 ? (ssize_t)length : MHD_CONTENT_READER_END_OF_STREAM;
}

static json_t *get_backup(Request *request, GError **error)
{
    const Services *services = &request->core->services;
    bool with_key = json_flag(request->query, "with_key");
    if (with_key && (!request->is_local || request->token != NULL)) {
        return fail_null(
            error, ERROR_FORBIDDEN,
            "No token gets the secrets' key. Take this backup on the server's machine, "
            "with --data, or leave the key out.");
    }
    g_autoptr(Backup) backup =
        backup_begin((BucketCaller){services, request_client(request)}, with_key, error);
    TRY(backup);
    g_autoptr(json_t) detail = json_pack("{sb}", "with_key", with_key);
    TRY(audit_record_alone(services->catalog, request->actor,
                           (AuditEntry){"backup.export", .detail = detail}, error));
    if (settings()->store.url != NULL) {
        /* The answer is silent while a file comes from the bucket. */
        MHD_set_connection_option(request->connection, MHD_CONNECTION_OPTION_TIMEOUT,
                                  (unsigned)settings()->run_time_limit);
    }
    request->response = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, BLOCK_SIZE, send_backup, g_steal_pointer(&backup),
        (MHD_ContentReaderFreeCallback)backup_free);
    request_add_header(request, "Content-Type", "application/zip");
    request_add_header(request, "Content-Disposition", "attachment; filename=millrace-backup.zip");
    return json_null();
}

static json_t *get_diagnosis(Request *request, GError **error)
{
    BucketCaller caller = {&request->core->services, request_client(request), .is_hurried = true};
    return doctor_examine(caller, error);
}

static json_t *get_metrics(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    char *text = metrics_print(request->core->metrics, transaction, error);
    TRY(text);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return respond_with_bytes(request, bytes, "text/plain; version=0.0.4; charset=utf-8");
}

const Route care_routes[] = {
    {"GET", "/api/backup", get_backup, "A consistent copy of the installation, as a ZIP archive.",
     ACCESS_ADMIN, .query = &backup_query},
    {"GET", "/api/doctor", get_diagnosis, "Checks the catalog against the files.", ACCESS_ADMIN,
     .answer = &diagnosis_shape},
    {"GET", "/metrics", get_metrics, "Figures about the server, for Prometheus."},
    {0},
};
