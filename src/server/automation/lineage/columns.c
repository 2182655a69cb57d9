#include "server/automation/lineage/columns.h"

#include "common/text.h"
#include "server/automation/lineage/map.h"
#include "server/automation/lineage/reach.h"
#include "server/catalog/snapshots.h"
#include "server/items/bind.h"

typedef struct {
    json_t *map;
    json_t *nodes;    /* the map's, by key */
    json_t *outlines; /* the plans to trace, unbound, each with its `item_id` */
    json_t *plans;    /* the same, bound */
    json_t *ways;     /* as the API shows them, and with each end as one text */
    json_t *starts;   /* the columns of the item that is asked about: {"node", "column"} */
    json_t *untraced;
    char *focus; /* that item's key */
} Trace;

static void trace_clear(Trace *trace)
{
    json_decref(trace->map);
    json_decref(trace->nodes);
    json_decref(trace->outlines);
    json_decref(trace->plans);
    json_decref(trace->ways);
    json_decref(trace->starts);
    json_decref(trace->untraced);
    g_free(trace->focus);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)

static json_t *column_of(const char *node, const char *column)
{
    return json_pack("{ss ss}", "node", node, "column", column);
}

static json_t *spell_column(const json_t *end)
{
    return json_sprintf("%s\n%s", json_text(end, "node"), json_text(end, "column"));
}

/* Takes both ends. `via` is NULL where no writer stands between them. */
static void add_way(Trace *trace, json_t *from, json_t *to, const char *via)
{
    json_t *way = json_pack("{so so so so ss?}", "source", spell_column(from), "sink",
                            spell_column(to), "from", from, "to", to, "via", via);
    bool is_shown = json_member(trace->nodes, json_text(from, "node")) != NULL &&
                    json_member(trace->nodes, json_text(to, "node")) != NULL;
    json_array_append(trace->ways, is_shown ? way : NULL);
    json_decref(way);
}

/* An import's columns are those of its source, under the same names. */
static bool add_held_columns(Trace *trace, Transaction *transaction, const Item *datasource,
                             const char *key, GError **error)
{
    Pointer pointer;
    TRY(pointer_read(transaction, datasource->id, &pointer, error));
    g_autoptr(json_t) snapshot =
        snapshot_describe(transaction, datasource->id, pointer.snapshot_id, error);
    TRY(snapshot);
    const json_t *source = json_member(datasource->document, "source");
    g_autofree char *place = map_place_key(source, datasource->id);
    JSON_EACH (column, json_member(snapshot, "columns")) {
        const char *name = json_text(column, "name");
        add_way(trace, column_of(place, name), column_of(key, name), NULL);
        if (g_str_equal(key, trace->focus)) {
            json_array_append_new(trace->starts, column_of(key, name));
        }
    }
    return true;
}

static bool prepare_node(Trace *trace, Binder binder, const json_t *node, GError **error)
{
    int64_t id = json_int(json_member(node, "item"), "id");
    if (id == 0 || json_text_is(node, "type", "outside")) {
        return true;
    }
    g_autoptr(Item) item = item_load(binder.transaction, id, error);
    TRY(item);
    if (item_is(item, &datasource_kind)) {
        TRY(add_held_columns(trace, binder.transaction, item, json_text(node, "key"), error));
        if (!json_text_is(node, "form", "derived")) {
            return true;
        }
    }
    const Kind *kind = kind_named(item->kind);
    g_autoptr(json_t) outline = kind->outline != NULL ? kind->outline(item) : NULL;
    json_t *plan = outline != NULL ? plan_bind(binder, outline, NULL) : NULL;
    if (plan == NULL) {
        json_array_append(trace->untraced, json_member(node, "key"));
        return true;
    }
    json_set_flag(plan, "lineage", true);
    json_array_append_new(trace->plans, plan);
    json_set_int(outline, "item_id", id);
    json_array_append(trace->outlines, outline);
    return true;
}

static bool prepare(Trace *trace, const Services *services, const Actor *actor, int64_t item_id,
                    GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(services->catalog, error);
    TRY(transaction);
    g_autoptr(Item) item = item_require(transaction, actor, NULL, item_id, RIGHT_VIEW, error);
    TRY(item != NULL && (trace->map = map_draw(transaction, actor, item, error)) != NULL);
    TRY(map_focus(transaction, trace->map, item, error));
    map_narrow(trace->map);
    trace->focus = map_item_key(json_member(item->row, "id"));
    JSON_EACH (node, json_member(trace->map, "nodes")) {
        json_object_set(trace->nodes, json_text(node, "key"), node);
    }
    if (json_member(trace->nodes, trace->focus) == NULL) {
        return fail_field(error, ERROR_INVALID, "item",
                          "\"%s\" holds and writes no columns. Choose a datasource or its writer.",
                          item->path);
    }
    Binder binder = {transaction, services->vault, actor, .is_check = true};
    JSON_EACH (node, json_member(trace->map, "nodes")) {
        TRY(prepare_node(trace, binder, node, error));
    }
    return true;
}

