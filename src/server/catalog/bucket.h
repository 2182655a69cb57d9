/* What the catalog knows of the S3 bucket that MILLRACE_STORE_URL names. Only workers go there. */
#pragma once

#include "server/catalog/catalog.h"

/* At the start: fails if the snapshots are in another bucket than the settings name. A bucket that
 * is new takes the writes at once, unless there are snapshots, which have to be moved. */
bool bucket_settle(Catalog *catalog, GError **error);

/* A job's `store`, with the secret key and a `folder` of its own; JSON null if no bucket is set. */
json_t *bucket_bind(Transaction *transaction, GError **error);

/* The same, but also JSON null while the bucket has no snapshots and takes none. */
json_t *bucket_bind_if_used(Transaction *transaction, GError **error);

/* The `folder` of the job that a key under the `store`'s `area` is from; NULL if it is no job's. */
char *bucket_folder_of(const json_t *store, const char *key);
