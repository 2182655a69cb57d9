/* Who is using which of the snapshots' files. */
#pragma once

#include "common/json.h"

typedef struct Leases Leases;
Leases *leases_new(void);
void leases_free(Leases *leases);

/* Keeps files from being swept, and their copies from leaving the cache. Begin a lease before the
 * transaction that finds them: until it is narrowed, it holds all. */
typedef struct Lease Lease;
Lease *lease_begin(Leases *leases);

/* To what a job's request names: the paths in `files`, and the `folder` of its `store`. */
void lease_narrow(Lease *lease, const json_t *request);

/* For a holder that can do without the cache. */
void lease_forgo_cache(Lease *lease);

void lease_end(Lease *lease);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lease, lease_end)

/* Whether this path, or this folder in the bucket, is held. */
bool leases_hold(Leases *leases, const char *name);

/* Removes a copy from the cache unless it is held, so that no lease can come between. */
bool leases_evict(Leases *leases, const char *path);

/* How many runs under way write their files to the bucket, or to the data folder. One that may be
 * starting counts too. */
int64_t leases_count_runs(Leases *leases, bool to_bucket);
