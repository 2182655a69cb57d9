/* A result as a hive tree: `path/column=value/…/part-0.parquet`, by a plan's `partition_by`.
 * `file` is the destination as delivery.h settles it. */
#pragma once

#include "worker/sinks/sink.h"
#include "worker/stores/store.h"

/* Refuses columns that cannot name folders. */
bool partitions_check(const Sink *sink, GError **error);

/* Applies `if_empty` and the contract, and writes each partition in the job's folder. */
bool partitions_prepare(Job *job, Sink *sink, json_t *file, GError **error);

/* Leaves them, and no other file, under the path. A local folder switches at once. A bucket takes
 * them one by one, and a failure says how far it got. */
bool partitions_deliver(Store *store, const json_t *file, json_t *output, GError **error);
