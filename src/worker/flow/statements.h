/* The SQL of a flow, for people to read. */
#pragma once

#include "worker/flow/flow.h"

/* [{"node", "sql"}]: the query of each output of a checked flow, in its engine's dialect. A flow
 * with no output has that of the plan's `node`, or else of its last. */
json_t *flow_statements(Job *job, Flow *flow, const json_t *plan, GError **error);
