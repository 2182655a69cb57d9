#include "server/care/move.h"

#include "common/settings.h"
#include "server/access/audit.h"
#include "server/care/doctor.h"
#include "server/catalog/bucket.h"
#include "server/catalog/cache.h"

enum {
    BATCH_FILES = 100,
    BATCH_BYTES = 256 << 20,
};

#define WAIT_FOR_RUNS (250 * G_TIME_SPAN_MILLISECOND)

json_t *move_describe_store(const Services *services, GError **error)
{
    /* Counted first: a run that ends meanwhile has its files in the catalog by then. */
    int64_t runs[] = {leases_count_runs(services->leases, false),
                      leases_count_runs(services->leases, true)};
    g_autoptr(Transaction) transaction = catalog_read(services->catalog, error);
    TRY(transaction);
    json_t *store = catalog_row(
        transaction,
        SQL("SELECT url, iif(takes_writes, 'bucket', 'folder') AS writes_to, sweep_error, held.*,"
            " (SELECT count(*) FROM dropped_objects WHERE key NOT IN"
            "  (SELECT key FROM snapshot_files WHERE key IS NOT NULL)) AS dropped_objects"
            " FROM (SELECT count(*) - count(key) AS folder_files, count(key) AS bucket_files,"
            "  coalesce(sum(bytes) FILTER (WHERE key IS NULL), 0) AS folder_bytes,"
            "  coalesce(sum(bytes) FILTER (WHERE key IS NOT NULL), 0) AS bucket_bytes"
            "  FROM (SELECT DISTINCT name, key, bytes FROM snapshot_files)) AS held"
            " LEFT JOIN bucket"),
        error);
    TRY(store);
    bool is_to_bucket = json_text_is(store, "writes_to", "bucket");
    json_set_int(store, "earlier_runs", runs[is_to_bucket ? 0 : 1]);
    json_set_int(store, "cache_bytes", cache_bytes(services->catalog));
    return store;
}

json_t *move_advise(Transaction *transaction, GError **error)
{
    return catalog_values(
        transaction,
        SQL("SELECT format('MILLRACE_STORE_URL is %s, but %s the data folder. `millrace store move"
            " bucket` moves them there; or run `millrace store move folder`, and then remove that"
            " setting.', url, iif(takes_writes, 'some snapshots are still in',"
            " 'snapshots are written to')) FROM bucket"
            " WHERE NOT takes_writes OR EXISTS (SELECT 1 FROM snapshot_files WHERE key IS NULL)"),
        error);
}

static bool require_bucket(GError **error)
{
    return settings()->store.url != NULL ||
           fail(error, ERROR_CONFLICT,
                "No bucket is set, so the snapshots are in the data folder. Set "
                "MILLRACE_STORE_URL and its keys, and start the server again.");
}

/* The `store` that a job would get, and as `objects` the next files that are in the other place. */
static json_t *plan_batch(Catalog *catalog, bool to_bucket, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(catalog, error);
    TRY(transaction);
    g_autofree char *folder = catalog_path(catalog, to_bucket ? STORE_AREA : CACHE_AREA, NULL);
    g_autoptr(json_t) candidates =
        catalog_rows(transaction,
                     SQL("SELECT DISTINCT name, key, bytes, ?2 || '/' || name AS path"
                         " FROM snapshot_files WHERE (key IS NULL) = ?1 LIMIT ?3",
                         to_bucket, folder, BATCH_FILES),
                     error);
    TRY(candidates);
    g_autoptr(json_t) request = json_pack(
        "{ss s[] s[]}", "job", to_bucket ? "store_upload" : "store_fetch", "objects", "files");
    int64_t bytes = 0;
    JSON_EACH (file, bytes < BATCH_BYTES ? candidates : NULL) {
        bytes += json_int(file, "bytes");
        json_array_append(json_member(request, "objects"), file);
        json_array_append(json_member(request, "files"), json_member(file, "path"));
    }
    TRY(json_put(request, "store", bucket_bind(transaction, error)));
    return g_steal_pointer(&request);
}

static bool redirect_writes(BucketCaller caller, const Actor *actor, bool to_bucket, GError **error)
{
    if (to_bucket) {
        json_t *trial = json_pack("{ss s[]}", "job", "store_upload", "objects");
        g_autoptr(json_t) result = bucket_ask(caller, trial, NULL, error);
        TRY(result);
    }
    g_autoptr(Transaction) transaction = catalog_begin(caller.services->catalog, error);
    TRY(transaction);
    TRY(catalog_run(transaction, SQL("UPDATE bucket SET takes_writes = ?1", to_bucket), error));
    g_autoptr(json_t) detail = json_pack("{ss}", "to", to_bucket ? "bucket" : "folder");
    AuditEntry entry = {"store.move", settings()->store.url, .detail = detail};
    return audit_record(transaction, actor, entry, error) && catalog_commit(transaction, error);
}

static bool require_sound(const json_t *files, GError **error)
{
    JSON_EACH (file, files) {
        const char *path = json_text(file, "path");
        const char *fault = snapshot_file_fault(path, json_int(file, "bytes"));
        if (fault != NULL) {
            return fail(error, ERROR_CONFLICT,
                        "The move has stopped, because the file %s %s. `millrace doctor` tells "
                        "more.",
                        path, fault);
        }
    }
    return true;
}

static bool carry(BucketCaller caller, const Actor *actor, bool to_bucket, GError **error)
{
    const Services *services = caller.services;
    g_autoptr(Lease) lease = lease_begin(services->leases);
    g_autoptr(json_t) request = plan_batch(services->catalog, to_bucket, error);
    TRY(request);
    lease_narrow(lease, request);
    TRY(json_flag(json_member(request, "store"), "takes_writes") == to_bucket ||
        redirect_writes(caller, actor, to_bucket, error));
    const json_t *files = json_member(request, "objects");
    if (json_array_size(files) == 0) {
        g_usleep(leases_count_runs(services->leases, !to_bucket) > 0 ? WAIT_FOR_RUNS : 0);
        return true;
    }
    TRY(!to_bucket || require_sound(files, error));
    g_autoptr(json_t) result = bucket_ask(caller, json_incref(request), NULL, error);
    TRY(result);
    return to_bucket ? store_give_up_files(services->store, json_member(result, "objects"), error)
                     : require_sound(files, error) &&
                           store_take_back_files(services->store, files, error);
}

bool move_batch(BucketCaller caller, const Actor *actor, bool to_bucket, GError **error)
{
    /* Two batches would copy the same files. One whose client has gone ends in a moment. */
    static GMutex moving;
    TRY(require_bucket(error));
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&moving);
    return carry(caller, actor, to_bucket, error);
}

bool move_claim_bucket(BucketCaller caller, const Actor *actor, GError **error)
{
    TRY(require_bucket(error));
    g_autoptr(json_t) result =
        bucket_ask(caller, json_pack("{ss}", "job", "store_claim"), NULL, error);
    TRY(result);
    g_autoptr(Transaction) transaction = catalog_begin(caller.services->catalog, error);
    TRY(transaction);
    TRY(catalog_run(transaction, SQL("UPDATE bucket SET sweep_error = NULL"), error));
    AuditEntry entry = {"store.claim", settings()->store.url};
    return audit_record(transaction, actor, entry, error) && catalog_commit(transaction, error);
}
