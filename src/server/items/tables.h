/* The table names of catalog SQL, and the datasources that they mean. */
#pragma once

#include "server/access/actor.h"
#include "server/jobs/interactive.h"

/* Has a worker parse the queries. Returns, for each, {"tables": [names]} or {"error"}. */
json_t *tables_parse(Desk *desk, Descriptor client, const json_t *queries, GError **error);

/* The names in one such result, or its error. Borrowed. */
const json_t *tables_parsed(const json_t *result, GError **error);

typedef struct {
    Transaction *transaction;
    const Actor *actor;
    const char *folder;    /* where a bare name is looked for first; or NULL */
    const json_t *earlier; /* bindings that hold for a name which now means nothing; or NULL */
    bool is_code;          /* the names stand in a script's markers */
    const json_t *given;   /* by name, the path that it is to mean; or NULL */
    bool keeps_earlier;    /* `earlier` also holds for a name which now means something else */
} TableScope;

/* Returns the id of each name. A datasource that the actor may not read is missing. */
json_t *tables_bind(TableScope scope, const json_t *names, GError **error);

/* Whether a table of this name could be the datasource at `path`. */
bool table_may_mean(const char *name, const char *path);
