#include "worker/formats/cell.h"

#define NO_BREAK_SPACE "\u00A0"

bool span_is(Span span, const char *word)
{
    size_t length = strlen(word);
    return span_length(span) == length && g_ascii_strncasecmp(span.start, word, length) == 0;
}

Span span_trim_slowly(Span span)
{
    while (span.start < span.end) {
        if (g_ascii_isspace(*span.start)) {
            span.start++;
        } else if (g_ascii_isspace(span.end[-1])) {
            span.end--;
        } else if (span_length(span) >= 2 && memcmp(span.end - 2, NO_BREAK_SPACE, 2) == 0) {
            span.end -= 2;
        } else if (!span_take(&span, NO_BREAK_SPACE)) {
            break;
        }
    }
    return span;
}

char *span_copy(Span span)
{
    return g_strndup(span.start != NULL ? span.start : "", span_length(span));
}

bool cell_is_blank(const Cell *cell)
{
    return cell->kind == CELL_NULL || span_length(span_trim(cell->text)) == 0;
}

size_t row_fill(const Row *row)
{
    size_t fill = 0;
    for (size_t i = 0; i < row->count; i++) {
        fill += !cell_is_blank(&row->cells[i]);
    }
    return fill;
}

size_t row_extent(const Row *row)
{
    size_t count = row->count;
    while (count > 0 && cell_is_blank(&row->cells[count - 1])) {
        count--;
    }
    return count > 0 ? row->cells[count - 1].column + 1 : 0;
}

Row *row_copy(const Row *row)
{
    size_t bytes = sizeof(Row) + row->count * sizeof(Cell);
    for (size_t i = 0; i < row->count; i++) {
        bytes += span_length(row->cells[i].text);
    }
    Row *copy = g_malloc(bytes);
    *copy = (Row){(Cell *)(copy + 1), row->count, row->number};
    char *texts = (char *)(copy->cells + row->count);
    for (size_t i = 0; i < row->count; i++) {
        Cell cell = row->cells[i];
        size_t length = span_length(cell.text);
        if (length > 0) {
            memcpy(texts, cell.text.start, length);
        }
        copy->cells[i] = (Cell){{texts, texts + length}, cell.kind, cell.column};
        texts += length;
    }
    return copy;
}

RowBuilder row_builder_new(void)
{
    return (RowBuilder){g_string_new(NULL), g_array_sized_new(false, false, sizeof(Cell), 1),
                        g_array_new(false, false, sizeof(gsize))};
}

void row_builder_clear(RowBuilder *builder)
{
    g_string_free(builder->texts, true);
    g_array_unref(builder->cells);
    g_array_unref(builder->ends);
}

void row_builder_reset(RowBuilder *builder)
{
    g_string_truncate(builder->texts, 0);
    g_array_set_size(builder->cells, 0);
    g_array_set_size(builder->ends, 0);
}

void row_builder_add(RowBuilder *builder, CellKind kind, uint32_t column)
{
    Cell cell = {.kind = kind, .column = column};
    g_array_append_val(builder->cells, cell);
    g_array_append_val(builder->ends, builder->texts->len);
}

Row row_builder_finish(RowBuilder *builder, int64_t number)
{
    const char *start = builder->texts->str;
    for (guint i = 0; i < builder->cells->len; i++) {
        const char *end = builder->texts->str + g_array_index(builder->ends, gsize, i);
        g_array_index(builder->cells, Cell, i).text = (Span){start, end};
        start = end;
    }
    return (Row){(Cell *)builder->cells->data, builder->cells->len, number};
}

char *cell_heading(Span heading)
{
    heading = span_trim(heading);
    GString *name = g_string_new(NULL);
    for (const char *next = heading.start; next < heading.end; next++) {
        if (!g_ascii_iscntrl(*next)) {
            g_string_append_c(name, *next);
        } else if (name->len > 0 && name->str[name->len - 1] != ' ') {
            g_string_append_c(name, ' ');
        }
    }
    return g_string_free(name, false);
}

char *place_to_text(const Place *place)
{
    return g_strdup_printf("%s %" G_GINT64_FORMAT "%s%s", place->unit, place->number,
                           place->part != NULL ? " of " : "",
                           place->part != NULL ? place->part : "");
}

void row_add_texts(const Row *row, json_t *texts)
{
    for (const Cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        while (json_array_size(texts) < cell->column) {
            json_array_append_new(texts, json_string(""));
        }
        g_autofree char *text = cell->kind != CELL_NULL ? span_copy(cell->text) : g_strdup("");
        json_array_append_new(texts, json_from_text(text));
    }
}
