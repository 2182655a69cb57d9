#include "server/care/doctor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/settings.h"
#include "common/text.h"
#include "server/care/move.h"

#define PARQUET_MARK "PAR1"

enum {
    MARK_SIZE = sizeof PARQUET_MARK - 1,
};

static bool has_mark_at(Descriptor file, int64_t offset)
{
    char mark[MARK_SIZE];
    return pread(file, mark, MARK_SIZE, offset) == MARK_SIZE &&
           memcmp(mark, PARQUET_MARK, MARK_SIZE) == 0;
}

const char *snapshot_file_fault(const char *path, int64_t bytes)
{
    g_auto(Descriptor) file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return errno == ENOENT ? "is missing" : "cannot be opened";
    }
    if (file_size(path) != bytes) {
        return "is not of the size that was written";
    }
    return has_mark_at(file, 0) && has_mark_at(file, bytes - MARK_SIZE) ? NULL : "is not Parquet";
}

/* Each row of the query is the text of a problem. */
static bool add_problems(Transaction *transaction, Query query, json_t *report, GError **error)
{
    g_autoptr(json_t) texts = catalog_values(transaction, query, error);
    TRY(texts);
    json_array_extend(json_member(report, "problems"), texts);
    return true;
}

static bool check_catalog(Transaction *transaction, json_t *report, GError **error)
{
    TRY(add_problems(transaction,
                     SQL("SELECT 'The catalog is damaged: ' || integrity_check"
                         " || '. Restore a backup.'"
                         " FROM pragma_integrity_check WHERE integrity_check <> 'ok'"),
                     report, error));
    TRY(add_problems(transaction,
                     SQL("SELECT DISTINCT format('The catalog''s %s refer to %s that are gone."
                         " Restore a backup.', \"table\", parent) FROM pragma_foreign_key_check"),
                     report, error));
    return add_problems(
        transaction,
        SQL("SELECT format('Snapshot %d of \"%s\" has %,d rows, but its files have %,d."
            " Restore a backup.', id, path, rows, filed) FROM"
            " (SELECT snapshots.id, path, rows, (SELECT total(rows) FROM snapshot_files"
            "  WHERE snapshot_id = snapshots.id) AS filed"
            "  FROM snapshots JOIN placed_items ON placed_items.id = datasource_id)"
            " WHERE rows <> filed"),
        report, error);
}

static json_t *list_files(Transaction *transaction, bool in_bucket, GError **error)
{
    return catalog_rows(transaction,
                        SQL("SELECT snapshot_files.name, key, bytes, path, snapshot_id AS snapshot,"
                            " snapshot_id IN (SELECT snapshot_id FROM pointers) AS is_current"
                            " FROM snapshot_files JOIN snapshots ON snapshots.id = snapshot_id"
                            " JOIN placed_items ON placed_items.id = datasource_id"
                            " WHERE (key IS NOT NULL) = ?1 ORDER BY path, snapshot_id",
                            in_bucket),
                        error);
}

/* `fault` is NULL if it has none. */
static void note_fault(json_t *report, const json_t *file, const char *fault)
{
    if (fault == NULL) {
        return;
    }
    const char *key = json_text(file, "key");
    g_autofree char *place = key != NULL
                                 ? g_strdup_printf("s3://%s/%s", settings()->store.bucket, key)
                                 : g_strconcat(STORE_AREA "/", json_text(file, "name"), NULL);
    g_autofree char *entry =
        key != NULL ? g_strconcat(", where it is " STORE_AREA "/", json_text(file, "name"), NULL)
                    : g_strdup("");
    json_array_append_new(
        json_member(report, "problems"),
        json_sprintf("Snapshot %" G_GINT64_FORMAT " of \"%s\", %s: %s %s. "
                     "Put it back from a backup%s, or write the datasource anew until that "
                     "snapshot is dropped.",
                     json_int(file, "snapshot"), json_text(file, "path"),
                     json_int(file, "is_current") ? "the current one" : "an earlier one", place,
                     fault, entry));
}

static bool check_files(Transaction *transaction, json_t *report, GError **error)
{
    g_autoptr(json_t) files = list_files(transaction, false, error);
    TRY(files);
    JSON_EACH (file, files) {
        const char *name = json_text(file, "name");
        g_autofree char *path = catalog_path(transaction_catalog(transaction), STORE_AREA, name);
        note_fault(report, file, snapshot_file_fault(path, json_int(file, "bytes")));
    }
    return true;
}

