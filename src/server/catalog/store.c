#include "server/catalog/store.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "common/files.h"
#include "common/settings.h"
#include "server/catalog/bucket.h"

struct Store {
    Catalog *catalog;
    char *folder;
    char *cache;
    Leases *leases;
    GMutex sweeping; /* a dropped file is either removed or taken back */
};

json_t *store_find_strays(Transaction *transaction, GError **error)
{
    g_autofree char *folder = catalog_path(transaction_catalog(transaction), STORE_AREA, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    TRY(listing);
    g_autoptr(json_t) strays = json_array();
    for (const char *name = NULL; (name = g_dir_read_name(listing)) != NULL;) {
        int64_t is_known = 0;
        TRY(catalog_number(transaction,
                           SQL("SELECT EXISTS (SELECT 1 FROM snapshot_files"
                               " WHERE name = ?1 AND +key IS NULL)"
                               " OR EXISTS (SELECT 1 FROM dropped_files WHERE name = ?1)",
                               name),
                           &is_known, error));
        if (!is_known) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            json_array_append_new(strays, json_string_nocheck(path));
        }
    }
    return g_steal_pointer(&strays);
}

static bool remove_strays(Catalog *catalog, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(catalog, error);
    TRY(transaction);
    g_autoptr(json_t) strays = store_find_strays(transaction, error);
    TRY(strays);
    JSON_EACH (path, strays) {
        g_unlink(json_string_value(path));
    }
    return true;
}

static bool make_folder(const char *folder, GError **error)
{
    return g_mkdir_with_parents(folder, 0700) == 0 ||
           fail_errno(error, "Cannot make the folder %s", folder);
}

Store *store_open(Catalog *catalog, Leases *leases, GError **error)
{
    g_autofree char *folder = catalog_path(catalog, STORE_AREA, NULL);
    g_autofree char *cache = catalog_path(catalog, CACHE_AREA, NULL);
    TRY(bucket_settle(catalog, error) && make_folder(folder, error));
    if (settings()->store.url == NULL) {
        file_remove_tree(cache);
    } else {
        TRY(make_folder(cache, error));
    }
    TRY(remove_strays(catalog, error));
    Store *store = g_new(Store, 1);
    *store = (Store){catalog, g_steal_pointer(&folder), g_steal_pointer(&cache), leases};
    g_mutex_init(&store->sweeping);
    return store;
}

void store_close(Store *store)
{
    g_mutex_clear(&store->sweeping);
    g_free(store->folder);
    g_free(store->cache);
    g_free(store);
}

static const char *folder_of(const Store *store, const json_t *file)
{
    return json_text(file, "key") != NULL ? store->cache : store->folder;
}

static bool take_file(Store *store, json_t *file, GError **error)
{
    const char *path = json_text(file, "path");
    const char *home = folder_of(store, file);
    g_autofree char *folder = path != NULL ? g_path_get_dirname(path) : NULL;
    if (g_strcmp0(folder, home) == 0) {
        g_autofree char *name = g_path_get_basename(path);
        json_set_text(file, "name", name);
        return true;
    }
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *name = g_strconcat(unique, ".parquet", NULL);
    g_autofree char *stored = g_build_filename(home, name, NULL);
    if (path != NULL && g_rename(path, stored) != 0) {
        return fail_errno(error, "Cannot move a new file into %s", home);
    }
    json_set_text(file, "name", name);
    json_set_flag(file, "new", true);
    return true;
}

bool store_take_files(Store *store, json_t *files, GError **error)
{
    JSON_EACH (file, files) {
        TRY(take_file(store, file, error));
    }
    return json_array_size(files) == 0 || file_sync(store->folder, error);
}

void store_discard_files(Store *store, const json_t *files)
{
    JSON_EACH (file, files) {
        if (json_flag(file, "new")) {
            g_autofree char *path =
                g_build_filename(folder_of(store, file), json_text(file, "name"), NULL);
            g_unlink(path);
        }
    }
}

bool store_give_up_files(Store *store, const json_t *files, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_begin(store->catalog, error);
    TRY(transaction);
    JSON_EACH (file, files) {
        const char *name = json_text(file, "name");
        g_autofree char *copy = g_build_filename(store->cache, name, NULL);
        G_GNUC_UNUSED int outcome = link(json_text(file, "path"), copy); /* or it is fetched */
        TRY(catalog_run(transaction,
                        SQL("UPDATE snapshot_files SET key = ?2 WHERE name = ?1 AND +key IS NULL",
                            name, json_text(file, "key")),
                        error));
    }
    return catalog_commit(transaction, error);
}

/* It may still be there from before it was moved away, and have a reader. */
static bool place_copy(const Store *store, const json_t *file, GError **error)
{
    g_autofree char *path = g_build_filename(store->folder, json_text(file, "name"), NULL);
    if (file_size(path) == json_int(file, "bytes")) {
        return true;
    }
    g_unlink(path);
    return link(json_text(file, "path"), path) == 0 || fail_errno(error, "Cannot make %s", path);
}

bool store_take_back_files(Store *store, const json_t *files, GError **error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&store->sweeping);
    JSON_EACH (file, files) {
        TRY(place_copy(store, file, error));
    }
    TRY(file_sync(store->folder, error));
    g_autoptr(Transaction) transaction = catalog_begin(store->catalog, error);
    TRY(transaction);
    JSON_EACH (file, files) {
        const char *name = json_text(file, "name");
        /* Dropped first, in case that no snapshot lists it any more. */
        TRY(catalog_run(transaction,
                        SQL("INSERT OR REPLACE INTO dropped_files VALUES (?1, now(0))", name),
                        error));
        TRY(catalog_run(transaction,
                        SQL("UPDATE snapshot_files SET key = NULL WHERE name = ?1", name), error));
    }
    TRY(catalog_run(transaction,
                    SQL("DELETE FROM dropped_files WHERE EXISTS (SELECT 1 FROM snapshot_files"
                        " WHERE name = dropped_files.name AND +key IS NULL)"),
                    error));
    return catalog_commit(transaction, error);
}

static json_t *list_due_files(Store *store, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(store->catalog, error);
    TRY(transaction);
    return catalog_values(transaction,
                          SQL("SELECT name FROM dropped_files WHERE dropped_at <= now(-?1)"
                              " AND NOT EXISTS (SELECT 1 FROM snapshot_files"
                              " WHERE name = dropped_files.name AND +key IS NULL)",
                              settings()->grace_period),
                          error);
}

bool store_sweep(Store *store, GError **error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&store->sweeping);
    g_autoptr(json_t) due = list_due_files(store, error);
    TRY(due);
    g_autoptr(json_t) removed = json_array();
    JSON_EACH (name, due) {
        g_autofree char *path = g_build_filename(store->folder, json_string_value(name), NULL);
        if (!leases_hold(store->leases, path) && (g_unlink(path) == 0 || errno == ENOENT)) {
            json_array_append(removed, name);
        }
    }
    if (json_array_size(removed) == 0) {
        return true;
    }
    return catalog_change(
        store->catalog,
        SQL("DELETE FROM dropped_files WHERE name IN (SELECT value FROM json_each(?1))", removed),
        error);
}
