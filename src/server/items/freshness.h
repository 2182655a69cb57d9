/* Whether a datasource's data still follows from its inputs. It is stale if a snapshot that it was
 * made from is no longer current, if its query was edited since, or if an input is stale itself. */
#pragma once

#include "server/items/kind.h"

/* Adds `built_by`, `stale` and `stale_inputs` to a datasource's state. */
bool freshness_describe(Transaction *transaction, const Actor *actor, const Item *datasource,
                        json_t *state, GError **error);

/* The ids of the stale datasources among `ids` and above them. */
json_t *freshness_list_stale(Transaction *transaction, const json_t *ids, GError **error);
