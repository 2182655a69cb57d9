/* Deletes the items of a folder that an apply's documents neither hold nor refer to. */
#include "server/items/removal.h"
#include "server/items/staging.h"

static bool prune_kind(Staging *staging, const Kind *kind, const json_t *applied, json_t *removals,
                       GError **error)
{
    g_autoptr(json_t) rows =
        catalog_rows(staging->transaction,
                     SQL("SELECT *, (SELECT max(role) FROM links WHERE target_id = placed_items.id"
                         " AND item_id IN (SELECT value FROM json_each(?3))) AS role"
                         " FROM placed_items WHERE kind = ?1 AND is_within(folder, ?2)"
                         " AND id NOT IN (SELECT value FROM json_each(?3)) ORDER BY path",
                         kind->name, staging->save->prune, applied),
                     error);
    TRY(rows);
    JSON_EACH (row, rows) {
        g_autoptr(Item) item = item_from_row(row);
        if (json_text(row, "role") == NULL) {
            g_autoptr(json_t) removal =
                item_delete(staging->transaction, staging->save->actor, item, error);
            TRY(removal);
            staging_note(staging, item, "deleted");
            json_array_append(removals, removal);
        } else if (!json_text_is(row, "role", "writes")) {
            json_array_append_new(
                staging->warnings,
                json_sprintf("\"%s\" has no document, but is kept: a document uses it.",
                             item->path));
        }
    }
    return true;
}

/* Only of the readers that were not pruned as well. */
static bool warn_of_readers(Staging *staging, const json_t *removal, GError **error)
{
    JSON_EACH (reader, json_member(removal, "read_by")) {
        g_autoptr(Item) item = NULL;
        TRY(item_find(staging->transaction, json_int(reader, "id"), &item, error));
        if (item != NULL) {
            json_array_append_new(staging->warnings,
                                  json_sprintf("\"%s\" is deleted, but \"%s\" uses it.",
                                               json_text(json_member(removal, "deleted"), "path"),
                                               item->path));
        }
    }
    return true;
}

bool staging_prune(Staging *staging, GError **error)
{
    TRY(actor_require(staging->save->actor, staging->save->prune, RIGHT_EDIT, "prune it", error));
    g_autoptr(json_t) applied = json_array();
    for (size_t i = 0; i < staging->count; i++) {
        json_array_append_new(applied, json_integer(staging->entries[i].id));
    }
    size_t count = 0;
    while (kinds[count] != NULL) {
        count++;
    }
    g_autoptr(json_t) removals = json_array();
    while (count-- > 0) {
        TRY(prune_kind(staging, kinds[count], applied, removals, error));
    }
    JSON_EACH (removal, removals) {
        TRY(warn_of_readers(staging, removal, error));
    }
    return true;
}
