/* A user's SQL, made ready for a database. */
#pragma once

#include "worker/databases/session.h"

/* A query of all that a user's `query` gives. `will_grow` says that a WHERE or an ORDER BY is going
 * to follow. */
char *statement_select(Session *session, const char *query, bool will_grow, GError **error);

/* Runs one or more statements. */
bool statement_run_script(Session *session, const char *script, GError **error);
