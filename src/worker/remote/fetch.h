/* Rows and answers from relations that may be remote (see remote.h). */
#pragma once

#include "worker/engine/relation.h"

/* The rows of a remote relation, in their order. A stream must be read before the engine is asked
 * anything else; without `as_stream` they are kept. */
Relation *fetch_relation(Job *job, const Relation *relation, bool as_stream, GError **error);

/* A query that DuckDB can run for the rows of `query`, which reads `read`: the same one, or if that
 * is remote, one of the engine's answer. The answer should be small. */
char *fetch_query(Job *job, const Relation *read, const char *query, GError **error);

/* The same, for its first `limit` rows. */
char *fetch_first_rows(Job *job, const Relation *read, const char *query, int64_t limit,
                       GError **error);

/* As engine_rows does, for such a query. */
json_t *fetch_rows(Job *job, const Relation *read, const char *query, GError **error);

/* How many rows such a query has, or with no `query` the relation itself. */
bool fetch_count(Job *job, const Relation *read, const char *query, int64_t *count, GError **error);
