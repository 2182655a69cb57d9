/* A value as a reader finds it, before its column's type is known. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/json.h"

/* Borrowed UTF-8 that need not end in a NUL. */
typedef struct {
    const char *start;
    const char *end;
} Span;

typedef enum {
    CELL_NULL,
    CELL_TEXT,   /* as a person may have spelled a number or a date */
    CELL_LABEL,  /* a spreadsheet's text cell: the same, but a number in it is warned of */
    CELL_NUMBER, /* a number of the format's own, spelled as in JSON */
    CELL_QUOTED, /* text in a format that has numbers too, so one in it may be a code */
    CELL_STRING, /* meant as text: only a date in ISO 8601 is read as anything else */
    CELL_JSON,   /* an object or an array */
    CELL_ERROR,  /* a spreadsheet's, such as #DIV/0! */
} CellKind;

typedef struct {
    Span text;
    CellKind kind;
    uint32_t column;
} Cell;

typedef struct {
    Cell *cells; /* by rising column */
    size_t count;
    int64_t number; /* of its line or row in the file, from 1 */
} Row;

/* Where a row is, for messages. */
typedef struct {
    const char *part; /* the file or sheet, if there may be several; else NULL */
    const char *unit; /* "line" or "row" */
    int64_t number;
} Place;

/* Whether a person may have spelled a number or a time in it. */
static inline bool cell_is_spelled(const Cell *cell)
{
    return cell->kind == CELL_TEXT || cell->kind == CELL_LABEL || cell->kind == CELL_QUOTED;
}

static inline Span span_of(const char *text)
{
    return (Span){text, text + strlen(text)};
}

static inline size_t span_length(Span span)
{
    return (size_t)(span.end - span.start);
}

/* If `span` starts with `prefix`, moves its start past that. */
static inline bool span_take(Span *span, const char *prefix)
{
    size_t length = strlen(prefix);
    bool is_there = span_length(*span) >= length && memcmp(span->start, prefix, length) == 0;
    span->start += is_there ? length : 0;
    return is_there;
}

static inline bool span_starts_with_digit(Span span)
{
    return span.start < span.end && *span.start >= '0' && *span.start <= '9';
}

/* Whether it is `word`, in any case. */
bool span_is(Span span, const char *word);

/* Without the spaces around it, no-break ones too. */
Span span_trim_slowly(Span span);
static inline Span span_trim(Span span)
{
    bool is_trim = span.start == span.end ||
                   ((signed char)*span.start > ' ' && (signed char)span.end[-1] > ' ');
    return is_trim ? span : span_trim_slowly(span);
}

char *span_copy(Span span);

/* Whether it is NULL, empty or only spaces. */
bool cell_is_blank(const Cell *cell);

/* How many of its cells are not blank, and the column after the last of those. */
size_t row_fill(const Row *row);
size_t row_extent(const Row *row);

/* A copy with texts of its own, which one g_free releases. */
Row *row_copy(const Row *row);

/* A row whose texts are made as it is read. */
typedef struct {
    GString *texts;
    GArray *cells;
    GArray *ends; /* of each cell's text */
} RowBuilder;

RowBuilder row_builder_new(void);
void row_builder_clear(RowBuilder *builder);
void row_builder_reset(RowBuilder *builder);

/* Makes a cell of what was appended to `texts` since the last one. */
void row_builder_add(RowBuilder *builder, CellKind kind, uint32_t column);

/* The row, which is good until the builder changes. */
Row row_builder_finish(RowBuilder *builder, int64_t number);

/* A column's name from its heading: trimmed, and with a space for each run of control characters.
 */
char *cell_heading(Span heading);

/* `line 12`, or `line 12 of "a.csv"`. */
char *place_to_text(const Place *place);

/* Appends to the array a text for each position up to the row's last cell; "" where it has none. */
void row_add_texts(const Row *row, json_t *texts);
