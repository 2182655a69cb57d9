/* Table lineage: datasources, the writers between them, and the places outside that they come from
 * and go to. A map is {"nodes", "edges", "focus"}, as the API shows it. It holds only what its
 * actor may view, and no way leads through anything else. */
#pragma once

#include "server/items/kind.h"

/* Everything; or with `around` enough to focus on that item and narrow the map. */
json_t *map_draw(Transaction *transaction, const Actor *actor, const Item *around, GError **error);

/* Makes the item's nodes the `focus`. An item that is no node, such as an automation, stands for
 * those that it refers to, and a connection for its places. */
bool map_focus(Transaction *transaction, json_t *map, const Item *item, GError **error);

/* Keeps only the focus, what leads to it, and what follows from it. */
void map_narrow(json_t *map);

/* The key of an item's node, from a reference: an id, or the path of a target to come. */
char *map_item_key(const json_t *reference);

/* The key of the place that `settings`, which have a `connection`, name in the item `item_id`. */
char *map_place_key(const json_t *settings, int64_t item_id);
