/* The one way to every handler. */
#include "common/schema/validate.h"
#include "common/text.h"
#include "server/api/authentication.h"
#include "server/api/route.h"

#include <float.h>

extern const Route apply_routes[];
extern const Route assistant_routes[];
extern const Route care_routes[];
extern const Route connection_routes[];
extern const Route data_routes[];
extern const Route environment_routes[];
extern const Route flow_routes[];
extern const Route folder_routes[];
extern const Route grant_routes[];
extern const Route item_routes[];
extern const Route lineage_routes[];
extern const Route people_routes[];
extern const Route run_routes[];
extern const Route script_routes[];
extern const Route service_routes[];
extern const Route session_routes[];
extern const Route snapshot_routes[];
extern const Route store_routes[];
extern const Route template_routes[];
extern const Route token_routes[];
extern const Route trigger_routes[];
extern const Route upload_routes[];

const Route *const route_families[] = {
    service_routes,
    run_routes,
    session_routes,
    people_routes,
    grant_routes,
    token_routes,
    folder_routes,
    item_routes,
    apply_routes,
    data_routes,
    snapshot_routes,
    flow_routes,
    connection_routes,
    upload_routes,
    template_routes,
    care_routes,
    trigger_routes,
    lineage_routes,
    script_routes,
    environment_routes,
    store_routes,
    assistant_routes,
    NULL,
};

const Shape page_shape = {
    .fields = FIELDS(
        {"limit", FIELD_INTEGER, "How many entries to return.", .fallback = "1000", .least = 0,
         .most = 100000},
        {"offset", FIELD_INTEGER, "How many to skip.", .fallback = "0", .least = 0, .most = 1e15}),
};

Shape route_query_shape(const Route *route)
{
    return (Shape){.fields = route->query != NULL ? route->query->fields : NULL,
                   .base = route->is_list ? &page_shape : NULL};
}

typedef struct {
    const Kind *kind;
    int64_t id;
    int64_t version;
    const char *name;
} Captures;

static bool match_kind(const Route *route, const char *segment, Captures *captures)
{
    for (const Kind *const *kind = kinds; *kind != NULL; kind++) {
        if (g_str_equal((*kind)->route, segment)) {
            captures->kind = *kind;
            return route->kind == NULL || route->kind == *kind;
        }
    }
    return g_str_equal(segment, "items");
}

static bool match_segment(const Route *route, const char *pattern, size_t length,
                          const char *segment, Captures *captures)
{
    if (g_str_has_prefix(pattern, "{items}")) {
        return match_kind(route, segment, captures);
    }
    if (g_str_has_prefix(pattern, "{name}")) {
        captures->name = segment;
        return true;
    }
    if (pattern[0] == '{') {
        int64_t *number = g_str_has_prefix(pattern, "{id}") ? &captures->id : &captures->version;
        return g_ascii_string_to_signed(segment, 10, 0, INT64_MAX, number, NULL);
    }
    return strlen(segment) == length && strncmp(pattern, segment, length) == 0;
}

static bool match_path(const Route *route, char **segments, Captures *captures)
{
    const char *pattern = route->path;
    for (char **segment = segments; *segment != NULL; segment++) {
        TRY(*pattern++ == '/');
        size_t length = strcspn(pattern, "/");
        TRY(match_segment(route, pattern, length, *segment, captures));
        pattern += length;
    }
    return *pattern == '\0';
}

static bool find_route(Request *request, GError **error)
{
    g_auto(GStrv) segments = g_strsplit(request->path + 1, "/", 16);
    const char *method = g_str_equal(request->method, "HEAD") ? "GET" : request->method;
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (const Route *const *family = route_families; *family != NULL; family++) {
        for (const Route *route = *family; route->path != NULL; route++) {
            Captures captures = {0};
            if (!match_path(route, segments, &captures)) {
                continue;
            }
            if (g_str_equal(route->method, method)) {
                request->route = route;
                request->kind = captures.kind;
                request->id = captures.id;
                request->version = captures.version;
                request->name = g_strdup(captures.name);
                return true;
            }
            g_string_append_printf(allowed, "%s%s", allowed->len > 0 ? ", " : "", route->method);
        }
    }
    g_autofree char *valid = g_utf8_make_valid(request->path, -1);
    g_autofree char *path = text_excerpt(valid, 200);
    if (allowed->len > 0) {
        request_add_header(request, "Allow", allowed->str);
        return fail(error, ERROR_METHOD, "%s takes only %s.", path, allowed->str);
    }
    return fail(error, ERROR_NOT_FOUND, "There is no route %s. /api/openapi.json lists them.",
                path);
}

static bool check_access(Request *request, GError **error)
{
    const Route *route = request->route;
    if (route->access == ACCESS_OPEN) {
        return true;
    }
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction != NULL && request_authenticate(request, transaction, error));
    if (json_flag(request->token, "read_only") && !g_str_equal(route->method, "GET") &&
        !route->only_reads) {
        return fail(error, ERROR_FORBIDDEN, "This token is read-only. Use one that may write.");
    }
    TRY(route->access != ACCESS_ADMIN || actor_require_admin(request->actor, "do this", error));
    if (strstr(route->path, "{items}/{id}") != NULL) {
        request->item = request_item(request, transaction, error);
        TRY(request->item);
    }
    return true;
}

