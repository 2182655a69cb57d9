/* Runs as the API shows them. The values in a record are shown only to someone who may read all
 * that the run read. */
#pragma once

#include "server/access/actor.h"

/* A run of an item that the actor may not view is not found. */
json_t *run_describe(Transaction *transaction, const Actor *actor, int64_t id, GError **error);

/* The same, for a run that is asked for again and again. */
json_t *run_poll(Transaction *transaction, const Actor *actor, int64_t id, GError **error);

/* An item's latest run that was no dry run; JSON null if there is none. */
json_t *run_describe_latest(Transaction *transaction, const Actor *actor, int64_t item_id,
                            GError **error);

/* Newest first. `filter` may have an `item`, and a list as `status`. */
json_t *runs_list(Transaction *transaction, const Actor *actor, const json_t *filter, Page page,
                  GError **error);

bool run_has_ended(const json_t *run);