json_t *doctor_examine_data(Catalog *catalog, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(catalog, error);
    TRY(transaction);
    g_autoptr(json_t) report =
        catalog_row(transaction,
                    SQL("SELECT (SELECT count(*) FROM items) AS items,"
                        " (SELECT count(*) FROM snapshots) AS snapshots,"
                        " (SELECT count(DISTINCT name) FROM snapshot_files) AS files"),
                    error);
    TRY(report);
    json_put(report, "problems", json_array());
    json_put(report, "warnings", json_array());
    TRY(check_catalog(transaction, report, error) && check_files(transaction, report, error));
    json_set_flag(report, "healthy", json_array_size(json_member(report, "problems")) == 0);
    return g_steal_pointer(&report);
}

static bool check_secrets(const Services *services, Transaction *transaction, json_t *warnings,
                          GError **error)
{
    g_autoptr(json_t) holders = catalog_rows(
        transaction,
        SQL("SELECT id, path FROM placed_items WHERE id IN (SELECT item_id FROM secrets)"), error);
    TRY(holders);
    JSON_EACH (holder, holders) {
        g_autoptr(json_t) secrets =
            vault_read(services->vault, transaction, json_int(holder, "id"), error);
        TRY(secrets);
        const char *field = NULL;
        json_t *secret = NULL;
        json_object_foreach (secrets, field, secret) {
            if (json_is_null(secret)) {
                json_array_append_new(
                    warnings,
                    json_sprintf("The %s of \"%s\" was stored with another " VAULT_KEY_FILE
                                 ". Put that key back, or enter it again.",
                                 field, json_text(holder, "path")));
            }
        }
    }
    return true;
}

/* A file that came in the last minute may be about to be committed. */
static bool check_strays(Transaction *transaction, json_t *warnings, GError **error)
{
    g_autoptr(json_t) strays = store_find_strays(transaction, error);
    TRY(strays);
    int64_t count = 0;
    JSON_EACH (path, strays) {
        struct stat status;
        count += stat(json_string_value(path), &status) == 0 &&
                 status.st_ctime * G_USEC_PER_SEC < clock_now() - G_TIME_SPAN_MINUTE;
    }
    if (count > 0) {
        g_autofree char *files = text_count(count, "file");
        json_array_append_new(warnings,
                              json_sprintf(STORE_AREA "/ holds %s that no snapshot lists. "
                                                      "The next start removes such files.",
                                           files));
    }
    return true;
}

static void compare_with_bucket(BucketCaller caller, const json_t *files, json_t *report)
{
    json_t *problems = json_member(report, "problems");
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) listing = bucket_list(caller, &failure);
    if (listing == NULL) {
        json_array_append_new(problems, json_from_text(failure->message));
        return;
    }
    json_array_append(problems, json_member(listing, "refusal"));
    JSON_EACH (file, files) {
        note_fault(report, file, bucket_file_fault(listing, file));
    }
}

/* The catalog is read first, since a file is in the bucket before it is listed. */
static bool check_bucket(BucketCaller caller, json_t *report, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(caller.services->catalog, error);
    TRY(transaction);
    g_autoptr(json_t) bucket = catalog_row(transaction, SQL("SELECT * FROM bucket"), error);
    g_autoptr(json_t) advice = bucket != NULL ? move_advise(transaction, error) : NULL;
    g_autoptr(json_t) files = advice != NULL ? list_files(transaction, true, error) : NULL;
    TRY(files);
    g_clear_pointer(&transaction, transaction_free);

    json_t *warnings = json_member(report, "warnings");
    json_array_extend(warnings, advice);
    if (json_flag(bucket, "takes_writes") || json_array_size(files) > 0) {
        compare_with_bucket(caller, files, report);
    }
    const char *sweep_error = json_text(bucket, "sweep_error");
    if (sweep_error != NULL && !json_has_text(json_member(report, "problems"), sweep_error)) {
        json_array_append_new(warnings, json_sprintf("The last sweep failed. %s", sweep_error));
    }
    json_set_flag(report, "healthy", json_array_size(json_member(report, "problems")) == 0);
    return true;
}

json_t *doctor_examine(BucketCaller caller, GError **error)
{
    const Services *services = caller.services;
    g_autoptr(Lease) lease = lease_begin(services->leases);
    lease_forgo_cache(lease);
    g_autoptr(json_t) report = doctor_examine_data(services->catalog, error);
    TRY(report != NULL && check_bucket(caller, report, error));
    json_t *warnings = json_member(report, "warnings");
    g_autoptr(Transaction) transaction = catalog_read(services->catalog, error);
    TRY(transaction);
    TRY(check_secrets(services, transaction, warnings, error));
    TRY(check_strays(transaction, warnings, error));

    g_autofree char *folder = catalog_path(services->catalog, STORE_AREA, NULL);
    g_autoptr(GError) lack = NULL;
    if (!disk_require_room(folder, 1, &lack)) {
        json_array_append_new(warnings, json_string(lack->message));
    }
    return g_steal_pointer(&report);
}
