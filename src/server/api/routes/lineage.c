/* Where data comes from, and where it goes. */
#include "server/api/answers.h"
#include "server/api/route.h"
#include "server/automation/lineage/columns.h"
#include "server/automation/lineage/map.h"

static const Shape map_query = {
    .fields = FIELDS({"item", FIELD_INTEGER, "Only the pipeline of the item of this id."},
                     {"whole", FIELD_BOOLEAN, "Everything, with that item only as the `focus`."}),
};

static const Shape columns_query = {
    .fields = FIELDS({"item", FIELD_INTEGER, "The id of a datasource, or of a flow or SQL script.",
                      .required = true},
                     {"column", FIELD_TEXT, "One of its columns; by default all."}),
};

static const Shape node_shape = {
    .name = "LineageNode",
    .fields = FIELDS(
        {"key", FIELD_TEXT, "What edges call it.", ALWAYS},
        {"type", FIELD_CHOICE, "What it is.", ALWAYS,
         .choices = CHOICES("datasource", "writer", "outside")},
        {"form", FIELD_TEXT,
         "A datasource's source type; a writer's kind; or table, query, file, api or email.",
         ALWAYS},
        {"folder", FIELD_TEXT, "Its folder; outside, that of its connection.", ALWAYS},
        {"name", FIELD_TEXT, "Its name; outside, the table, the path or the recipients.", ALWAYS},
        {"item", FIELD_OBJECT, "Outside, the connection. Null for a target that is not made yet.",
         OR_NULL, .shape = &item_ref_shape},
        {"rows", FIELD_INTEGER, "A datasource's rows.", OR_NULL},
        {"stale", FIELD_BOOLEAN, "A datasource is stale.", ALWAYS},
        {"last_status", FIELD_TEXT, "The status of its latest run.", OR_NULL}),
};

static const Shape edge_shape = {
    .name = "LineageEdge",
    .fields = FIELDS({"from", FIELD_TEXT, "The key of where data comes from.", ALWAYS},
                     {"to", FIELD_TEXT, "That of where it goes.", ALWAYS}),
};

static const Shape map_shape = {
    .name = "Lineage",
    .fields = FIELDS({"nodes", FIELD_OBJECT, "By path.", ALWAYS_LIST, .shape = &node_shape},
                     {"edges", FIELD_OBJECT, "Between those.", ALWAYS_LIST, .shape = &edge_shape},
                     {"focus", FIELD_TEXT, "The keys that stand for `item`.", ALWAYS_LIST}),
};

static const Shape end_shape = {
    .name = "LineageColumn",
    .fields = FIELDS({"node", FIELD_TEXT, "A node's key.", ALWAYS},
                     {"column", FIELD_TEXT, "One of its columns.", ALWAYS}),
};

static const Shape way_shape = {
    .name = "ColumnWay",
    .fields =
        FIELDS({"from", FIELD_OBJECT, "A column.", ALWAYS, .shape = &end_shape},
               {"to", FIELD_OBJECT, "One that is computed from it.", ALWAYS, .shape = &end_shape},
               {"via", FIELD_TEXT, "The key of the writer that does it.", OR_NULL}),
};

static const Shape columns_shape = {
    .name = "ColumnLineage",
    .base = &map_shape,
    .fields = FIELDS(
        {"columns", FIELD_OBJECT, "The columns asked about.", ALWAYS_LIST, .shape = &end_shape},
        {"ways", FIELD_OBJECT, "Every step to and from them.", ALWAYS_LIST, .shape = &way_shape},
        {"untraced", FIELD_TEXT, "The keys of the nodes that columns cannot be followed through.",
         ALWAYS_LIST}),
};

static json_t *get_map(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    if (json_member(request->query, "item") == NULL) {
        return map_draw(transaction, request->actor, NULL, error);
    }
    g_autoptr(Item) item = item_require(transaction, request->actor, NULL,
                                        json_int(request->query, "item"), RIGHT_VIEW, error);
    TRY(item);
    bool is_whole = json_flag(request->query, "whole");
    g_autoptr(json_t) map = map_draw(transaction, request->actor, is_whole ? NULL : item, error);
    TRY(map != NULL && map_focus(transaction, map, item, error));
    if (!is_whole) {
        map_narrow(map);
    }
    return g_steal_pointer(&map);
}

static json_t *get_columns(Request *request, GError **error)
{
    ColumnQuestion question = {json_int(request->query, "item"),
                               json_text(request->query, "column"), request_client(request)};
    return columns_trace(&request->core->services, request->actor, question, error);
}

const Route lineage_routes[] = {
    {"GET", "/api/lineage", get_map, "Datasources, their writers, and the places outside.",
     .query = &map_query, .answer = &map_shape},
    {"GET", "/api/lineage/columns", get_columns, "Follows an item's columns up and down.",
     .query = &columns_query, .answer = &columns_shape},
    {0},
};
