/* Has a worker go to the bucket of snapshots. */
#pragma once

#include "server/jobs/services.h"

/* Who waits for such jobs. They are cancelled when the peer of `client` goes away. */
typedef struct {
    const Services *services;
    Descriptor client;
    bool is_hurried; /* a job has a query's time limit, not a run's */
} BucketCaller;

/* Takes `request`, and adds the `store` if it has none. The rest is as for desk_ask. */
json_t *bucket_ask(BucketCaller caller, json_t *request, Descriptor *file, GError **error);

/* {"sizes": each object's by its key, "refusal": why this data folder may not write there} */
json_t *bucket_list(BucketCaller caller, GError **error);

/* Words such as "is missing", or NULL if the listing has the `key` and `bytes` of `file`. */
const char *bucket_file_fault(const json_t *listing, const json_t *file);
