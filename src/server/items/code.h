/* The tables that a script's `code` names by markers. Those that it reads are bound as the tables
 * of SQL are. Those that it writes may not exist yet, so they are references like any writer's
 * target: the stored document has them by name, in a member that people never see. */
#pragma once

#include "server/items/draft.h"

#define CODE_TARGETS "marked_targets"

/* The path that write(name) spells, in a script in `folder`. */
char *code_target_path(const char *folder, const char *name, GError **error);

/* Sets the draft's `tables`, and its document's targets as paths. */
bool code_scan(Draft *draft, GError **error);

/* Makes the targets of `document` go on meaning what they did in `earlier`, which may be NULL. A
 * datasource that has taken the name since is meant only once the code is edited. The paths in
 * `given`, by name, go before both. */
bool code_keep_targets(Transaction *transaction, json_t *document, const json_t *earlier,
                       const json_t *given, GError **error);

/* "1 input table, 2 output tables" */
char *code_summarize(const json_t *document);
