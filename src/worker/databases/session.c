#include "worker/databases/session.h"

#include <curl/curl.h>
#include <poll.h>

#include "common/settings.h"
#include "common/text.h"
#include "worker/databases/table_name.h"

enum {
    CHECK_MILLISECONDS = 100
};

static const char *const advice_texts[] = {
    [ADVICE_NONE] = "",
    [ADVICE_ADDRESS] = " Check the connection's host and port, and that the server is running.",
    [ADVICE_SIGN_IN] = " Check the connection's user and password.",
    [ADVICE_DATABASE] = " Check the connection's database.",
    [ADVICE_CERTIFICATE] =
        (" Give the connection the host that the server's certificate names, and "
         "its authority as `ca_cert`; or set `tls: trust` to only encrypt."),
    [ADVICE_NO_TLS] = " Turn TLS on in the server, or set the connection's `tls` to `none`.",
    [ADVICE_TABLE] = " Check the table's name, its case and its schema.",
    [ADVICE_PRIVILEGE] = " Grant that to the connection's user in the database.",
    [ADVICE_READ_ONLY] = " A query may only read.",
    [ADVICE_DROPPED] = " The connection was lost. Check the server and the network, and run again.",
    [ADVICE_DEPENDENTS] = " Drop that first or, for a table, use `mode: replace`, which keeps it.",
    [ADVICE_UNSUPPORTED] = "",
};

/* Client libraries read a path as a local socket, and other signs as lists or options. */
static bool check_host(const char *host, GError **error)
{
    if (host != NULL &&
        !g_regex_match_simple("^[\\w:][\\w:.-]*$", host, G_REGEX_DOLLAR_ENDONLY, 0)) {
        return fail_field(error, ERROR_INVALID, "host",
                          "The host \"%s\" is no name or address. Give one such as db.example.com "
                          "or 10.0.0.5.",
                          host);
    }
    return true;
}

void session_cancel(Session *session)
{
    /* Whoever comes second waits, so that the job cannot end before the server has been told. */
    g_mutex_lock(&session->cancel_lock);
    if (!atomic_exchange(&session->is_cancelled, true)) {
        session->driver->cancel(session);
    }
    g_mutex_unlock(&session->cancel_lock);
}

static void cancel_with_job(void *session)
{
    session_cancel(session);
}

static bool set_up(Session *session, GError **error)
{
    const Dialect *dialect = session->dialect;
    for (const char *const *each = dialect->setup; each != NULL && *each != NULL; each++) {
        TRY(session_execute(session, *each, error));
    }
    g_autofree char *schema = table_name_default_schema(dialect, session->connection);
    if (schema == NULL || dialect->use_schema == NULL) {
        return true;
    }
    g_autofree char *name = sql_name(dialect, schema);
    g_autofree char *text = sql_string(dialect, schema);
    g_autofree char *use =
        sql_fill(dialect->use_schema, SQL_PARTS("schema", name, "schema_text", text));
    return session_execute(session, use, error);
}

static Session *connect_to(Job *job, const json_t *connection, GError **error)
{
    const Database *database = database_of(connection, error);
    TRY(database);
    TRY(check_host(json_text(connection, "host"), error));

    g_autoptr(Session) session = g_new(Session, 1);
    *session = (Session){database->driver, database->dialect, job, connection};
    g_mutex_init(&session->cancel_lock);
    TRY(session->driver->connect(session, error));
    return g_steal_pointer(&session);
}

Session *session_open_to_tidy(Job *job, const json_t *connection)
{
    g_autoptr(Session) session = connect_to(job, connection, NULL);
    return session != NULL && set_up(session, NULL) ? g_steal_pointer(&session) : NULL;
}

Session *session_open(Job *job, const json_t *connection, GError **error)
{
    g_autoptr(Session) session = connect_to(job, connection, error);
    TRY(session);
    job_add_canceller(job, cancel_with_job, session);
    TRY(job_check(job, error));
    TRY(set_up(session, error));
    return g_steal_pointer(&session);
}

Session *session_open_to_read(Job *job, const json_t *connection, GError **error)
{
    g_autoptr(Session) session = session_open(job, connection, error);
    TRY(session);
    TRY(session_transact(session, TRANSACTION_BEGIN, error));
    TRY(session_execute(session, session->dialect->read_only, error));
    return g_steal_pointer(&session);
}

void session_close(Session *session)
{
    job_remove_canceller(session->job, cancel_with_job, session);
    session->driver->close(session);
    g_mutex_clear(&session->cancel_lock);
    g_free(session);
}

bool session_execute(Session *session, const char *sql, GError **error)
{
    TRY(session_check(session, g_get_monotonic_time(), error));
    return sql == NULL || session->driver->execute(session, sql, error);
}

bool session_transact(Session *session, TransactionStep step, GError **error)
{
    TRY(session_check(session, g_get_monotonic_time(), error));
    return session->driver->transact == NULL || session->driver->transact(session, step, error);
}

