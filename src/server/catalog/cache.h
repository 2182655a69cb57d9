/* The folder of copies of the bucket's files. Workers fill it, and note each use as the file's time
 * of access. */
#pragma once

#include "server/catalog/catalog.h"
#include "server/catalog/leases.h"

int64_t cache_bytes(const Catalog *catalog);

/* Evicts the copies that were used longest ago, until the rest fit MILLRACE_STORE_CACHE. Returns
 * false if leased ones keep it above that. */
bool cache_trim(const Catalog *catalog, Leases *leases);
