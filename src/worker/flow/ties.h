/* Rows that tie in every sort key stay in their stored order on DuckDB, and in none on another
 * engine. Where a node keeps only some of them, the two would differ. */
#pragma once

#include "worker/flow/step.h"

/* Refuses to keep the first `count` rows of each group of `columns`, which may be NULL, in the
 * `ordering` of rows_ordering, if different rows tie for the last of those places. Does nothing on
 * DuckDB, or where DuckDB's own order is not settled either, as in a live table. */
bool ties_refuse(Step *step, const json_t *columns, const char *ordering, int64_t count,
                 const char *field, const char *advice, GError **error);