/* In a query string, a list may be written with commas. */
static void split_lists(const Shape *shape, json_t *arguments)
{
    for (const Field *field = shape->fields; field != NULL && field->name != NULL; field++) {
        const char *text = json_text(arguments, field->name);
        if (field->count == FIELD_LIST && text != NULL) {
            g_auto(GStrv) parts = g_strsplit(text, ",", -1);
            json_t *list = json_array();
            for (char **part = parts; *part != NULL; part++) {
                json_array_append_new(list, json_string(*part));
            }
            json_put(arguments, field->name, list);
        }
    }
}

/* A change must not go ahead as if ?dry_run=true had been heeded. What only reads may be asked with
 * any argument, as probes and caches add them. */
static bool refuse_arguments(const Route *route, json_t *arguments, GError **error)
{
    const char *given = json_object_iter_key(json_object_iter(arguments));
    if (given == NULL || route->only_reads || g_str_equal(route->method, "GET")) {
        return true;
    }
    g_autofree char *name = text_excerpt(given, 80);
    return fail_field(error, ERROR_INVALID, name, "This route takes no query argument \"%s\". %s",
                      name, route->body != NULL ? "Its options go in the body." : "Leave it out.");
}

bool route_admit(Request *request, GError **error)
{
    TRY(find_route(request, error));
    TRY(check_access(request, error));
    request_note_token_use(request);
    Shape shape = route_query_shape(request->route);
    g_autoptr(json_t) arguments = request_arguments(request);
    if (shape.fields == NULL && shape.base == NULL) {
        return refuse_arguments(request->route, arguments, error);
    }
    split_lists(&shape, arguments);
    request->query = shape_validate(&shape, arguments, VALIDATE_WHOLE, error);
    return request->query != NULL;
}

/* The rows are only passed over here, so their numbers may be of any length. */
static json_t *parse_around_rows(const GByteArray *bytes, GError **error)
{
    json_t *body = json_loadb((const char *)bytes->data, bytes->len,
                              JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
    if (body == NULL) {
        return json_parse((const char *)bytes->data, bytes->len, "The request's body", error);
    }
    if (json_member(body, "rows") != NULL && !json_is_array(json_member(body, "rows"))) {
        json_decref(body);
        return fail_field_null(error, ERROR_INVALID, "rows",
                               "The field \"rows\" must be a list, with an object for each row.");
    }
    json_array_clear(json_member(body, "rows"));
    return body;
}

static size_t skip_string(const char *text, size_t at, size_t length)
{
    for (at++; at < length && text[at] != '"'; at++) {
        at += text[at] == '\\' ? 1 : 0;
    }
    return MIN(at + 1, length);
}

/* Jansson would round a long number, or refuse it. Every field takes its digits as text too. */
static json_t *parse_exactly(const GByteArray *bytes, GError **error)
{
    g_autoptr(GString) given = g_string_new_len((const char *)bytes->data, bytes->len);
    g_autoptr(GString) quoted = g_string_sized_new(given->len);
    for (size_t at = 0, end = 0; at < given->len; at = end) {
        size_t digits = strspn(given->str + at, "-+.0123456789eE");
        end = given->str[at] == '"' ? skip_string(given->str, at, given->len) : at + MAX(digits, 1);
        const char *quote = digits > DBL_DIG ? "\"" : "";
        g_string_append(quoted, quote);
        g_string_append_len(quoted, given->str + at, (gssize)(end - at));
        g_string_append(quoted, quote);
    }
    return json_parse(quoted->str, quoted->len, "The request's body", error);
}

static json_t *read_body(const Request *request, GError **error)
{
    const Route *route = request->route;
    const GByteArray *bytes = request->bytes;
    g_autoptr(json_t) body = NULL;
    if (bytes->len == 0) {
        body = json_object();
    } else if (route->body_handling == BODY_ROWS) {
        body = parse_around_rows(bytes, error);
    } else {
        body = parse_exactly(bytes, error);
    }
    TRY(body);
    if (!json_is_object(body)) {
        return fail_null(error, ERROR_INVALID, "The request's body must be a JSON object.");
    }
    if (route->body_handling == BODY_DOCUMENT) {
        return g_steal_pointer(&body);
    }
    Validation validation = g_str_equal(route->method, "PATCH") ? VALIDATE_CHANGES : VALIDATE_WHOLE;
    return shape_validate(route->body, body, validation, error);
}

json_t *route_perform(Request *request, GError **error)
{
    if (request->route->body != NULL && request->route->body_handling != BODY_UNPARSED) {
        request->body = read_body(request, error);
        TRY(request->body);
    }
    return request->route->handle(request, error);
}
