#include "server/automation/lineage/map.h"

#include "server/automation/lineage/reach.h"
#include "server/catalog/paths.h"
#include "server/items/freshness.h"

/* Whether a link carries data from its item to its target, or the other way; NULL if neither. */
#define FLOWS_OUT "iif(role IN ('runs', 'notifies'), NULL, role IN ('writes', 'delivers_to'))"

typedef struct {
    Transaction *transaction;
    const Actor *actor;
    const json_t *ids; /* of the items to draw */
    json_t *nodes;     /* by key */
    json_t *edges;     /* by both keys */
    const Item *item;  /* whose places are being added */
} Drawing;

char *map_item_key(const json_t *reference)
{
    return json_is_string(reference)
               ? g_strconcat("/", json_string_value(reference), NULL)
               : g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(reference));
}

/* Returns the place's name, and says what it is. */
static char *name_place(const json_t *settings, const char **form)
{
    const char *table = json_text_or(settings, "table", json_text(settings, "view"));
    const char *path = json_text_or(settings, "path", json_text(settings, "glob"));
    if (table != NULL && table[0] != '\0') {
        *form = "table";
        return g_strdup(table);
    }
    if (json_member(settings, "recipients") != NULL) {
        *form = "email";
        g_autofree const char **recipients = json_texts(json_member(settings, "recipients"), NULL);
        return g_strjoinv(", ", (char **)recipients);
    }
    if (json_text_is(settings, "type", "api")) {
        *form = "api";
        return g_strdup(path != NULL ? path : "/");
    }
    if (path != NULL || json_text_is(settings, "type", "files")) {
        *form = "file";
        return g_build_path("/", json_text_or(settings, "bucket", ""),
                            json_text_or(settings, "folder", ""), path != NULL ? path : "*", NULL);
    }
    *form = "query";
    return g_strdup("a query");
}

/* A table is one place to all who name it alike, so lineage goes on through a database. */
char *map_place_key(const json_t *settings, int64_t item_id)
{
    const char *form = NULL;
    g_autofree char *name = name_place(settings, &form);
    int64_t connection = json_int(settings, "connection");
    return g_str_equal(form, "query")
               ? g_strdup_printf("%" G_GINT64_FORMAT ":query:%" G_GINT64_FORMAT, connection,
                                 item_id)
               : g_strdup_printf("%" G_GINT64_FORMAT ":%s:%s", connection, form, name);
}

static json_t *add_node(const Drawing *drawing, const char *key, const char *type, const char *form,
                        const char *folder, const char *name)
{
    json_t *node =
        json_pack("{ss ss ss ss ss sn sn sb sn}", "key", key, "type", type, "form", form, "folder",
                  folder, "name", name, "item", "rows", "stale", false, "last_status");
    json_put(drawing->nodes, key, node);
    return node;
}

static void add_edge(const Drawing *drawing, const char *near, const char *far, bool is_outward)
{
    const char *from = is_outward ? near : far;
    const char *to = is_outward ? far : near;
    g_autofree char *both = g_strconcat(from, "\n", to, NULL);
    if (json_member(drawing->nodes, far) != NULL) {
        json_put(drawing->edges, both, json_pack("{ss ss}", "from", from, "to", to));
    }
}

/* `settings` is any object of the item's document, and `shape` its field table. */
static bool add_place(const Drawing *drawing, const Shape *shape, const json_t *settings,
                      GError **error)
{
    if (json_int(settings, "connection") == 0) {
        return true;
    }
    g_autoptr(GPtrArray) fields = shape_fields(shape, settings);
    Role role = ROLE_NOTIFIES;
    for (guint i = 0; i < fields->len; i++) {
        const Field *field = fields->pdata[i];
        role = g_str_equal(field->name, "connection") ? field->role : role;
    }
    if (role == ROLE_NOTIFIES) {
        return true;
    }
    g_autoptr(Item) connection = NULL;
    TRY(item_find(drawing->transaction, json_int(settings, "connection"), &connection, error));
    if (connection == NULL || !actor_may(drawing->actor, connection->folder, RIGHT_VIEW)) {
        return true;
    }
    const char *form = NULL;
    g_autofree char *name = name_place(settings, &form);
    g_autofree char *key = map_place_key(settings, drawing->item->id);
    json_t *node = add_node(drawing, key, "outside", form, connection->folder, name);
    json_put(node, "item", item_to_reference(connection));
    g_autofree char *own = map_item_key(json_member(drawing->item->row, "id"));
    add_edge(drawing, own, key, role == ROLE_DELIVERS_TO);
    return true;
}

