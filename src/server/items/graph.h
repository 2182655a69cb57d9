/* A flow's nodes as a graph. What each node does with its columns is the worker's to check. */
#pragma once

#include "common/error.h"
#include "common/json.h"

bool graph_check_size(const json_t *nodes, GError **error);

/* A copy of the nodes in which each has its `inputs`. */
json_t *graph_spell_inputs(const json_t *nodes);

/* The faults of such a copy, as errors in their JSON form: ids that come twice, inputs that are
 * missing or are outputs, sources that name nothing, cycles, and two outputs to one datasource. */
json_t *graph_faults(const json_t *nodes);

typedef enum {
    ENGINE_PRODUCTION, /* the flow's `production_engine`, if it has one */
    ENGINE_EDITOR,
} EngineChoice;

/* The plan of a flow's document, in which each Output node is a sink. */
json_t *graph_to_plan(const json_t *document, EngineChoice choice);

/* Makes a plan end with the rows of the node `id`, or with NULL of its last node: drops the sinks,
 * and the nodes that it does not read. */
bool graph_narrow(json_t *plan, const char *id, GError **error);
