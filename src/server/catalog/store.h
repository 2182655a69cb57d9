/* The snapshots' files in the data folder: how they come in, and when they go. */
#pragma once

#include "server/catalog/catalog.h"
#include "server/catalog/leases.h"

#define STORE_AREA "snapshots"
#define CACHE_AREA "cache" /* copies of the files that are in the bucket */

typedef struct Store Store;

/* Also removes the files that a crash left between being moved in and being committed. */
Store *store_open(Catalog *catalog, Leases *leases, GError **error);
void store_close(Store *store);

/* The paths of the files that the catalog does not know. */
json_t *store_find_strays(Transaction *transaction, GError **error);

/* Gives each of a prepared snapshot's `files` its `name` in the store. Those that are elsewhere
 * are moved in and marked `new`, and the folder is synced. One with a `key` is in the bucket, and
 * its copy, if it has a path, goes to the cache. */
bool store_take_files(Store *store, json_t *files, GError **error);

/* Removes the `new` ones again, when no snapshot came to list them. */
void store_discard_files(Store *store, const json_t *files);

/* For a move. The first notes the `key` that each of these files was uploaded to. The second gives
 * each file that is in the cache its place in the folder again. Both need the files leased. */
bool store_give_up_files(Store *store, const json_t *files, GError **error);
bool store_take_back_files(Store *store, const json_t *files, GError **error);

/* Removes the files that were dropped a grace period ago, and that nobody leases. */
bool store_sweep(Store *store, GError **error);