bool session_transact_by_sql(Session *session, TransactionStep step, GError **error)
{
    static const char *const statements[] = {
        [TRANSACTION_BEGIN] = "START TRANSACTION",
        [TRANSACTION_COMMIT] = "COMMIT",
        [TRANSACTION_ROLL_BACK] = "ROLLBACK",
    };
    return session_execute(session, statements[step], error);
}

static json_t *row_to_json(const Cell *row, guint count)
{
    json_t *texts = json_array();
    for (guint i = 0; i < count; i++) {
        g_autofree char *text = g_strndup(row[i].bytes, row[i].length);
        json_array_append_new(texts, json_from_text(text));
    }
    return texts;
}

json_t *session_rows(Session *session, const char *query, GError **error)
{
    g_autoptr(GPtrArray) columns = columns_new();
    g_autoptr(json_t) rows = json_array();
    TRY(session->driver->start(session, query, "", columns, error));
    for (;;) {
        const Cell *row = NULL;
        TRY(session->driver->fetch(session, &row, error));
        if (row == NULL) {
            return g_steal_pointer(&rows);
        }
        json_array_append_new(rows, row_to_json(row, columns->len));
    }
}

GPtrArray *session_describe(Session *session, const char *table, GError **error)
{
    g_autoptr(GPtrArray) columns = columns_new();
    g_autofree char *query = g_strdup_printf("SELECT * FROM %s WHERE 1 = 0", table);
    const Cell *none = NULL;
    TRY(session->driver->start(session, query, "", columns, error));
    TRY(session->driver->fetch(session, &none, error));
    return g_steal_pointer(&columns);
}

static bool check_not_cancelled(Session *session, GError **error)
{
    if (session->is_cancelled) {
        session_cancel(session);
        return fail(error, ERROR_CANCELLED, "The job was cancelled.");
    }
    return true;
}

Advice advice_find(const AdviceRule *rules, const char *text)
{
    while (strstr(text, rules->sign) == NULL) {
        rules++;
    }
    return rules->advice;
}

bool session_fail(Session *session, const char *message, Advice advice, GError **error)
{
    TRY(check_not_cancelled(session, error));
    session->advice = advice;
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_autoptr(GRegex) breaks = g_regex_new("\\s*\\n\\s*", 0, 0, NULL);
    g_autofree char *line = g_regex_replace_literal(breaks, g_strstrip(valid), -1, 0, " ", 0, NULL);
    bool is_closed = g_str_has_suffix(line, ".") || g_str_has_suffix(line, "?");
    return fail(error, ERROR_REMOTE, "%s: %s%s%s", session->dialect->name, line,
                is_closed ? "" : ".", advice_texts[advice]);
}

bool session_check(Session *session, int64_t silent_since, GError **error)
{
    TRY(check_not_cancelled(session, error));
    if (g_get_monotonic_time() - silent_since < settings()->read_timeout * G_TIME_SPAN_SECOND) {
        return true;
    }
    session_cancel(session);
    g_autofree char *time = text_count(settings()->read_timeout, "second");
    return fail(error, ERROR_TIMEOUT,
                "%s: the server was silent for %s, so the statement was cancelled. Make it "
                "faster, or raise MILLRACE_READ_TIMEOUT.",
                session->dialect->name, time);
}

bool session_wait(Session *session, int socket, short events, GError **error)
{
    int64_t start = g_get_monotonic_time();
    struct pollfd watched = {.fd = socket, .events = events};
    do {
        TRY(session_check(session, start, error));
    } while (socket >= 0 && poll(&watched, 1, CHECK_MILLISECONDS) <= 0);
    return true;
}

char *session_authorities_file(Session *session, GError **error)
{
    const char *certificate = json_text_or(session->connection, "ca_cert", "");
    if (certificate[0] == '\0') {
        const char *bundle = curl_version_info(CURLVERSION_NOW)->cainfo;
        return g_strdup(bundle != NULL ? bundle : "/etc/ssl/certs/ca-certificates.crt");
    }
    if (strstr(certificate, "-----BEGIN CERTIFICATE-----") == NULL) {
        return fail_field_null(error, ERROR_INVALID, "ca_cert",
                               "`ca_cert` holds no certificate. Give it the text of the PEM file, "
                               "from its line -----BEGIN CERTIFICATE----- on.");
    }
    g_autofree char *path = job_new_path(session->job, ".pem");
    TRY(g_file_set_contents_full(path, certificate, -1, G_FILE_SET_CONTENTS_NONE, 0600, error));
    return g_steal_pointer(&path);
}

bool session_require(const Session *session, const char *field, GError **error)
{
    if (json_text_or(session->connection, field, "")[0] == '\0') {
        return fail_field(error, ERROR_INVALID, field, "%s needs a `%s`. Add it to the connection.",
                          session->dialect->name, field);
    }
    return true;
}
