/* Looking at rows: queries, and the Viewer on any item that has rows. */
#include "common/schema/shapes.h"
#include "server/api/answers.h"
#include "server/api/looking.h"
#include "server/api/route.h"
#include "server/catalog/paths.h"
#include "server/items/kinds/sql_script.h"
#include "server/items/plan.h"
#include "server/items/references.h"
#include "server/items/tables.h"

static const Shape query_fields = {
    .fields = FIELDS(
        {"sql", FIELD_SQL, "One query.", .required = true},
        {"connection", FIELD_REFERENCE, "The database that computes it; by default the catalog.",
         .kind = "connection", .role = ROLE_READS_FROM, .choices = DATABASE_TYPES},
        {"folder", FIELD_TEXT, "Where a table's bare name is looked for first."},
        {"snapshots", FIELD_INTEGER, "The snapshot to read, by a table's name or path.", FIELD_MAP},
        PARAMS_FIELD, ZONE_FIELD, AS_OF_FIELD),
};

static const Shape query_shape = {
    .name = "Query", .base = &query_fields, .fields = FIELDS(PAGE_FIELDS)};

static const Shape query_export_shape = {
    .name = "QueryExport",
    .base = &query_fields,
    .fields = FIELDS(DOWNLOAD_FIELDS),
};

static const Shape look_fields = {
    .name = "Look",
    .base = &view_shape,
    .fields =
        FIELDS({"snapshot", FIELD_INTEGER, "A datasource's snapshot; by default the current."},
               {"node", FIELD_TEXT, "A flow's node; by default the last."},
               {"params", FIELD_VALUE, "Values for the item's params.", FIELD_MAP}, AS_OF_FIELD),
};

static const Shape page_look_shape = {
    .name = "PageLook",
    .base = &look_fields,
    .fields = FIELDS(PAGE_FIELDS),
};

static const Shape export_look_shape = {
    .name = "ExportLook",
    .base = &look_fields,
    .fields = FIELDS(DOWNLOAD_FIELDS),
};

static const Shape chart_data_shape = {
    .name = "ChartData",
    .help = "The columns are x, y, and the series if there is one.",
    .base = &rows_shape,
};

static json_t *parse_tables(const Request *request, GError **error)
{
    g_autoptr(json_t) queries = json_pack("[O]", json_member(request->body, "sql"));
    g_autoptr(json_t) results =
        tables_parse(request->core->services.desk, request_client(request), queries, error);
    TRY(results);
    return json_share(tables_parsed(json_array_get(results, 0), error));
}

/* Makes each source of the datasource that `name` means read this snapshot. */
static bool pin_snapshot(TableScope scope, json_t *plan, const char *name, json_t *snapshot,
                         GError **error)
{
    g_autoptr(json_t) names = json_pack("[s]", name);
    g_autoptr(json_t) binding = tables_bind(scope, names, error);
    TRY(binding);
    bool is_read = false;
    JSON_EACH (node, json_member(plan, "nodes")) {
        if (json_int(node, "datasource") == json_int(binding, name)) {
            json_object_set(node, "snapshot", snapshot);
            is_read = true;
        }
    }
    return is_read ||
           fail_field(error, ERROR_INVALID, "snapshots",
                      "A snapshot is given for \"%s\", which the query does not read.", name);
}

static json_t *plan_query(Request *request, GError **error)
{
    json_t *body = request->body;
    g_autoptr(json_t) tables =
        json_member(body, "connection") == NULL ? parse_tables(request, error) : json_array();
    TRY(tables);
    const char *given = json_text(body, "folder");
    g_autofree char *folder = given != NULL ? path_parse(given, error) : NULL;
    TRY(given == NULL || folder != NULL);

    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    TRY(references_resolve((Resolver){transaction, request->actor}, &query_fields, body, error));
    TableScope scope = {transaction, request->actor, folder};
    g_autoptr(json_t) bindings = tables_bind(scope, tables, error);
    TRY(bindings);
    g_autoptr(json_t) plan = sql_script_query(body, bindings);
    const char *name = NULL;
    json_t *snapshot = NULL;
    json_object_foreach (json_member(body, "snapshots"), name, snapshot) {
        TRY(pin_snapshot(scope, plan, name, snapshot, error));
    }
    TRY(plan_set_as_of(plan, json_text(body, "as_of"), error));
    return g_steal_pointer(&plan);
}

static json_t *query(Request *request, GError **error)
{
    return look_at_rows(request, plan_query(request, error), true, error);
}

static json_t *export_query(Request *request, GError **error)
{
    return download_rows(request, plan_query(request, error), error);
}

static bool has_rows(const Kind *kind)
{
    return kind->rows != NULL;
}

/* The item's own rows, with the request's settings on top. */
static json_t *plan_look(const Request *request, GError **error)
{
    const Kind *kind = kind_named(request->item->kind);
    if (!has_rows(kind)) {
        return fail_null(
            error, ERROR_INVALID,
            "The %s \"%s\" has no rows. Choose a datasource, a saved view, a SQL script or a flow.",
            kind->noun, request->item->path);
    }
    g_autoptr(json_t) plan = kind->rows(request->item, request->body, error);
    TRY(plan != NULL && plan_set_options(plan, request->body, error));
    plan_add_view(plan, request->body);
    return g_steal_pointer(&plan);
}

static json_t *view_item(Request *request, GError **error)
{
    return look_at_rows(request, plan_look(request, error), false, error);
}

static json_t *profile_item(Request *request, GError **error)
{
    return look_through(request, plan_look(request, error), "profile", NULL, error);
}

static json_t *chart_item(Request *request, GError **error)
{
    g_autoptr(json_t) options = json_object();
    json_share_member(options, request->item->document, "chart");
    json_share_member(options, request->body, "chart");
    if (json_member(options, "chart") == NULL) {
        return fail_field_null(error, ERROR_INVALID, "chart", "The field \"chart\" is missing.");
    }
    return look_through(request, plan_look(request, error), "chart", options, error);
}

static json_t *export_item(Request *request, GError **error)
{
    return download_rows(request, plan_look(request, error), error);
}

const Route data_routes[] = {
    {"POST", "/api/query", query, "Runs a query. Without a `limit`, a long result is refused.",
     .only_reads = true, .body = &query_shape, .answer = &rows_shape},
    {"POST", "/api/query/export", export_query, "A query's whole result, as a file.",
     .only_reads = true, .body = &query_export_shape},
    {"POST", "/api/{items}/{id}/view", view_item, "A page of its rows.", .suits = has_rows,
     .only_reads = true, .body = &page_look_shape, .answer = &rows_shape},
    {"POST", "/api/{items}/{id}/preview", view_item, "A page of a node's rows.", .kind = &flow_kind,
     .only_reads = true, .body = &page_look_shape, .answer = &rows_shape},
    {"POST", "/api/{items}/{id}/query", view_item, "A page of the saved query's rows.",
     .kind = &sql_script_kind, .only_reads = true, .body = &page_look_shape, .answer = &rows_shape},
    {"POST", "/api/{items}/{id}/profile", profile_item, "A profile of each column, on all rows.",
     .suits = has_rows, .only_reads = true, .body = &look_fields, .answer = &profile_shape},
    {"POST", "/api/{items}/{id}/chart", chart_item, "The points of a chart.", .suits = has_rows,
     .only_reads = true, .body = &look_fields, .answer = &chart_data_shape},
    {"POST", "/api/{items}/{id}/export", export_item, "All its rows, as a file.", .suits = has_rows,
     .only_reads = true, .body = &export_look_shape},
    {0},
};
