/* A place that holds files: a local folder, a bucket, an SFTP server or a SharePoint library.
 *
 * Paths have slashes, and start at the connection's root: its folder, the bucket, the login folder
 * or the library. Only SFTP takes an absolute path or "..". Contents come from, and go to, a file
 * in the job's folder. A server's refusal is ERROR_REMOTE, in its own words after its name. */
#pragma once

#include "common/clock.h"
#include "worker/engine/job.h"

#define STORE_ANY_DEPTH 64

typedef struct Store Store;

typedef struct {
    const char *path; /* from the folder that was listed */
    int64_t bytes;
    Instant modified_at;
} StoreEntry;

typedef enum {
    STORE_REPLACE,
    STORE_NEW, /* fails with ERROR_CONFLICT if there is a file of that name */
} StoreMode;

/* Whether `connection` is of a type that store_open takes. */
bool store_is_connection(const json_t *connection);

/* Connects. `connection` has its secrets, and is borrowed. `bucket` is for S3, and may be NULL for
 * the connection's own. */
Store *store_open(Job *job, const json_t *connection, const char *bucket, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* Proves that the store can be used, and says in a sentence what it found. */
char *store_test(Store *store, GError **error);

/* A file's address for people and records: "s3://bucket/key", "sftp://host/path", "/root/path". */
char *store_locate(const Store *store, const char *path);

/* Shows `visit` each file under `folder` ("" is the root), hidden ones too, in no order; it may not
 * use the store. A `depth` of 1 is the folder's own files. A missing folder has none. The folder
 * "a/b" does not hold "a/b.csv" or "a/bc/d". */
typedef bool (*StoreVisitor)(void *state, const StoreEntry *entry, GError **error);
bool store_list(Store *store, const char *folder, int depth, StoreVisitor visit, void *state,
                GError **error);

/* Copies a file to the local path `to`. A missing one is ERROR_NOT_FOUND. */
bool store_get(Store *store, const char *path, const char *to, GError **error);

/* The same for the `path` of an entry that a listing of `folder` gave. */
bool store_get_listed(Store *store, const char *folder, const char *path, const char *to,
                      GError **error);

/* Stores the local file `from`, making missing folders. A reader sees the old file or all of the
 * new one; a failure leaves the old one, and nothing else. A large file goes to S3 in parts. */
bool store_put(Store *store, const char *path, const char *from, StoreMode mode, GError **error);

/* Where `store_puts_folders`: replaces a folder and all in it at once. `files` has, by each path
 * within it, the local file to store there. A failure leaves the old folder, and nothing else. */
bool store_puts_folders(const Store *store);
bool store_put_folder(Store *store, const char *folder, const json_t *files, GError **error);

/* For a bucket only: removes the keys of a NULL-terminated list. A missing one is no failure. */
bool store_delete(Store *store, const char *const *keys, GError **error);

/* Waits until no other job holds `path`, and holds it until the store is closed, so that a get and
 * a put make an append that loses nothing. Only a local store can; others fail with ERROR_INVALID.
 */
bool store_lock(Store *store, const char *path, GError **error);
