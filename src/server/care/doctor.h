/* A check of the catalog, and of the catalog against the files. It changes nothing. */
#pragma once

#include "server/care/bucket_errand.h"

/* {"healthy", "items", "snapshots", "files", "problems": [texts], "warnings": [texts]} */
json_t *doctor_examine(BucketCaller caller, GError **error);

/* The same, of only the catalog and the files in the data folder, and so for one that is not
 * served. */
json_t *doctor_examine_data(Catalog *catalog, GError **error);

/* Words such as "is missing", or NULL if it is a Parquet file of that size. */
const char *snapshot_file_fault(const char *path, int64_t bytes);
