#include "common/schema/validate.h"

#include "common/error.h"
#include "common/schema/scalar.h"
#include "common/settings.h"
#include "common/text.h"

/* Where a value stands. Inside a list element that has an `id`, such as a flow's node, messages
 * name that element, and they and the error's `field` count from there. */
typedef struct {
    Validation validation;
    const char *way;
    const char *node;
    size_t node_way_length;
} Place;

static json_t *validate_object(const Shape *shape, const json_t *input, Place place,
                               GError **error);

/* Puts the place before an error's message, which goes on as in " is missing." */
static json_t *locate_error(Place place, GError **error)
{
    const char *within = place.way + place.node_way_length;
    within += within[0] == '.' ? 1 : 0;
    if (place.node != NULL) {
        g_prefix_error(error, "Node \"%s\", field \"%s\"", place.node, within);
        error_attach(error, "node", json_from_text(place.node));
    } else if (within[0] != '\0') {
        g_prefix_error(error, "The field \"%s\"", within);
    } else {
        g_prefix_error(error, "The document");
    }
    if (within[0] != '\0') {
        error_attach(error, "field", json_from_text(within));
    }
    return NULL;
}

#define refuse(place, error, ...)                                                                  \
    (error_set(error, ERROR_INVALID, NULL, __VA_ARGS__), locate_error(place, error))

static char *way_to_member(Place place, const char *name)
{
    return g_strconcat(place.way, place.way[0] != '\0' ? "." : "", name, NULL);
}

static Place place_at(Place place, const char *way)
{
    place.way = way;
    return place;
}

static json_t *validate_value(const Field *field, const json_t *input, Place place, GError **error)
{
    if (field->type == FIELD_ANY) {
        return json_deep_copy(input);
    }
    if (field->type == FIELD_OBJECT) {
        return validate_object(field->shape, input, place, error);
    }
    json_t *value = scalar_convert(field, input, error);
    return value != NULL ? value : locate_error(place, error);
}

/* An `id` where the shape has none is a mistake like any other, and names nothing. */
static bool is_named_by_id(const Field *field, const json_t *element)
{
    TRY(field->type == FIELD_OBJECT && json_text(element, "id") != NULL);
    g_autoptr(GPtrArray) fields = shape_fields(field->shape, element);
    for (guint i = 0; i < fields->len; i++) {
        if (g_str_equal(((const Field *)fields->pdata[i])->name, "id")) {
            return true;
        }
    }
    return false;
}

static json_t *validate_list(const Field *field, const json_t *input, Place place, GError **error)
{
    g_autoptr(json_t) elements = json_is_array(input) ? json_share(input) : json_pack("[O]", input);
    g_autoptr(json_t) list = json_array();
    JSON_EACH (element, elements) {
        g_autofree char *way = g_strdup_printf("%s[%zu]", place.way, element_index);
        Place here = place_at(place, way);
        if (is_named_by_id(field, element)) {
            here.node = json_text(element, "id");
            here.node_way_length = strlen(way);
        }
        json_t *value = validate_value(field, element, here, error);
        TRY(value);
        json_array_append_new(list, value);
    }
    return g_steal_pointer(&list);
}

static json_t *validate_grid(const Field *field, const json_t *input, Place place, GError **error)
{
    if (!json_is_array(input)) {
        return refuse(place, error, " must be a list of lists. %s", field->help);
    }
    g_autoptr(json_t) grid = json_array();
    JSON_EACH (row, input) {
        g_autofree char *way = g_strdup_printf("%s[%zu]", place.way, row_index);
        if (json_is_array(row) && json_array_size(row) == 0) {
            return refuse(place_at(place, way), error, " is empty. Fill it, or remove it.");
        }
        TRY(json_array_append_new(grid, validate_list(field, row, place_at(place, way), error)) ==
            0);
    }
    return g_steal_pointer(&grid);
}

/* Turns [{name: a, …}] into {a: {…}}, or into {a: value} for a map of scalars. */
static json_t *map_from_list(const Field *field, const json_t *list)
{
    g_autoptr(json_t) map = json_object();
    JSON_EACH (element, list) {
        const char *name = json_text(element, "name");
        TRY(name != NULL && json_object_get(map, name) == NULL);
        g_autoptr(json_t) rest = json_copy(element);
        json_object_del(rest, "name");
        if (field->type == FIELD_OBJECT) {
            json_object_set(map, name, rest);
        } else {
            TRY(json_object_size(rest) == 1);
            json_object_set(map, name, json_object_iter_value(json_object_iter(rest)));
        }
    }
    return g_steal_pointer(&map);
}

static json_t *validate_map(const Field *field, const json_t *input, Place place, GError **error)
{
    g_autoptr(json_t) entries =
        json_is_array(input) ? map_from_list(field, input) : json_share(input);
    if (!json_is_object(entries)) {
        return refuse(place, error, " must be a mapping, with each name once.");
    }
    g_autoptr(json_t) map = json_object();
    const char *key = NULL;
    json_t *entry = NULL;
    json_object_foreach (entries, key, entry) {
        g_autofree char *way = way_to_member(place, key);
        json_t *value = validate_value(field, entry, place_at(place, way), error);
        TRY(value);
        json_object_set_new(map, key, value);
    }
    return g_steal_pointer(&map);
}

