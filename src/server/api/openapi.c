#include "server/api/openapi.h"

#include "common/schema/json_schema.h"
#include "server/api/answers.h"
#include "server/api/authentication.h"
#include "server/api/route.h"

static const Shape stored_shape = {
    .name = "Stored",
    .help = "What an item has besides its document.",
    .fields = FIELDS({"id", FIELD_INTEGER, "It stays the same through moves.", ALWAYS},
                     {"version", FIELD_INTEGER, "It grows with every save.", ALWAYS},
                     {"state", FIELD_OBJECT, "Read-only.", ALWAYS, .shape = &item_state_shape}),
};

typedef struct {
    const Route *route;
    const Kind *kind; /* that {items} stands for; or NULL */
    json_t *schemas;
} Operation;

static json_t *schema_of(Operation operation, const Shape *shape)
{
    bool is_narrowed = shape == &item_shape && operation.kind != NULL;
    return shape_to_schema(is_narrowed ? operation.kind->shape : shape, operation.schemas);
}

static json_t *as_json_content(json_t *schema)
{
    return json_pack("{s{so}}", "application/json", "schema", schema);
}

static json_t *as_file_content(void)
{
    return json_pack("{s{}}", "application/octet-stream");
}

static json_t *describe_answer(Operation operation)
{
    const Route *route = operation.route;
    if (route->answer == NULL) {
        return as_file_content();
    }
    json_t *schema = schema_of(operation, route->answer);
    if (route->answer == &item_shape) {
        schema = json_pack("{s[oo]}", "allOf", schema, schema_of(operation, &stored_shape));
    }
    if (route->is_list) {
        schema = json_pack("{ss s{s{ss so} s{ss}} s[ss]}", "type", "object", "properties", "items",
                           "type", "array", "items", schema, "total", "type", "integer", "required",
                           "items", "total");
    }
    return as_json_content(schema);
}

static json_t *describe_parameters(Operation operation)
{
    json_t *parameters = json_array();
    for (const char *const *name = CHOICES("id", "version", "name"); *name != NULL; name++) {
        g_autofree char *pattern = g_strdup_printf("{%s}", *name);
        if (strstr(operation.route->path, pattern) != NULL) {
            const char *type = g_str_equal(*name, "name") ? "string" : "integer";
            json_array_append_new(parameters,
                                  json_pack("{ss ss sb s{ss}}", "name", *name, "in", "path",
                                            "required", true, "schema", "type", type));
        }
    }
    Shape query = route_query_shape(operation.route);
    g_autoptr(GPtrArray) fields = shape_fields(&query, NULL);
    for (guint i = 0; i < fields->len; i++) {
        const Field *field = fields->pdata[i];
        json_array_append_new(parameters, json_pack("{ss ss sb so}", "name", field->name, "in",
                                                    "query", "required", field->required, "schema",
                                                    field_to_schema(field, operation.schemas)));
    }
    return parameters;
}

static json_t *describe_operation(Operation operation)
{
    const Route *route = operation.route;
    g_autofree char *status = g_strdup_printf("%d", route->status != 0 ? route->status : 200);
    json_t *described = json_pack("{ss so s{s{ss so} s{ss so}}}", "summary", route->summary,
                                  "parameters", describe_parameters(operation), "responses", status,
                                  "description", "Done.", "content", describe_answer(operation),
                                  "default", "description", "Refused or failed.", "content",
                                  as_json_content(schema_of(operation, &error_shape)));
    if (route->body != NULL || route->body_handling == BODY_SPOOLED) {
        json_t *content = route->body != NULL ? as_json_content(schema_of(operation, route->body))
                                              : as_file_content();
        json_put(described, "requestBody", json_pack("{so}", "content", content));
    }
    if (route->access == ACCESS_OPEN) {
        json_put(described, "security", json_array());
    }
    return described;
}

static void add_operation(json_t *paths, Operation operation)
{
    g_autoptr(GString) path = g_string_new(operation.route->path);
    g_string_replace(path, "{items}", operation.kind != NULL ? operation.kind->route : "items", 1);
    if (json_member(paths, path->str) == NULL) {
        json_put(paths, path->str, json_object());
    }
    g_autofree char *method = g_ascii_strdown(operation.route->method, -1);
    json_put(json_member(paths, path->str), method, describe_operation(operation));
}

static void add_route(json_t *paths, const Route *route, json_t *schemas)
{
    add_operation(paths, (Operation){route, route->kind, schemas});
    if (route->kind != NULL || strstr(route->path, "{items}") == NULL) {
        return;
    }
    for (const Kind *const *kind = kinds; *kind != NULL; kind++) {
        if (route->suits == NULL || route->suits(*kind)) {
            add_operation(paths, (Operation){route, *kind, schemas});
        }
    }
}

json_t *openapi_document(void)
{
    json_t *schemas = json_object();
    /* First, so that each kind is described as a variant, with the fields that all share. */
    json_decref(shape_to_schema(&item_shape, schemas));
    json_t *paths = json_object();
    for (const Route *const *family = route_families; *family != NULL; family++) {
        for (const Route *route = *family; route->path != NULL; route++) {
            add_route(paths, route, schemas);
        }
    }
    json_t *security =
        json_pack("{s{ss ss} s{ss ss ss}}", "token", "type", "http", "scheme", "bearer", "session",
                  "type", "apiKey", "in", "cookie", "name", SESSION_COOKIE);
    return json_pack("{ss s{ss ss} s[{s[]} {s[]}] so s{so so}}", "openapi", "3.1.0", "info",
                     "title", "Millrace", "version", MILLRACE_VERSION, "security", "token",
                     "session", "paths", paths, "components", "schemas", schemas, "securitySchemes",
                     security);
}