static bool visit_place(const Field *field, json_t *value, const char *place, json_t **replacement,
                        void *context, GError **error)
{
    return field->type != FIELD_OBJECT || add_place(context, field->shape, value, error);
}

static bool add_items(Drawing *drawing, GError **error)
{
    g_autoptr(json_t) viewable = actor_viewable(drawing->actor);
    g_autoptr(json_t) rows = catalog_rows(
        drawing->transaction,
        SQL("SELECT placed_items.id, kind, folder, name, path, document ->> '$.source.type' AS "
            "origin,"
            " (SELECT rows FROM pointers JOIN snapshots ON snapshots.id = snapshot_id"
            "  WHERE pointers.datasource_id = placed_items.id) AS rows,"
            " (SELECT status FROM runs WHERE item_id = placed_items.id AND NOT dry_run"
            "  ORDER BY runs.id DESC LIMIT 1) AS last_status,"
            " EXISTS (SELECT 1 FROM links WHERE item_id = placed_items.id"
            "  AND role IN ('reads_from', 'delivers_to')) AS has_places"
            " FROM placed_items WHERE placed_items.id IN (SELECT value FROM json_each(?2))"
            " AND (kind = 'datasource' OR EXISTS (SELECT 1 FROM links"
            "  WHERE item_id = placed_items.id AND role IN ('writes', 'delivers_to')))"
            " AND " SQL_MAY_VIEW("folder", "?1") " ORDER BY path",
            viewable, drawing->ids),
        error);
    TRY(rows);
    JSON_EACH (row, rows) {
        g_autoptr(Item) listed = item_from_row(row);
        g_autofree char *key = map_item_key(json_member(row, "id"));
        const char *type = item_is(listed, &datasource_kind) ? "datasource" : "writer";
        json_t *node = add_node(drawing, key, type, json_text_or(row, "origin", listed->kind),
                                listed->folder, listed->name);
        json_put(node, "item", item_to_reference(listed));
        json_share_member(node, row, "rows");
        json_share_member(node, row, "last_status");
        if (json_int(row, "has_places")) {
            g_autoptr(Item) item = item_load(drawing->transaction, listed->id, error);
            drawing->item = item;
            TRY(item != NULL && add_place(drawing, &item_shape, item->document, error));
            TRY(shape_walk(&item_shape, item->document, visit_place, drawing, error));
        }
    }
    return true;
}

static bool add_links(const Drawing *drawing, GError **error)
{
    g_autoptr(json_t) links =
        catalog_rows(drawing->transaction,
                     SQL("SELECT item_id, role, coalesce(target_id, target_path) AS target"
                         " FROM links WHERE item_id IN (SELECT value FROM json_each(?1))"
                         " AND role IN ('reads', 'writes') ORDER BY item_id, target",
                         drawing->ids),
                     error);
    TRY(links);
    JSON_EACH (link, links) {
        g_autofree char *near = map_item_key(json_member(link, "item_id"));
        g_autofree char *far = map_item_key(json_member(link, "target"));
        const char *path = json_text(link, "target");
        if (json_member(drawing->nodes, near) == NULL) {
            continue;
        }
        if (path != NULL && actor_may_at(drawing->actor, path, RIGHT_VIEW)) {
            g_autofree char *folder = path_folder(path);
            add_node(drawing, far, "datasource", "written", folder, path_name(path));
        }
        add_edge(drawing, near, far, json_text_is(link, "role", "writes"));
    }
    return true;
}

