/* A datasource's next snapshot, as an engine writes it straight into the bucket. */
#pragma once

#include "worker/sinks/sink.h"

/* Whether the flow's engine is one that does, in this run. */
bool in_bucket_is_possible(Job *job, const Sink *sink);

/* Fetches the sink's input, with a warning, if the engine cannot write those rows after all.
 * `current` is the snapshot that they are added to, or NULL. */
bool in_bucket_settle(Job *job, Sink *sink, const json_t *current, GError **error);

/* The draft (see draft.h) of the remote `rows`, sorted by its `sort_keys` if it has any. */
json_t *in_bucket_write(Job *job, const Relation *rows, const json_t *sort_keys, GError **error);

/* The rows of a draft, remote if the sink's input is. */
Relation *in_bucket_open(Job *job, const Sink *sink, const json_t *draft, GError **error);

/* As merge_batch does, for a batch of the held columns. `keys` may be NULL. */
json_t *in_bucket_merge(Job *job, const json_t *held, const json_t *batch, const json_t *keys,
                        GError **error);
