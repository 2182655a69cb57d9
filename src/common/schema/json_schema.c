#include "common/schema/json_schema.h"

#include "common/schema/scalar.h"

#define SCHEMAS "#/components/schemas/"

static const char *const type_names[] = {
    [FIELD_TEXT] = "string",   [FIELD_SQL] = "string",      [FIELD_SECRET] = "string",
    [FIELD_CHOICE] = "string", [FIELD_INSTANT] = "string",  [FIELD_INTEGER] = "integer",
    [FIELD_NUMBER] = "number", [FIELD_BOOLEAN] = "boolean",
};

/* The unions that a variant is in, innermost first. */
typedef struct Ancestry Ancestry;
struct Ancestry {
    const Shape *shape;
    const Ancestry *outer;
};

static json_t *list_texts(const char *const *texts)
{
    json_t *list = json_array();
    for (const char *const *text = texts; *text != NULL; text++) {
        json_array_append_new(list, json_string(*text));
    }
    return list;
}

static json_t *scalar_schema(void)
{
    return json_pack("{s[sss]}", "type", "string", "number", "boolean");
}

static json_t *reference_schema(const Field *field)
{
    json_t *schema = json_pack("{s[ss] ss* ss}", "type", "string", "integer", "x-kind", field->kind,
                               "x-role", role_names[field->role]);
    if (field->choices != NULL) {
        json_put(schema, "x-types", list_texts(field->choices));
    }
    return schema;
}

static json_t *plain_schema(const Field *field)
{
    json_t *schema = json_pack("{ss}", "type", type_names[field->type]);
    if (field->type == FIELD_CHOICE) {
        json_put(schema, "enum", list_texts(field->choices));
    } else if (field->type == FIELD_INSTANT) {
        json_set_text(schema, "format", "date-time");
    } else if (field->type == FIELD_SECRET) {
        json_set_flag(schema, "writeOnly", true);
        json_set_text(schema, "x-editor", "secret");
        json_set_flag(schema, "x-multiline", g_strcmp0(field->editor, "multiline") == 0);
    } else if (field->type == FIELD_SQL) {
        json_set_text(schema, "x-editor", "sql");
        json_set_flag(schema, "x-multiline", g_strcmp0(field->editor, "multiline") == 0);
    }
    if (field->most > field->least) {
        json_put(schema, "minimum", json_real(field->least));
        json_put(schema, "maximum", json_real(field->most));
    }
    return schema;
}

static json_t *value_schema(const Field *field, json_t *schemas)
{
    switch (field->type) {
    case FIELD_ANY:
        return json_object();
    case FIELD_VALUE:
        return scalar_schema();
    case FIELD_REFERENCE:
        return reference_schema(field);
    case FIELD_OBJECT:
        if (field->shape->shorthand != NULL) {
            return json_pack("{s[oo]}", "anyOf", shape_to_schema(field->shape, schemas),
                             scalar_schema());
        }
        return shape_to_schema(field->shape, schemas);
    default:
        return plain_schema(field);
    }
}

json_t *field_to_schema(const Field *field, json_t *schemas)
{
    json_t *schema = value_schema(field, schemas);
    if (field->editor != NULL && json_member(schema, "x-editor") == NULL) {
        json_set_text(schema, "x-editor", field->editor);
    }
    if (field->count == FIELD_LIST) {
        schema = json_pack("{ss so}", "type", "array", "items", schema);
    } else if (field->count == FIELD_GRID) {
        schema =
            json_pack("{ss s{ss so}}", "type", "array", "items", "type", "array", "items", schema);
    } else if (field->count == FIELD_MAP) {
        schema = json_pack("{ss so}", "type", "object", "additionalProperties", schema);
    }
    if (field->nullable) {
        schema = json_pack("{s[o{ss}]}", "anyOf", schema, "type", "null");
    }
    json_set_text(schema, "description", field->help);
    g_autoptr(json_t) fallback = json_string(field->fallback);
    if (fallback != NULL && field->count == FIELD_ONE) {
        json_put(schema, "default", scalar_convert(field, fallback, NULL));
    }
    return schema;
}

static void add_fields(const Shape *shape, json_t *schema, json_t *schemas)
{
    if (shape->base != NULL) {
        add_fields(shape->base, schema, schemas);
    }
    for (const Field *field = shape->fields; field != NULL && field->name != NULL; field++) {
        json_put(json_member(schema, "properties"), field->name, field_to_schema(field, schemas));
        if (field->required) {
            json_array_append_new(json_member(schema, "required"), json_string(field->name));
        }
    }
}

/* A variant has the tags and fields of its unions as its own. */
static void add_inherited(const Ancestry *own, json_t *schema, json_t *schemas)
{
    if (own->outer != NULL) {
        add_inherited(own->outer, schema, schemas);
        const char *tag = own->outer->shape->tag;
        json_put(json_member(schema, "properties"), tag,
                 json_pack("{ss s[s]}", "type", "string", "enum", own->shape->tag_value));
        json_array_append_new(json_member(schema, "required"), json_string(tag));
    }
    add_fields(own->shape, schema, schemas);
}

static json_t *describe(const Ancestry *own, json_t *schemas);

static json_t *union_schema(const Ancestry *own, json_t *schemas)
{
    json_t *options = json_array();
    json_t *mapping = json_object();
    for (const Shape *const *variant = own->shape->variants; *variant != NULL; variant++) {
        json_t *option = describe(&(Ancestry){*variant, own}, schemas);
        json_object_set(mapping, (*variant)->tag_value, json_member(option, "$ref"));
        json_array_append_new(options, option);
    }
    return json_pack("{so s{ss so}}", "oneOf", options, "discriminator", "propertyName",
                     own->shape->tag, "mapping", mapping);
}

static json_t *spell_out(const Ancestry *own, json_t *schemas)
{
    const Shape *shape = own->shape;
    json_t *schema = json_pack("{ss* ss* ss*}", "title", shape->title, "description", shape->help,
                               "x-shorthand", shape->shorthand);
    if (shape->tag != NULL) {
        json_object_update_new(schema, union_schema(own, schemas));
    } else {
        json_object_update_new(
            schema, json_pack("{ss s{} s[]}", "type", "object", "properties", "required"));
        add_inherited(own, schema, schemas);
    }
    return schema;
}

static json_t *describe(const Ancestry *own, json_t *schemas)
{
    const char *name = own->shape->name;
    if (name == NULL) {
        return spell_out(own, schemas);
    }
    if (json_object_get(schemas, name) == NULL) {
        json_put(schemas, name, json_null()); /* a shape may hold itself */
        json_put(schemas, name, spell_out(own, schemas));
    }
    return json_pack("{so}", "$ref", json_sprintf(SCHEMAS "%s", name));
}

json_t *shape_to_schema(const Shape *shape, json_t *schemas)
{
    return describe(&(Ancestry){shape}, schemas);
}
