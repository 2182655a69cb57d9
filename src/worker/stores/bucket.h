/* The bucket that holds the installation's snapshots, and the cache of its files.
 *
 * The request's `store` is an s3 connection with a `prefix`, which has no slash at either end and
 * may be empty. A snapshot's file that lies in the bucket has its whole `key`, and as its `path`
 * the place of its copy in the cache. While the snapshots are being moved, one may have files of
 * both sorts, and a folder may hold files that a later snapshot no longer lists. */
#pragma once

#include "worker/stores/store.h"

/* Whether this job's new files belong in the bucket. It may read from there even if not. */
bool bucket_takes_writes(const Job *job);

/* The caller closes it. Its paths are whole keys. */
Store *bucket_open(Job *job, GError **error);

/* The key, with no closing slash, of a folder that nothing was put in yet. Whatever comes to lie
 * there stays while the job runs, and is swept afterwards unless a snapshot lists it. Fails if the
 * prefix belongs to another data folder. */
char *bucket_new_folder(Job *job, GError **error);

/* Puts each of `files` that has no `key` in a new folder, and gives it that key. */
bool bucket_upload(Job *job, const json_t *files, GError **error);

/* Sees to it that each of `files` with a `key` is whole at its `path`. One with no path gets one in
 * the job's folder. */
bool bucket_fetch(Job *job, const json_t *files, GError **error);

/* Copies one file from the bucket to `path`, and checks its size. */
bool bucket_download(Store *store, const json_t *file, const char *path, GError **error);

/* Says of the bucket's own failure that it is the snapshot store's. Returns false. */
bool bucket_blame(GError **error);
