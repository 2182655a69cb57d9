#include <fcntl.h>

#include "common/connection_address.h"
#include "worker/stores/driver.h"

extern const StoreDriver local_store;
extern const StoreDriver s3_store;
extern const StoreDriver sftp_store;
extern const StoreDriver sharepoint_store;

static const StoreDriver *const drivers[] = {
    &local_store, &s3_store, &sftp_store, &sharepoint_store, NULL,
};

static const StoreDriver *find_driver(const json_t *connection)
{
    const StoreDriver *const *each = drivers;
    while (*each != NULL && !json_text_is(connection, "type", (*each)->type)) {
        each++;
    }
    return *each;
}

bool store_is_connection(const json_t *connection)
{
    return find_driver(connection) != NULL;
}

Store *store_open(Job *job, const json_t *connection, const char *bucket, GError **error)
{
    const StoreDriver *driver = find_driver(connection);
    if (driver == NULL) {
        return fail_field_null(error, ERROR_INVALID, "connection",
                               "A %s connection holds no files. Choose a local, s3, sftp or "
                               "sharepoint one.",
                               json_text_or(connection, "type", ""));
    }
    TRY(connection_check_address(connection, error));
    g_autoptr(Store) store = g_new(Store, 1);
    *store =
        (Store){driver, job, connection, bucket != NULL ? bucket : json_text(connection, "bucket")};
    TRY(driver->open(store, error));
    return g_steal_pointer(&store);
}

void store_close(Store *store)
{
    store->driver->close(store);
    g_free(store->address);
    g_free(store);
}

char *store_test(Store *store, GError **error)
{
    return store->driver->test(store, error);
}

char *store_join(const char *folder, const char *name)
{
    return g_build_path("/", folder, name, NULL);
}

char *store_locate(const Store *store, const char *path)
{
    bool is_from_login = store->driver->takes_any_path && *path != '/';
    return g_build_path("/", store->address, is_from_login ? "~" : "", path, NULL);
}

char *store_hidden_name(void)
{
    g_autofree char *unique = g_uuid_string_random();
    return g_strdup_printf(".millrace-%s.part", unique);
}

bool store_fail_missing(const Store *store, const char *path, GError **error)
{
    g_autofree char *address = store_locate(store, path);
    return fail(error, ERROR_NOT_FOUND, "There is no file %s.", address);
}

bool store_fail_taken(const Store *store, const char *path, GError **error)
{
    g_autofree char *address = store_locate(store, path);
    return fail(error, ERROR_CONFLICT, "There is already a file %s, and it is not to be replaced.",
                address);
}

static char *clean_path(const Store *store, const char *path, GError **error)
{
    g_autoptr(GString) clean = g_string_new(*path == '/' ? "/" : "");
    g_auto(GStrv) parts = g_strsplit(path, "/", 0);
    for (char **part = parts; *part != NULL; part++) {
        if (**part != '\0' && !g_str_equal(*part, ".")) {
            bool is_first = clean->len == 0 || g_str_equal(clean->str, "/");
            g_string_append_printf(clean, "%s%s", is_first ? "" : "/", *part);
        }
    }
    bool leaves = *path == '/' || g_strv_contains((const char *const *)parts, "..");
    if (leaves && !store->driver->takes_any_path) {
        return fail_null(error, ERROR_INVALID,
                         "The path \"%s\" leaves %s. Write it from there, with no \"..\" and no "
                         "slash at its start.",
                         path, store->address);
    }
    return g_string_free(g_steal_pointer(&clean), false);
}

static char *clean_file_path(const Store *store, const char *path, GError **error)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    if (*name == '\0' || g_str_equal(name, ".")) {
        return fail_null(error, ERROR_INVALID, "The path \"%s\" does not end in a file's name.",
                         path);
    }
    return clean_path(store, path, error);
}

bool store_list(Store *store, const char *folder, int depth, StoreVisitor visit, void *state,
                GError **error)
{
    g_autofree char *clean = clean_path(store, folder, error);
    TRY(clean);
    return store->driver->list(store, &(Listing){clean, depth, visit, state}, error);
}

bool store_get(Store *store, const char *path, const char *to, GError **error)
{
    g_autofree char *clean =
        store->driver->has_keys ? g_strdup(path) : clean_file_path(store, path, error);
    TRY(clean);
    g_auto(Descriptor) file = open(to, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0) {
        return fail_errno(error, "Cannot keep a copy of \"%s\"", path);
    }
    return store->driver->get(store, clean, file, error);
}

bool store_get_listed(Store *store, const char *folder, const char *path, const char *to,
                      GError **error)
{
    g_autofree char *clean = clean_path(store, folder, error);
    TRY(clean);
    g_autofree char *whole = g_strconcat(clean, *clean != '\0' ? "/" : "", path, NULL);
    return store_get(store, whole, to, error);
}

static bool require_writable(const Store *store, GError **error)
{
    return store->driver->put != NULL ||
           fail_field(error, ERROR_INVALID, "connection",
                      "A %s connection can only be read. Choose a local, s3 or sftp one.",
                      store->driver->type);
}

bool store_put(Store *store, const char *path, const char *from, StoreMode mode, GError **error)
{
    TRY(require_writable(store, error));
    g_autofree char *clean = clean_file_path(store, path, error);
    TRY(clean);
    g_auto(Descriptor) file = open(from, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return fail_errno(error, "Cannot read what is to become \"%s\"", path);
    }
    return store->driver->put(store, clean, file, mode, error);
}

bool store_puts_folders(const Store *store)
{
    return store->driver->put_folder != NULL;
}

bool store_put_folder(Store *store, const char *folder, const json_t *files, GError **error)
{
    g_autofree char *clean = clean_file_path(store, folder, error);
    return clean != NULL && store->driver->put_folder(store, clean, files, error);
}

bool store_delete(Store *store, const char *const *keys, GError **error)
{
    return store->driver->remove(store, keys, error);
}

bool store_lock(Store *store, const char *path, GError **error)
{
    if (store->driver->lock == NULL) {
        return fail(error, ERROR_INVALID, "Only a file of a local connection can be appended to.");
    }
    g_autofree char *clean = clean_file_path(store, path, error);
    TRY(clean);
    return store->driver->lock(store, clean, error);
}
