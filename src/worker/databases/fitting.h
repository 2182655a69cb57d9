/* Fits a result to the columns of a table, by name, with no value changed. A database would round
 * or cut many a value in silence, so the engine checks each one on its way out. */
#pragma once

#include "worker/databases/session.h"

/* The table's column of this name: that of the same case, or else of any; or NULL. Borrowed. */
Column *fitting_find_column(const GPtrArray *table_columns, const char *name);

/* That for each of the `names`. Fails with all that `table_name` lacks. */
GPtrArray *fitting_find_columns(const GPtrArray *table_columns, const json_t *names,
                                const char *table_name, GError **error);

/* The rows as a Load wants them. `columns` has the table's column for each of theirs. Reading a
 * value that does not fit fails, showing it and naming its column. Remote rows stay
 * so, in the types of the table, or are refused if it takes them only as a load. */
Relation *fitting_apply(Session *session, const Relation *rows, const GPtrArray *columns,
                        GError **error);
