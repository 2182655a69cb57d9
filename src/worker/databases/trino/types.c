#include "worker/databases/numbers.h"
#include "worker/databases/text_decoders.h"
#include "worker/databases/trino/trino.h"

static const char *const counterparts[][2] = {
    {"boolean", "BOOLEAN"}, {"tinyint", "TINYINT"},     {"smallint", "SMALLINT"},
    {"integer", "INTEGER"}, {"bigint", "BIGINT"},       {"real", "FLOAT"},
    {"double", "DOUBLE"},   {"uuid", "UUID"},           {"date", "DATE"},
    {"time", "TIME"},       {"timestamp", "TIMESTAMP"}, {"timestamp with time zone", INSTANT_TYPE},
};

static bool decode_base64(Column *column, idx_t row, Cell cell)
{
    g_autofree char *text = g_strndup(cell.bytes, cell.length);
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(text, &length);
    return decode_bytes(column, row, (Cell){(const char *)bytes, length});
}

/* Trino casts no text in silence, and a nested value only from JSON. */
static void type_as_text(Column *column, const char *name, const char *type)
{
    column_set_text(column);
    column->is_opaque = true;
    bool is_json =
        g_strv_contains((const char *const[]){"array", "map", "row", "json", NULL}, name);
    g_autofree char *literal =
        g_strdup_printf("CAST(%s{value} AS %s)", is_json ? "JSON " : "", type);
    column->literal = g_intern_string(literal);
}

static void type_element(Column *column, const char *type)
{
    size_t length = strlen(type);
    for (; g_str_has_prefix(type, "array(") && length > strlen("array(");
         type += strlen("array(")) {
        length -= strlen("array()");
    }
    g_autofree char *innermost = g_strndup(type, length);
    trino_type_column(column_add_element(column), innermost);
}

bool trino_type_column(Column *column, const char *type)
{
    char *rest = (char *)type + strcspn(type, "(");
    g_autofree char *start = g_strndup(type, (size_t)(rest - type));
    int first = *rest == '(' ? (int)g_ascii_strtoll(rest + 1, &rest, 10) : 0;
    int second = *rest == ',' ? (int)g_ascii_strtoll(rest + 1, &rest, 10) : 0;
    g_autofree char *name = g_strconcat(start, *rest == ')' ? rest + 1 : "", NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(counterparts); i++) {
        if (g_str_equal(name, counterparts[i][0])) {
            column_set_from_text(column, counterparts[i][1]);
            column->scale = g_str_has_prefix(name, "time") ? first : SCALE_UNDECLARED;
            /* The name of a zone does not tell the two passes of the autumn hour apart. */
            bool is_zoned = g_str_equal(column->type, INSTANT_TYPE);
            column->selected = is_zoned ? g_strdup("at_timezone({value}, 'UTC')") : NULL;
            return !is_zoned;
        }
    }
    if (g_str_equal(name, "decimal")) {
        column_set_decimal(column, first, second, decode_decimal_text);
    } else if (g_str_equal(name, "varbinary")) {
        column_set_type(column, "BLOB", decode_base64, NULL);
    } else if (g_str_equal(name, "varchar") || g_str_equal(name, "char")) {
        column_set_text(column);
        column->length = first;
    } else {
        type_as_text(column, name, type);
    }
    if (g_str_has_prefix(type, "array(") && strlen(type) > strlen("array(")) {
        type_element(column, type);
    }
    return true;
}