static bool is_empty(const json_t *value)
{
    return (json_is_string(value) && json_string_length(value) == 0) ||
           (json_is_array(value) && json_array_size(value) == 0);
}

/* Adds the field's value, if it has one, to `object`. */
static bool validate_field(const Field *field, const json_t *input, json_t *object, Place parent,
                           GError **error)
{
    g_autofree char *way = way_to_member(parent, field->name);
    Place place = place_at(parent, way);

    g_autoptr(json_t) given = json_share(json_member(input, field->name));
    if (given == NULL && field->fallback != NULL && place.validation != VALIDATE_CHANGES) {
        given = json_string(field->fallback);
    }
    bool is_lacking = given == NULL || (is_empty(given) && !field->may_be_empty);
    if (field->required && is_lacking) {
        if (place.validation != VALIDATE_WHOLE) {
            return true;
        }
        return refuse(place, error, " is %s. %s", given ? "empty" : "missing", field->help);
    }
    if (given == NULL) {
        return true;
    }

    json_t *value = NULL;
    if (field->count == FIELD_LIST) {
        value = validate_list(field, given, place, error);
    } else if (field->count == FIELD_GRID) {
        value = validate_grid(field, given, place, error);
    } else if (field->count == FIELD_MAP) {
        value = validate_map(field, given, place, error);
    } else {
        value = validate_value(field, given, place, error);
    }
    TRY(value);
    json_object_set_new(object, field->name, value);
    return true;
}

/* Checks the member that picks a union's variant, and those of the unions within that variant.
 * Adds their names to `known` and their values to `object`. */
static bool validate_tags(const Shape *shape, const json_t *input, json_t *object, GPtrArray *known,
                          Place place, GError **error)
{
    if (shape->tag == NULL) {
        return true;
    }
    const char *given = json_text(input, shape->tag);
    const Shape *variant = shape_variant(shape, given);
    if (variant == NULL) {
        g_autoptr(GPtrArray) values = g_ptr_array_new();
        for (const Shape *const *each = shape->variants; *each != NULL; each++) {
            g_ptr_array_add(values, (char *)(*each)->tag_value);
        }
        g_ptr_array_add(values, NULL);
        g_autofree char *advice = text_choices(given ? given : "", (void *)values->pdata);
        g_autofree char *way = way_to_member(place, shape->tag);
        if (given == NULL) {
            return refuse(place_at(place, way), error, " is missing.%s", advice);
        }
        return refuse(place_at(place, way), error, " cannot be \"%s\".%s", given, advice);
    }
    g_ptr_array_add(known, (char *)shape->tag);
    json_set_text(object, shape->tag, given);
    return validate_tags(variant, input, object, known, place, error);
}

static bool refuse_unknown_fields(const json_t *input, const char *const *known, Place place,
                                  GError **error)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)input, key, value) {
        if (!g_strv_contains(known, key)) {
            g_autofree char *name = text_excerpt(key, 80);
            g_autofree char *way = way_to_member(place, name);
            g_autofree char *advice = text_suggestion(key, known);
            return refuse(place_at(place, way), error, " is unknown.%s", advice);
        }
    }
    return true;
}

static json_t *validate_object(const Shape *shape, const json_t *input, Place place, GError **error)
{
    g_autoptr(json_t) spelled_out = NULL;
    if (!json_is_object(input)) {
        if (shape->shorthand == NULL || json_is_array(input)) {
            return refuse(place, error, " must be a mapping of fields to values.");
        }
        spelled_out = json_pack("{sO}", shape->shorthand, input);
        input = spelled_out;
    }

    g_autoptr(json_t) object = json_object();
    json_share_member(object, input, "id"); /* so that it stands first */
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    TRY(validate_tags(shape, input, object, known, place, error));

    g_autoptr(GPtrArray) fields = shape_fields(shape, input);
    for (guint i = 0; i < fields->len; i++) {
        g_ptr_array_add(known, (char *)((const Field *)fields->pdata[i])->name);
    }
    g_ptr_array_add(known, NULL);
    TRY(refuse_unknown_fields(input, (void *)known->pdata, place, error));

    for (guint i = 0; i < fields->len; i++) {
        TRY(validate_field(fields->pdata[i], input, object, place, error));
    }
    return g_steal_pointer(&object);
}

static bool is_nested_within(const json_t *value, int64_t levels)
{
    TRY(levels >= 0);
    JSON_EACH (element, value) {
        TRY(is_nested_within(element, levels - 1));
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach ((json_t *)value, key, member) {
        TRY(is_nested_within(member, levels - 1));
    }
    return true;
}

json_t *shape_validate(const Shape *shape, const json_t *input, Validation validation,
                       GError **error)
{
    if (!is_nested_within(input, settings()->max_nesting)) {
        return fail_null(error, ERROR_LIMIT,
                         "The document is nested more than %" G_GINT64_FORMAT
                         " deep (MILLRACE_MAX_NESTING).",
                         settings()->max_nesting);
    }
    return validate_object(shape, input, (Place){.validation = validation, .way = ""}, error);
}
