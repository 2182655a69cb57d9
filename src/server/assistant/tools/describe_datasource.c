/* All that the catalog knows of a datasource. Each member is chosen here, so that none which holds
 * rows, such as a run's error or a contract's findings, comes along. */
#include "server/assistant/tool.h"
#include "server/automation/lineage/map.h"
#include "server/items/render.h"
#include "server/items/tables.h"

static Item *find_datasource(Transaction *transaction, const Actor *actor, const char *name,
                             GError **error)
{
    g_autoptr(json_t) names = json_pack("[s]", name);
    g_autoptr(json_t) bindings = tables_bind((TableScope){transaction, actor}, names, error);
    TRY(bindings);
    return item_load(transaction, json_int(bindings, name), error);
}

static json_t *list_columns(const json_t *rendered)
{
    const json_t *snapshot = json_member(json_member(rendered, "state"), "snapshot");
    const json_t *known = json_member(snapshot ?: json_member(rendered, "source"), "columns");
    json_t *columns = json_array();
    JSON_EACH (column, known) {
        const char *name = json_text(column, "name");
        json_array_append_new(columns, json_pack("{ss ss* ss*}", "name", name, "type",
                                                 json_text(column, "type"), "description",
                                                 json_text(json_member(rendered, "fields"), name)));
    }
    return columns;
}

/* A contract that was proposed from the data has its values and its bounds. */
static json_t *list_rules(const Caller *caller, const json_t *contract)
{
    json_t *rules = json_array();
    JSON_EACH (rule, contract) {
        json_t *told = caller->descriptions_only ? json_object() : json_copy(rule);
        for (const char *const *key = CHOICES("rule", "column", "columns", "type", "severity");
             *key != NULL; key++) {
            json_share_member(told, rule, *key);
        }
        json_array_append_new(rules, told);
    }
    return rules;
}

static json_t *describe_freshness(const json_t *rendered)
{
    const json_t *state = json_member(rendered, "state");
    const json_t *snapshot = json_member(state, "snapshot");
    json_t *inputs = json_array();
    JSON_EACH (input, json_member(state, "stale_inputs")) {
        json_array_append(inputs, json_member(input, "path"));
    }
    return json_pack("{ss? sb so ss* ss*}", "written_at", json_text(snapshot, "created_at"),
                     "stale", json_flag(state, "stale"), "changed_inputs", inputs, "built_by",
                     json_text(json_member(state, "built_by"), "path"), "cron",
                     json_text(json_member(rendered, "schedule"), "cron"));
}

/* "flow Sales/Revenue", or "table sales.orders at Sales/erp" */
static json_t *name_node(const Caller *caller, const json_t *node)
{
    const char *form = json_text(node, "form");
    const char *name = json_text(node, "name");
    const char *path = json_text(json_member(node, "item"), "path") ?: name;
    if (!json_text_is(node, "type", "outside")) {
        return json_sprintf("%s %s", json_text_is(node, "type", "writer") ? form : "datasource",
                            path);
    }
    return caller->descriptions_only ? json_sprintf("%s at %s", form, path)
                                     : json_sprintf("%s %s at %s", form, name, path);
}

static json_t *list_lineage(const Caller *caller, Transaction *transaction, const Item *item,
                            GError **error)
{
    g_autoptr(json_t) map = map_draw(transaction, caller->actor, item, error);
    TRY(map != NULL && map_focus(transaction, map, item, error));
    map_narrow(map);
    g_autoptr(json_t) names = json_object();
    JSON_EACH (node, json_member(map, "nodes")) {
        json_put(names, json_text(node, "key"), name_node(caller, node));
    }
    json_t *edges = json_array();
    JSON_EACH (edge, json_member(map, "edges")) {
        json_array_append_new(edges, json_pack("{ss ss}", "from",
                                               json_text(names, json_text(edge, "from")), "to",
                                               json_text(names, json_text(edge, "to"))));
    }
    return edges;
}

static bool describe(const Caller *caller, const json_t *arguments, Outcome *outcome,
                     GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(caller->services->catalog, error);
    TRY(transaction);
    g_autoptr(Item) item =
        find_datasource(transaction, caller->actor, json_text(arguments, "path"), error);
    TRY(item);
    g_autoptr(json_t) rendered = item_render(transaction, caller->actor, item, error);
    TRY(rendered);
    const json_t *snapshot = json_member(json_member(rendered, "state"), "snapshot");

    g_autoptr(json_t) told = json_pack("{ss ss* ss}", "path", item->path, "description",
                                       json_text(rendered, "description"), "source",
                                       json_text(json_member(rendered, "source"), "type"));
    json_share_member(told, snapshot, "rows");
    json_put(told, "columns", list_columns(rendered));
    json_put(told, "contract", list_rules(caller, json_member(rendered, "contract")));
    json_object_set(told, "contract_outcome", json_member(snapshot, "contract"));
    json_put(told, "freshness", describe_freshness(rendered));
    TRY(json_put(told, "lineage", list_lineage(caller, transaction, item, error)));
    return outcome_tell(outcome, g_steal_pointer(&told));
}

const Tool describe_datasource_tool = {
    .name = "describe_datasource",
    .title = "Describe a datasource",
    .description = "Gives a datasource's description, its columns with their types and meanings, "
                   "its row count, the contract that its data keeps, how fresh it is, and its "
                   "lineage: where its data comes from and goes.",
    .arguments = FIELDS({"path", FIELD_TEXT, "Its path, such as Sales/orders.", .required = true}),
    .call = describe,
};
