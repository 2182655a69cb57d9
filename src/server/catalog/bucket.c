#include "server/catalog/bucket.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "common/settings.h"

#define AREA "snapshots"

/* A copy of the catalog's file has another, wherever it is put. */
static char *identify_catalog(const Catalog *catalog, GError **error)
{
    g_autofree char *path = catalog_path(catalog, CATALOG_FILE, NULL);
    struct statx file;
    TRY(statx(AT_FDCWD, path, 0, STATX_INO | STATX_BTIME, &file) == 0 ||
        fail_errno(error, "Cannot read %s", path));
    struct statx_timestamp birth =
        file.stx_mask & STATX_BTIME ? file.stx_btime : (struct statx_timestamp){0};
    return g_strdup_printf("%llu %lld.%09u", file.stx_ino, birth.tv_sec, birth.tv_nsec);
}

static bool change_bucket(Transaction *transaction, const char *earlier, GError **error)
{
    const char *url = settings()->store.url;
    int64_t is_used = 0;
    TRY(catalog_number(transaction,
                       SQL("SELECT EXISTS (SELECT 1 FROM snapshot_files WHERE key IS NOT NULL)"),
                       &is_used, error));
    if (is_used) {
        return fail(error, ERROR_CONFLICT,
                    "This data folder has snapshots in %s, but MILLRACE_STORE_URL is %s. Set it to "
                    "that address. To leave that bucket, then run `millrace store move folder`.",
                    earlier, url != NULL ? url : "not set");
    }
    TRY(catalog_run(transaction, SQL("DELETE FROM dropped_objects"), error));
    TRY(catalog_run(transaction, SQL("DELETE FROM bucket"), error));
    return url == NULL || catalog_run(transaction,
                                      SQL("INSERT INTO bucket (url, takes_writes)"
                                          " SELECT ?1, NOT EXISTS (SELECT 1 FROM snapshot_files)",
                                          url),
                                      error);
}

bool bucket_settle(Catalog *catalog, GError **error)
{
    g_autofree char *identity = identify_catalog(catalog, error);
    TRY(identity);
    g_autoptr(Transaction) transaction = catalog_begin(catalog, error);
    TRY(transaction);
    g_autoptr(json_t) known = catalog_row(transaction, SQL("SELECT url FROM bucket"), error);
    TRY(known);
    const char *earlier = json_text(known, "url");
    TRY(g_strcmp0(earlier, settings()->store.url) == 0 ||
        change_bucket(transaction, earlier, error));
    TRY(catalog_run(transaction,
                    SQL("UPDATE bucket SET catalog_file = ?1, owner = hex(randomblob(16))"
                        " WHERE catalog_file IS NOT ?1",
                        identity),
                    error));
    return catalog_commit(transaction, error);
}

json_t *bucket_bind(Transaction *transaction, GError **error)
{
    const StoreSettings *given = &settings()->store;
    if (given->url == NULL) {
        return json_null();
    }
    json_t *store = catalog_row(transaction,
                                SQL("SELECT 's3' AS type, owner, takes_writes FROM bucket"), error);
    TRY(store);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *area = g_build_path("/", given->prefix, AREA, NULL);
    g_autofree char *folder = g_build_path("/", area, unique, NULL);
    json_object_update_new(store, json_pack("{ss ss ss ss}", "bucket", given->bucket, "prefix",
                                            given->prefix, "area", area, "folder", folder));
    json_object_update_new(store,
                           json_pack("{ss* ss ss* ss* ss* ss*}", "endpoint", given->endpoint,
                                     "region", given->region, "addressing", given->addressing,
                                     "access_key", given->access_key, "secret_key",
                                     given->secret_key, "ca_cert", given->ca_cert));
    return store;
}

json_t *bucket_bind_if_used(Transaction *transaction, GError **error)
{
    int64_t is_used = 0;
    TRY(settings()->store.url == NULL ||
        catalog_number(transaction,
                       SQL("SELECT takes_writes OR EXISTS"
                           " (SELECT 1 FROM snapshot_files WHERE key IS NOT NULL) FROM bucket"),
                       &is_used, error));
    return is_used ? bucket_bind(transaction, error) : json_null();
}

char *bucket_folder_of(const json_t *store, const char *key)
{
    const char *area = json_text(store, "area");
    const char *start = key + strlen(area) + 1;
    g_autofree char *name = g_strndup(start, strcspn(start, "/"));
    return g_uuid_string_is_valid(name) ? g_build_path("/", area, name, NULL) : NULL;
}
