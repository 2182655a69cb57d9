/* Only the job that a folder was made for can commit its objects, and only a job that leases a file
 * can list it again. So each step here asks the leases first and the catalog last. */
#include "server/care/sweep.h"

#include "common/settings.h"
#include "server/catalog/bucket.h"

#define IS_UNLISTED(key) "NOT EXISTS (SELECT 1 FROM snapshot_files WHERE key = " key ")"
#define DUE_OBJECTS                                                                                \
    "SELECT key, name FROM dropped_objects WHERE dropped_at <= now(-?1)"                           \
    " AND " IS_UNLISTED("dropped_objects.key")

static json_t *read_rows(Catalog *catalog, Query query, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(catalog, error);
    return transaction != NULL ? catalog_rows(transaction, query, error) : NULL;
}

static json_t *find_if_due(Catalog *catalog, GError **error)
{
    return read_rows(
        catalog,
        SQL("SELECT 1 FROM bucket WHERE (takes_writes OR EXISTS (SELECT 1 FROM dropped_objects)"
            "  OR EXISTS (SELECT 1 FROM snapshot_files WHERE key IS NOT NULL))"
            " AND (swept_at IS NULL OR swept_at <= now(-3600) OR swept_at <= now(-max(?1, 1))"
            "  AND (is_untidy OR EXISTS (" DUE_OBJECTS ")"
            "   OR EXISTS (SELECT 1 FROM runs WHERE finished_at >= swept_at)))",
            settings()->grace_period),
        error);
}

/* The next seal is in the catalog before it is in the bucket, so a crash loses neither. */
static json_t *begin_sweep(Catalog *catalog, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_begin(catalog, error);
    TRY(transaction);
    g_autoptr(json_t) request =
        catalog_row(transaction,
                    SQL("UPDATE bucket SET swept_at = now(0), is_untidy = 1,"
                        " next_seal = coalesce(next_seal, hex(randomblob(16)))"
                        " RETURNING 'store_list' AS job, seal, next_seal"),
                    error);
    TRY(request != NULL && json_put(request, "store", bucket_bind(transaction, error)));
    return catalog_commit(transaction, error) ? g_steal_pointer(&request) : NULL;
}

/* An object that nothing lists is dropped, and so has its grace period like any other. */
static bool drop_strays(const Services *services, const json_t *store, const json_t *sizes,
                        bool *is_untidy, GError **error)
{
    g_autoptr(json_t) unlisted = read_rows(
        services->catalog,
        SQL("SELECT key FROM json_each(?1) AS found WHERE " IS_UNLISTED("found.key"), sizes),
        error);
    TRY(unlisted);
    g_autoptr(json_t) strays = json_array();
    JSON_EACH (object, unlisted) {
        g_autofree char *folder = bucket_folder_of(store, json_text(object, "key"));
        if (folder != NULL && leases_hold(services->leases, folder)) {
            *is_untidy = true;
        } else if (folder != NULL) {
            json_array_append(strays, json_member(object, "key"));
        }
    }
    return catalog_change(services->catalog,
                          SQL("INSERT OR IGNORE INTO dropped_objects SELECT value, NULL, now(0)"
                              " FROM json_each(?1) AS stray WHERE " IS_UNLISTED("stray.value"),
                              strays),
                          error);
}

static json_t *list_removable(const Services *services, GError **error)
{
    int64_t grace = settings()->grace_period;
    g_autoptr(json_t) due = read_rows(services->catalog, SQL(DUE_OBJECTS, grace), error);
    TRY(due);
    g_autoptr(json_t) unleased = json_array();
    JSON_EACH (object, due) {
        const char *name = json_text(object, "name");
        g_autofree char *copy = catalog_path(services->catalog, CACHE_AREA, name);
        if (name == NULL || !leases_hold(services->leases, copy)) {
            json_array_append(unleased, json_member(object, "key"));
        }
    }
    return read_rows(
        services->catalog,
        SQL(DUE_OBJECTS " AND key IN (SELECT value FROM json_each(?2))", grace, unleased), error);
}

static bool remove_due(BucketCaller caller, const char *seal, GError **error)
{
    const Services *services = caller.services;
    g_autoptr(json_t) objects = list_removable(services, error);
    if (json_array_size(objects) == 0) {
        return objects != NULL;
    }
    json_t *request =
        json_pack("{ss ss sO}", "job", "store_remove", "seal", seal, "objects", objects);
    g_autoptr(json_t) removed = bucket_ask(caller, request, NULL, error);
    TRY(removed);
    JSON_EACH (object, objects) {
        if (json_text(object, "name") != NULL) {
            g_autofree char *copy =
                catalog_path(services->catalog, CACHE_AREA, json_text(object, "name"));
            leases_evict(services->leases, copy);
        }
    }
    return catalog_change(services->catalog,
                          SQL("DELETE FROM dropped_objects"
                              " WHERE key IN (SELECT value ->> 'key' FROM json_each(?1))",
                              objects),
                          error);
}

static bool sweep(BucketCaller caller, GError **error)
{
    Catalog *catalog = caller.services->catalog;
    g_autoptr(json_t) request = begin_sweep(catalog, error);
    TRY(request);
    g_autoptr(json_t) listing = bucket_ask(caller, json_incref(request), NULL, error);
    TRY(listing);
    TRY(catalog_change(catalog, SQL("UPDATE bucket SET seal = next_seal, next_seal = NULL"),
                       error));
    bool is_untidy = false;
    TRY(drop_strays(caller.services, json_member(request, "store"), json_member(listing, "sizes"),
                    &is_untidy, error));
    TRY(remove_due(caller, json_text(request, "next_seal"), error));
    return catalog_change(
        catalog, SQL("UPDATE bucket SET is_untidy = ?1, sweep_error = NULL", is_untidy), error);
}

bool sweep_if_due(BucketCaller caller, GError **error)
{
    Catalog *catalog = caller.services->catalog;
    g_autoptr(json_t) due = find_if_due(catalog, error);
    TRY(due);
    g_autoptr(GError) problem = NULL;
    if (json_array_size(due) == 0 || sweep(caller, &problem) ||
        error_code(problem) == ERROR_CANCELLED) {
        return true;
    }
    /* A clone that was overtaken stops passing for the owner, whose sweeps would take its files. */
    bool is_overtaken = error_attachment(problem, "overtaken") != NULL;
    TRY(catalog_change(
        catalog,
        SQL("UPDATE bucket SET sweep_error = ?1, owner = iif(?2, hex(randomblob(16)), owner)",
            problem->message, is_overtaken),
        error));
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}
