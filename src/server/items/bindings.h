/* A document's `bindings`: what the names in its SQL or code mean, where the text alone no longer
 * says so, as after a rename. An export writes them and a save heeds them. They are not stored. */
#pragma once

#include "server/items/draft.h"

/* Checks the `bindings` of `input`, and sets the draft's, with their paths in normal form. */
bool bindings_read(Draft *draft, const json_t *input, GError **error);

/* Refuses a name that the draft's SQL or code lacks. Its `tables` must be known by now. */
bool bindings_check_names(const Draft *draft, GError **error);

/* Adds the item's `bindings` to `document`, if it needs any. They hold only what the actor may
 * view. */
bool bindings_spell(Transaction *transaction, const Actor *actor, const Item *item,
                    json_t *document, GError **error);
