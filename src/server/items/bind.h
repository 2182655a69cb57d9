/* From a plan to a worker's request: ids become snapshots, and connections with their secrets. */
#pragma once

#include "server/items/kind.h"
#include "server/jobs/services.h"

typedef struct {
    Transaction *transaction;
    const Vault *vault;
    const Actor *actor; /* the request holds only what they may read, and connect to */

    /* For a check, in which a source without data is no error. */
    bool is_check;
    const json_t *unsettled; /* ids of datasources that count as having no data; or NULL */
} Binder;

/* A request for the job `run`, or a plan for the job `analyze`. A lease is to be narrowed to it.
 * Its `inputs` lists the snapshots that it reads, as {"datasource", "snapshot", "rows"}. */
json_t *plan_bind(Binder binder, const json_t *plan, GError **error);

/* Refuses a bound plan whose engine is Trino, if a snapshot that it reads is in no bucket. */
bool plan_require_reach(const json_t *request, GError **error);

/* A connection as a worker needs it. It has its secrets only if the actor has CONNECT. */
json_t *connection_bind(Binder binder, int64_t id, GError **error);

/* Binds a plan that ends in one sink, and has a worker compute it while the client waits. Checks
 * the actor's rights. Returns the sink's output, and opens the result file. */
json_t *plan_ask(const Services *services, const Actor *actor, const json_t *plan, Errand errand,
                 Descriptor *file, GError **error);

/* Has a worker analyze plans that were bound for a check. Returns a result for each. */
json_t *plans_analyze(Desk *desk, Descriptor client, const json_t *plans, GError **error);
