/* Which runs a list holds, found in a time that does not grow with the history. */
#pragma once

#include "server/access/actor.h"

/* Follows a table with a run's `item_id` and `item_path`; ?1 is the viewable folders. A run is seen
 * where its item is, or else where that was. For a LEFT JOIN of placed_items, SQLite would compute
 * that whole view. */
#define RUN_FOLDER "coalesce(folders.path, rtrim(item_path, replace(item_path, '/', '')))"
#define WHERE_RUN_IS_VISIBLE                                                                       \
    " LEFT JOIN items ON items.id = item_id LEFT JOIN folders ON folders.id = folder_id"           \
    " WHERE " SQL_MAY_VIEW(RUN_FOLDER, "?1")

/* {"items": a page of the ids that the actor may see, newest first, "total"}. `filter` may have an
 * `item` and a list of `status`. */
json_t *runs_find(Transaction *transaction, const Actor *actor, const json_t *filter, Page page,
                  GError **error);
