#include "server/items/sketch.h"

#include "common/schema/shapes.h"
#include "common/schema/validate.h"
#include "server/items/graph.h"
#include "server/items/references.h"

/* One node in a list of its own, so that messages name it as they do in a whole flow. */
static const Shape lone_node = {
    .fields = FIELDS({"nodes", FIELD_OBJECT, "", FIELD_LIST, .shape = &node_shape}),
};

static const Shape lone_engine = {.fields = FIELDS(ENGINE_FIELD("engine", ""))};

static json_t *read_node(Resolver resolver, json_t *node, GError **error)
{
    g_autoptr(json_t) alone = json_pack("{s[O]}", "nodes", node);
    g_autoptr(json_t) valid = shape_validate(&lone_node, alone, VALIDATE_WHOLE, error);
    TRY(valid != NULL && references_resolve(resolver, &lone_node, valid, error));
    return json_incref(json_array_get(json_member(valid, "nodes"), 0));
}

/* Keeps only its place in the graph. */
static json_t *stand_in_for(const json_t *node)
{
    json_t *broken = json_pack("{ss ss sb}", "id", json_text_or(node, "id", ""), "op",
                               json_text_or(node, "op", ""), "broken", true);
    if (json_is_array(json_member(node, "inputs"))) {
        json_put(broken, "inputs", json_array());
    }
    JSON_EACH (input, json_member(node, "inputs")) {
        json_array_append(json_member(broken, "inputs"), json_is_string(input) ? input : NULL);
    }
    return broken;
}

json_t *sketch_to_plan(Transaction *transaction, const Actor *actor, const json_t *sketch,
                       json_t *faults, GError **error)
{
    TRY(graph_check_size(json_member(sketch, "nodes"), error));
    g_autoptr(json_t) nodes = json_array();
    JSON_EACH (given, json_member(sketch, "nodes")) {
        g_autoptr(GError) fault = NULL;
        json_t *node = read_node((Resolver){transaction, actor}, given, &fault);
        json_array_append_new(nodes, node != NULL ? node : stand_in_for(given));
        json_array_append_new(faults, fault != NULL ? error_to_json(fault) : NULL);
    }
    g_autoptr(json_t) document = json_copy((json_t *)sketch);
    TRY(references_resolve((Resolver){transaction, actor}, &lone_engine, document, error));
    json_put(document, "nodes", graph_spell_inputs(nodes));
    g_autoptr(json_t) more = graph_faults(json_member(document, "nodes"));
    json_array_extend(faults, more);
    return graph_to_plan(document, ENGINE_EDITOR);
}