static json_t *list_values(json_t *object)
{
    json_t *values = json_array();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (object, key, value) {
        json_array_append(values, value);
    }
    return values;
}

/* Every item that can be in the pipeline of `around`, and some more: a connection stands for all
 * its places. */
static json_t *find_near(Transaction *transaction, const Item *around, GError **error)
{
    return catalog_values(
        transaction,
        SQL("WITH RECURSIVE directions(is_down) AS (VALUES (0), (1)), near(key, is_down) AS ("
            " SELECT ?1, is_down FROM directions"
            " UNION SELECT target_id, is_down FROM links, directions"
            "  WHERE item_id = ?1 AND role IN ('runs', 'reads')"
            " UNION SELECT coalesce(target_id, target_path), is_down FROM near CROSS JOIN links"
            "  ON item_id = key WHERE " FLOWS_OUT " = is_down"
            " UNION SELECT item_id, is_down FROM near CROSS JOIN links"
            "  ON target_id = key OR target_path = key WHERE " FLOWS_OUT " <> is_down)"
            " SELECT DISTINCT key FROM near WHERE typeof(key) = 'integer'",
            around->id),
        error);
}

json_t *map_draw(Transaction *transaction, const Actor *actor, const Item *around, GError **error)
{
    g_autoptr(json_t) ids = around != NULL
                                ? find_near(transaction, around, error)
                                : catalog_values(transaction, SQL("SELECT id FROM items"), error);
    TRY(ids);
    g_autoptr(json_t) nodes = json_object();
    g_autoptr(json_t) edges = json_object();
    Drawing drawing = {transaction, actor, ids, nodes, edges};
    TRY(add_items(&drawing, error) && add_links(&drawing, error));
    g_autoptr(json_t) stale = freshness_list_stale(transaction, ids, error);
    TRY(stale);
    JSON_EACH (id, stale) {
        g_autofree char *key = map_item_key(id);
        json_set_flag(json_member(nodes, key), "stale", true);
    }
    return json_pack("{so so s[]}", "nodes", list_values(nodes), "edges", list_values(edges),
                     "focus");
}

static void focus_on(json_t *map, int64_t item_id)
{
    JSON_EACH (node, json_member(map, "nodes")) {
        json_t *focus = json_member(map, "focus");
        if (json_int(json_member(node, "item"), "id") == item_id &&
            !json_has_text(focus, json_text(node, "key"))) {
            json_array_append(focus, json_member(node, "key"));
        }
    }
}

bool map_focus(Transaction *transaction, json_t *map, const Item *item, GError **error)
{
    focus_on(map, item->id);
    bool is_node = json_array_size(json_member(map, "focus")) > 0;
    g_autoptr(json_t) others = catalog_values(
        transaction,
        SQL("SELECT target_id FROM links WHERE item_id = ?1 AND target_id IS NOT NULL"
            " AND (role = 'runs' OR role = 'reads' AND NOT ?2)",
            item->id, is_node),
        error);
    TRY(others);
    JSON_EACH (id, others) {
        focus_on(map, json_integer_value(id));
    }
    return true;
}

void map_narrow(json_t *map)
{
    const json_t *focus = json_member(map, "focus");
    json_t *edges = edges_through(json_member(map, "edges"), focus, "from", "to");
    g_autoptr(json_t) keys = json_object();
    JSON_EACH (edge, edges) {
        json_set_flag(keys, json_text(edge, "from"), true);
        json_set_flag(keys, json_text(edge, "to"), true);
    }
    json_t *nodes = json_array();
    JSON_EACH (node, json_member(map, "nodes")) {
        const char *key = json_text(node, "key");
        json_array_append(nodes, json_flag(keys, key) || json_has_text(focus, key) ? node : NULL);
    }
    json_put(map, "nodes", nodes);
    json_put(map, "edges", edges);
}
