#include "worker/stores/bucket.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

#include "worker/stores/bucket_owner.h"
#include "worker/stores/s3_request.h"

#define FILE_NAME "data.parquet"

bool bucket_takes_writes(const Job *job)
{
    return json_flag(json_member(job->request, "store"), "takes_writes");
}

bool bucket_blame(GError **error)
{
    if (error == NULL ||
        (error_code(*error) != ERROR_REMOTE && error_code(*error) != ERROR_INVALID)) {
        return false;
    }
    /* A new error, since the old one speaks of a connection's fields. */
    g_autoptr(GError) cause = g_steal_pointer(error);
    g_autoptr(GString) words = g_string_new(cause->message);
    g_string_replace(words, "as ca_cert", "as MILLRACE_STORE_CA_FILE", 0);
    g_string_replace(words, "the connection's region", "MILLRACE_STORE_REGION", 0);
    return fail(error, ERROR_REMOTE,
                "The bucket of the snapshots cannot be used. Try again, or have its server and "
                "the MILLRACE_STORE_* settings checked. %s",
                words->str);
}

Store *bucket_open(Job *job, GError **error)
{
    const json_t *connection = json_member(job->request, "store");
    if (connection == NULL) {
        return fail_null(error, ERROR_INTERNAL, "This job was given no bucket of snapshots.");
    }
    Store *store = store_open(job, connection, NULL, error);
    TRY(store != NULL || bucket_blame(error));
    store->lists_folders = true;
    http_lift_size_limit(((Bucket *)store->state)->http);
    return store;
}

char *bucket_new_folder(Job *job, GError **error)
{
    static int folders_given;
    if (folders_given == 0) {
        g_autoptr(Store) store = bucket_open(job, error);
        TRY(store != NULL && owner_require(store, error));
    }
    return g_strdup_printf("%s/%d", json_text(json_member(job->request, "store"), "folder"),
                           ++folders_given);
}

static bool upload_file(Job *job, json_t *file, GError **error)
{
    g_autofree char *folder = bucket_new_folder(job, error);
    TRY(folder);
    g_autofree char *key = store_join(folder, FILE_NAME);
    g_autoptr(Store) store = bucket_open(job, error);
    TRY(store);
    TRY(store_put(store, key, json_text(file, "path"), STORE_REPLACE, error) ||
        bucket_blame(error));
    json_set_text(file, "key", key);
    return true;
}

bool bucket_upload(Job *job, const json_t *files, GError **error)
{
    JSON_EACH (file, files) {
        TRY(json_text(file, "key") != NULL || upload_file(job, file, error));
    }
    return true;
}

bool bucket_download(Store *store, const json_t *file, const char *path, GError **error)
{
    const char *key = json_text(file, "key");
    g_autoptr(GError) problem = NULL;
    if (!store_get(store, key, path, &problem) && error_code(problem) != ERROR_NOT_FOUND) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return bucket_blame(error);
    }
    g_autofree char *address = store_locate(store, key);
    return (problem == NULL && file_size(path) == json_int(file, "bytes")) ||
           fail(error, ERROR_FILE, "The snapshot's file %s %s. `millrace doctor` tells more.",
                address, problem != NULL ? "is missing" : "is not of the size that was written");
}

/* The server evicts by the time of access. */
static bool use_copy(const json_t *file)
{
    const char *path = json_text(file, "path");
    TRY(path != NULL && file_size(path) == json_int(file, "bytes"));
    const struct timespec times[] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}};
    utimensat(AT_FDCWD, path, times, 0);
    return true;
}

/* A file gets its name in the cache only when it is whole and on the disk. Two jobs may fetch the
 * same one, and then the later copy replaces its equal. */
static bool fetch_file(Store *store, json_t *file, GError **error)
{
    g_autofree char *download = job_new_path(store->job, ".parquet");
    TRY(bucket_download(store, file, download, error) && file_sync(download, error));
    const char *path = json_text(file, "path");
    if (path == NULL) {
        json_set_text(file, "path", download);
        return true;
    }
    return g_rename(download, path) == 0 || fail_errno(error, "Cannot make %s", path);
}

bool bucket_fetch(Job *job, const json_t *files, GError **error)
{
    g_autoptr(Store) store = NULL;
    JSON_EACH (file, files) {
        if (json_text(file, "key") != NULL && !use_copy(file)) {
            store = store != NULL ? store : bucket_open(job, error);
            TRY(store != NULL && fetch_file(store, file, error));
        }
    }
    return true;
}