/* The node of the map that a plan's source node or sink is. */
static char *key_of_step(const json_t *step, int64_t item_id)
{
    const json_t *datasource = json_member(step, "datasource");
    return datasource != NULL ? map_item_key(datasource)
                              : map_place_key(json_member(step, "source") ?: step, item_id);
}

static void add_traced_sink(Trace *trace, const json_t *outline, const json_t *sink,
                            const json_t *columns)
{
    int64_t item_id = json_int(outline, "item_id");
    g_autofree char *own = map_item_key(json_member(outline, "item_id"));
    g_autofree char *target = key_of_step(sink, item_id);
    if (json_member(trace->nodes, target) == NULL) {
        return;
    }
    if (columns == NULL && !json_has_text(trace->untraced, own)) {
        json_array_append_new(trace->untraced, json_string(own));
    }
    JSON_EACH (column, columns) {
        const char *name = json_text(column, "name");
        if (g_str_equal(own, trace->focus) || g_str_equal(target, trace->focus)) {
            json_array_append_new(trace->starts, column_of(target, name));
        }
        JSON_EACH (source, json_member(column, "sources")) {
            const json_t *step =
                json_find(json_member(outline, "nodes"), "id", json_text(source, "node"));
            g_autofree char *key = key_of_step(step, item_id);
            add_way(trace, column_of(key, json_text(source, "column")), column_of(target, name),
                    g_str_equal(own, target) ? NULL : own);
        }
    }
}

static bool analyze(Trace *trace, Desk *desk, Descriptor client, GError **error)
{
    if (json_array_size(trace->plans) == 0) {
        return true;
    }
    g_autoptr(json_t) results = plans_analyze(desk, client, trace->plans, error);
    TRY(results);
    JSON_EACH (outline, trace->outlines) {
        const json_t *lineage = json_member(json_array_get(results, outline_index), "lineage");
        JSON_EACH (sink, json_member(outline, "sinks")) {
            add_traced_sink(trace, outline, sink,
                            json_member(json_array_get(lineage, sink_index), "columns"));
        }
    }
    return true;
}

/* Each start once, and with `column` only those of that name, in any case. */
static json_t *choose_starts(const Trace *trace, const char *column, GError **error)
{
    g_autoptr(json_t) chosen = json_array();
    g_autoptr(json_t) seen = json_object();
    JSON_EACH (start, trace->starts) {
        g_autoptr(json_t) spelled = spell_column(start);
        bool is_wanted =
            column == NULL || g_ascii_strcasecmp(column, json_text(start, "column")) == 0;
        if (is_wanted && !json_flag(seen, json_string_value(spelled))) {
            json_set_flag(seen, json_string_value(spelled), true);
            json_array_append(chosen, start);
        }
    }
    if (column != NULL && json_array_size(chosen) == 0) {
        g_autofree const char **names = json_texts(trace->starts, "column");
        g_autofree char *advice = text_suggestion(column, names);
        return fail_field_null(error, ERROR_INVALID, "column", "There is no column \"%s\".%s",
                               column,
                               names[0] != NULL ? advice : " Its columns are not known yet.");
    }
    return g_steal_pointer(&chosen);
}

/* A column that is read twice, as in a join of a table with itself, is one way. */
static json_t *choose_ways(const Trace *trace, const json_t *starts)
{
    g_autoptr(json_t) spelled = json_array();
    JSON_EACH (start, starts) {
        json_array_append_new(spelled, spell_column(start));
    }
    g_autoptr(json_t) ways = edges_through(trace->ways, spelled, "source", "sink");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_t *chosen = json_array();
    JSON_EACH (way, ways) {
        json_object_del(way, "source");
        json_object_del(way, "sink");
        json_array_append(chosen, g_hash_table_add(seen, json_to_text(way)) ? way : NULL);
    }
    return chosen;
}

json_t *columns_trace(const Services *services, const Actor *actor, ColumnQuestion question,
                      GError **error)
{
    g_auto(Trace) trace = {.nodes = json_object(),
                           .outlines = json_array(),
                           .plans = json_array(),
                           .ways = json_array(),
                           .starts = json_array(),
                           .untraced = json_array()};
    TRY(prepare(&trace, services, actor, question.item_id, error));
    TRY(analyze(&trace, services->desk, question.client, error));
    TRY(json_put(trace.map, "columns", choose_starts(&trace, question.column, error)));
    json_put(trace.map, "ways", choose_ways(&trace, json_member(trace.map, "columns")));
    json_object_set(trace.map, "untraced", trace.untraced);
    return json_incref(trace.map);
}
