/* A kind's field tables as text, which takes a model a fraction of the room that JSON Schema does.
 */
#include "server/assistant/tool.h"
#include "server/items/code.h"

typedef struct {
    GString *text;
    GPtrArray *shapes; /* those to explain, in the order in which they were met */
} Guide;

static const char *const type_words[] = {
    [FIELD_TEXT] = "text",       [FIELD_SQL] = "SQL",         [FIELD_SECRET] = "secret",
    [FIELD_INSTANT] = "instant", [FIELD_INTEGER] = "integer", [FIELD_NUMBER] = "number",
    [FIELD_BOOLEAN] = "boolean", [FIELD_VALUE] = "value",     [FIELD_REFERENCE] = "path",
    [FIELD_ANY] = "JSON",
};

static const char *const count_words[] = {
    [FIELD_ONE] = "",
    [FIELD_LIST] = "list of ",
    [FIELD_GRID] = "list of lists of ",
    [FIELD_MAP] = "map from a name to ",
};

/* What only the server, the editor or a move sets. */
static const char *const unlisted[] = {CODE_TARGETS, "position", "renamed_from", "unfinished",
                                       NULL};

static void add_type(Guide *guide, const Field *field)
{
    g_string_append(guide->text, count_words[field->count]);
    if (field->type == FIELD_CHOICE) {
        g_autofree char *choices = g_strjoinv("|", (char **)field->choices);
        g_string_append(guide->text, choices);
    } else if (field->type == FIELD_OBJECT) {
        g_string_append(guide->text, field->shape->name);
        if (!g_ptr_array_find(guide->shapes, field->shape, NULL)) {
            g_ptr_array_add(guide->shapes, (Shape *)field->shape);
        }
    } else {
        g_string_append(guide->text, type_words[field->type]);
    }
}

static void add_fields(Guide *guide, const Shape *shape, int indent)
{
    if (shape->base != NULL) {
        add_fields(guide, shape->base, indent);
    }
    for (const Field *field = shape->fields; field != NULL && field->name != NULL; field++) {
        if (!g_strv_contains(unlisted, field->name)) {
            g_string_append_printf(guide->text, "%*s%s%s: ", indent, "", field->name,
                                   field->required ? "*" : "");
            add_type(guide, field);
            g_string_append_printf(guide->text, "%s%s. %s\n", field->fallback ? " = " : "",
                                   field->fallback ?: "", field->help);
        }
    }
}

static void add_shape(Guide *guide, const Shape *shape, int indent)
{
    add_fields(guide, shape, indent);
    for (const Shape *const *variant = shape->variants; variant && *variant != NULL; variant++) {
        g_string_append_printf(guide->text, "%*sWith \"%s\": \"%s\". %s\n", indent, "", shape->tag,
                               (*variant)->tag_value, (*variant)->help ?: "");
        add_shape(guide, *variant, indent + 2);
    }
}

static bool describe(const Caller *caller, const json_t *arguments, Outcome *outcome,
                     GError **error)
{
    TRY(kind_require(json_text(arguments, "kind"), error));
    const Kind *kind = kind_named(json_text(arguments, "kind"));
    g_autoptr(GPtrArray) shapes = g_ptr_array_new();
    Guide guide = {g_string_new("* marks a required field, and = a default.\n\n"), shapes};
    g_string_append_printf(guide.text, "The document, with \"kind\": \"%s\"\n", kind->name);
    add_fields(&guide, &item_shape, 2);
    add_shape(&guide, kind->shape, 2);
    for (guint i = 0; i < shapes->len; i++) {
        const Shape *shape = shapes->pdata[i];
        g_string_append_printf(guide.text, "\n%s. %s\n", shape->name, shape->help ?: "");
        add_shape(&guide, shape, 2);
    }
    outcome->text = g_string_free(guide.text, false);
    return true;
}

const Tool describe_fields_tool = {
    .name = "describe_fields",
    .title = "Look up a kind's fields",
    .description = "Lists every field that a document of one kind may have. Call it before you "
                   "propose such a document.",
    .arguments = FIELDS({"kind", FIELD_TEXT, "Such as datasource, flow, sql_script or automation.",
                         .required = true}),
    .is_for_chat = true,
    .call = describe,
};
