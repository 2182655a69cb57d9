#include "worker/databases/column.h"

#include "worker/sql/builder.h"

static void column_free(void *data)
{
    Column *column = data;
    g_free(column->name);
    g_free(column->type);
    g_free(column->selected);
    g_clear_pointer(&column->element, column_free);
    g_free(column);
}

GPtrArray *columns_new(void)
{
    return g_ptr_array_new_with_free_func(column_free);
}

Column *columns_add(GPtrArray *columns, const char *name)
{
    Column *column = g_new0(Column, 1);
    column->name = name[0] != '\0' ? g_utf8_make_valid(name, -1)
                                   : g_strdup_printf("column%u", columns->len + 1);
    column->scale = SCALE_UNDECLARED;
    g_ptr_array_add(columns, column);
    return column;
}

Column *column_add_element(Column *column)
{
    column->element = g_new0(Column, 1);
    column->element->scale = SCALE_UNDECLARED;
    return column->element;
}

json_t *columns_to_json(const GPtrArray *columns)
{
    json_t *list = json_array();
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        json_array_append_new(list,
                              json_pack("{ss ss?}", "name", column->name, "type", column->type));
    }
    return list;
}

void column_set_type(Column *column, const char *type, Decoder decode, const char *misfit)
{
    g_free(column->type);
    column->type = g_strdup(type);
    column->decode = decode;
    column->misfit = misfit;
}

char *column_selected(const Column *column, const char *value)
{
    return sql_fill(column->selected != NULL ? column->selected : "{value}",
                    SQL_PARTS("value", value));
}

bool decode_as_it_is(Column *column, idx_t row, Cell cell)
{
    TRY(cell.length == column->width);
    memcpy((char *)column->values + row * cell.length, cell.bytes, cell.length);
    return true;
}

bool decode_truth(Column *column, idx_t row, Cell cell)
{
    TRY(cell.length == 1);
    ((bool *)column->values)[row] = cell.bytes[0] != 0;
    return true;
}

bool decode_bytes(Column *column, idx_t row, Cell cell)
{
    duckdb_string_t *string = (duckdb_string_t *)column->values + row;
    if (cell.length > sizeof string->value.inlined.inlined) {
        duckdb_vector_assign_string_element_len(column->vector, row, cell.bytes, cell.length);
    } else {
        *string = (duckdb_string_t){.value.inlined.length = (uint32_t)cell.length};
        memcpy(string->value.inlined.inlined, cell.bytes, cell.length);
    }
    return true;
}

/* GLib takes a NUL for the end of what is valid. */
static bool is_utf8(Cell cell)
{
    const char *end = cell.bytes + cell.length;
    for (const char *at = cell.bytes; !g_utf8_validate_len(at, (size_t)(end - at), &at); at++) {
        if (*at != '\0') {
            return false;
        }
    }
    return true;
}

bool decode_text(Column *column, idx_t row, Cell cell)
{
    return is_utf8(cell) && decode_bytes(column, row, cell);
}

void column_set_text(Column *column)
{
    column_set_type(column, "VARCHAR", decode_text,
                    "not UTF-8 text; to keep the bytes, give it the type BLOB in `column_types`");
}

bool column_set_decimal(Column *column, int precision, int scale, Decoder decode)
{
    if (scale < 0) {
        g_autofree char *condition = g_strdup_printf(
            "regexp_full_match({value}::VARCHAR, '-?(0|\\d*0{%u})(\\.0*)?')", -(unsigned)scale);
        column->rule = (ValueRule){g_intern_string(condition),
                                   "the negative scale of the table's column would round. Round "
                                   "it in the flow, or change the column"};
    }
    column->scale = MAX(scale, 0);
    column->precision = (int)MIN(MAX((int64_t)precision - scale, 0) + column->scale, INT_MAX);
    if (column->precision < 1 || column->precision > DECIMAL_MOST_DIGITS) {
        column_set_type(column, NULL, NULL, NULL);
        return false;
    }
    g_autofree char *type = g_strdup_printf("DECIMAL(%d,%d)", column->precision, column->scale);
    column_set_type(column, type, decode, "NaN or infinite");
    return true;
}
