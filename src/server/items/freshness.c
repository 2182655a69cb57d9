#include "server/items/freshness.h"

/* Each input that has moved on, or has something stale above it. */
static json_t *find_stale_inputs(Transaction *transaction, int64_t id, GError **error)
{
    return catalog_rows(
        transaction,
        SQL("WITH RECURSIVE above(input, id, has_moved) AS ("
            " SELECT input_id, input_id, has_moved FROM current_inputs WHERE datasource_id = ?1"
            " UNION SELECT input, input_id, current_inputs.has_moved"
            "  FROM above CROSS JOIN current_inputs ON datasource_id = above.id"
            "  WHERE NOT above.has_moved)"
            " SELECT id, kind, path FROM placed_items WHERE id IN (SELECT input FROM above"
            "  WHERE has_moved OR (SELECT is_edited FROM freshness WHERE datasource_id = above.id))"
            " ORDER BY path",
            id),
        error);
}

static json_t *find_builder(Transaction *transaction, const Actor *actor, const Item *datasource,
                            GError **error)
{
    g_autoptr(json_t) viewable = actor_viewable(actor);
    return catalog_row(transaction,
                       SQL("SELECT placed_items.id, kind, path FROM pointers"
                           " JOIN snapshots ON snapshots.id = snapshot_id"
                           " LEFT JOIN runs ON runs.id = run_id"
                           " JOIN placed_items ON placed_items.id = coalesce(item_id, writer_id)"
                           " WHERE pointers.datasource_id = ?1 AND placed_items.id <> ?1"
                           " AND " SQL_MAY_VIEW("folder", "?2"),
                           datasource->id, viewable),
                       error);
}

bool freshness_describe(Transaction *transaction, const Actor *actor, const Item *datasource,
                        json_t *state, GError **error)
{
    TRY(json_put(state, "built_by", find_builder(transaction, actor, datasource, error)));
    int64_t is_edited = 0;
    TRY(catalog_number(
        transaction,
        SQL("SELECT is_edited FROM freshness WHERE datasource_id = ?1", datasource->id), &is_edited,
        error));
    if (is_edited) {
        json_array_append_new(json_member(state, "warnings"),
                              json_string("Its query was changed after its data was made."));
    }
    g_autoptr(json_t) inputs = find_stale_inputs(transaction, datasource->id, error);
    TRY(inputs);
    json_set_flag(state, "stale", is_edited || json_array_size(inputs) > 0);
    json_t *shown = json_array();
    JSON_EACH (input, inputs) {
        if (actor_may_at(actor, json_text(input, "path"), RIGHT_VIEW)) {
            json_array_append(shown, input);
        }
    }
    return json_put(state, "stale_inputs", shown);
}

json_t *freshness_list_stale(Transaction *transaction, const json_t *ids, GError **error)
{
    return catalog_values(
        transaction,
        SQL("WITH RECURSIVE above(id) AS (SELECT value FROM json_each(?1)"
            " UNION SELECT input_id FROM above CROSS JOIN current_inputs ON datasource_id = "
            "above.id),"
            " stale(id) AS (SELECT id FROM above"
            "  WHERE (SELECT has_moved OR is_edited FROM freshness WHERE datasource_id = above.id)"
            " UNION SELECT datasource_id FROM stale CROSS JOIN current_inputs ON input_id = "
            "stale.id"
            "  WHERE +datasource_id IN above)"
            " SELECT id FROM stale",
            ids),
        error);
}
