#include "worker/formats/xlsx_cells.h"

#include "worker/engine/input_limits.h"

enum {
    SHEET_COLUMNS = 16384,
};

typedef enum {
    STORED_NUMBER,
    STORED_SHARED,
    STORED_TEXT,
    STORED_BOOLEAN,
    STORED_ERROR,
} Stored;

typedef struct {
    gsize start; /* in the parser's texts, or in the workbook's */
    gsize end;
    bool is_shared;
    CellKind kind;
    uint32_t column;
} KeptCell;

typedef struct {
    int64_t number; /* 0 if the XML leaves it to be counted */
    guint end;      /* the index after its last cell */
    gsize texts_end;
} KeptRow;

struct SheetParser {
    const Workbook *workbook;
    XmlWalk walk;
    XmlParser *xml;

    GArray *rows;  /* of KeptRow */
    GArray *cells; /* of KeptCell */
    GString *texts;
    guint rows_taken;
    GArray *row_cells; /* of Cell: those of the row that was taken last */

    int64_t row_number;
    size_t row_bytes;
    bool is_in_row;
    RichText rich;

    /* The cell at hand. */
    bool is_in_cell;
    uint32_t column;
    uint32_t next_column;
    Stored stored;
    uint64_t style;
    bool has_formula;
    bool has_value;
    size_t start; /* of its text */
};

static bool refuse_cell(const SheetParser *sheet, const char *problem, GError **error)
{
    g_autofree char *detail =
        g_strdup_printf("a cell in row %" G_GINT64_FORMAT " %s", sheet->row_number, problem);
    return package_fail(detail, error);
}

static inline uint64_t read_index(const char *digits)
{
    uint64_t index = 0;
    for (; *digits >= '0' && *digits <= '9' && index <= UINT32_MAX; digits++) {
        index = index * 10 + (uint64_t)(*digits - '0');
    }
    return index;
}

/* "AB12" is in the column 27, counting from 0. */
static uint32_t read_column(const char *reference)
{
    uint32_t number = 0;
    for (; g_ascii_isalpha(*reference) && number <= SHEET_COLUMNS; reference++) {
        number = number * 26 + (uint32_t)((*reference | ' ') - 'a' + 1);
    }
    return number - 1;
}

static Stored read_type(const char *type)
{
    switch (*type) {
    case 's':
        return type[1] == '\0' ? STORED_SHARED : STORED_TEXT;
    case 'i':
    case 'd':
        return STORED_TEXT;
    case 'b':
        return STORED_BOOLEAN;
    case 'e':
        return STORED_ERROR;
    default:
        return STORED_NUMBER;
    }
}

static bool start_cell(SheetParser *sheet, const char **attributes, GError **error)
{
    sheet->is_in_cell = true;
    sheet->column = sheet->next_column;
    sheet->stored = STORED_NUMBER;
    sheet->style = 0;
    sheet->has_formula = sheet->has_value = false;
    sheet->start = sheet->texts->len;
    for (; *attributes != NULL; attributes += 2) {
        int letter = attributes[0][1] == '\0' ? attributes[0][0] : '\0';
        if (letter == 'r') {
            sheet->column = read_column(attributes[1]);
        } else if (letter == 't') {
            sheet->stored = read_type(attributes[1]);
        } else if (letter == 's') {
            sheet->style = read_index(attributes[1]);
        }
    }
    if (sheet->column < sheet->next_column || sheet->column >= SHEET_COLUMNS) {
        return refuse_cell(sheet, "is out of its place", error);
    }
    sheet->next_column = sheet->column + 1;
    return true;
}

static bool find_shared_string(SheetParser *sheet, KeptCell *cell, GError **error)
{
    const Workbook *workbook = sheet->workbook;
    uint64_t index = read_index(g_strchug(sheet->texts->str + sheet->start));
    TRY(index < workbook->string_ends->len || refuse_cell(sheet, "has lost its text", error));
    cell->start = index > 0 ? g_array_index(workbook->string_ends, gsize, index - 1) : 0;
    cell->end = g_array_index(workbook->string_ends, gsize, index);
    cell->is_shared = true;
    return true;
}

static bool end_cell(SheetParser *sheet, GError **error)
{
    const Workbook *workbook = sheet->workbook;
    GString *texts = sheet->texts;
    sheet->is_in_cell = false;
    KeptCell cell = {sheet->start, .kind = CELL_LABEL, .column = sheet->column};
    if (texts->len == sheet->start) {
        if (!sheet->has_formula || (sheet->has_value && sheet->stored == STORED_TEXT)) {
            return true;
        }
        g_string_append(texts, "a formula that was saved without its result");
        cell.kind = CELL_ERROR;
    } else if (sheet->stored == STORED_SHARED) {
        TRY(find_shared_string(sheet, &cell, error));
    } else if (sheet->stored == STORED_BOOLEAN) {
        bool is_true = strchr("1t", texts->str[sheet->start]) != NULL;
        g_string_append(g_string_truncate(texts, sheet->start), is_true ? "true" : "false");
    } else if (sheet->stored == STORED_ERROR) {
        cell.kind = CELL_ERROR;
    } else if (sheet->stored == STORED_NUMBER) {
        NumberStyle style = sheet->style < workbook->styles->len
                                ? g_array_index(workbook->styles, NumberStyle, sheet->style)
                                : (NumberStyle){0};
        cell.kind = number_style_apply(style, workbook->counts_from_1904, texts, sheet->start);
    }
    cell.end = cell.is_shared ? cell.end : texts->len;
    if (cell.end > cell.start) {
        g_array_append_val(sheet->cells, cell);
    }
    sheet->row_bytes += cell.end - cell.start;
    return limit_record(sheet->row_bytes, "row", sheet->row_number, error);
}

static inline bool is_letter(const char *name, char letter)
{
    return name[0] == letter && name[1] == '\0';
}

static bool start_element(XmlWalk *walk, const char *name, const char **attributes, GError **error)
{
    SheetParser *sheet = walk->state;
    if (!sheet->is_in_cell) {
        if (is_letter(name, 'c') && sheet->is_in_row) {
            return start_cell(sheet, attributes, error);
        }
        if (g_str_equal(name, "row")) {
            const char *number = xml_attribute(attributes, "r");
            sheet->row_number = number ? (int64_t)read_index(number) : 0;
            sheet->next_column = 0;
            sheet->row_bytes = 0;
            sheet->is_in_row = true;
        }
    } else if (is_letter(name, 'v')) {
        sheet->has_value = true;
        walk->text = sheet->texts;
    } else if (is_letter(name, 'f')) {
        sheet->has_formula = true;
    } else {
        sheet->has_value = true;
        rich_text_start(&sheet->rich, walk, name);
    }
    return true;
}

static bool end_element(XmlWalk *walk, const char *name, GError **error)
{
    SheetParser *sheet = walk->state;
    if (!sheet->is_in_cell) {
        if (g_str_equal(name, "row")) {
            KeptRow row = {sheet->row_number, sheet->cells->len, sheet->texts->len};
            g_array_append_val(sheet->rows, row);
            sheet->is_in_row = false;
        }
        return true;
    }
    if (is_letter(name, 'c')) {
        return end_cell(sheet, error);
    }
    if (!is_letter(name, 'v')) {
        rich_text_end(&sheet->rich, walk, name);
        return true;
    }
    walk->text = NULL;
    if (sheet->stored == STORED_TEXT) {
        xml_unescape(sheet->texts, sheet->start);
    }
    return true;
}

SheetParser *sheet_parser_new(const Workbook *workbook)
{
    SheetParser *sheet = g_new(SheetParser, 1);
    *sheet = (SheetParser){
        .workbook = workbook,
        .walk = {start_element, end_element, sheet},
        .xml = xml_parser_new(&sheet->walk),
        .rows = g_array_new(false, false, sizeof(KeptRow)),
        .cells = g_array_new(false, false, sizeof(KeptCell)),
        .texts = g_string_new(NULL),
        .row_cells = g_array_new(false, false, sizeof(Cell)),
    };
    sheet->rich.text = sheet->texts;
    return sheet;
}

void sheet_parser_free(SheetParser *sheet)
{
    xml_parser_free(sheet->xml);
    g_array_unref(sheet->rows);
    g_array_unref(sheet->cells);
    g_string_free(sheet->texts, true);
    g_array_unref(sheet->row_cells);
    g_free(sheet);
}

/* Drops the rows that were taken. What is left is the start of the next one. */
static void forget_rows(SheetParser *sheet)
{
    KeptRow last = g_array_index(sheet->rows, KeptRow, sheet->rows->len - 1);
    g_array_remove_range(sheet->cells, 0, last.end);
    g_string_erase(sheet->texts, 0, (gssize)last.texts_end);
    for (guint i = 0; i < sheet->cells->len; i++) {
        KeptCell *cell = &g_array_index(sheet->cells, KeptCell, i);
        cell->start -= cell->is_shared ? 0 : last.texts_end;
        cell->end -= cell->is_shared ? 0 : last.texts_end;
    }
    sheet->start -= last.texts_end;
    sheet->rich.run_start -= last.texts_end;
    g_array_set_size(sheet->rows, 0);
    sheet->rows_taken = 0;
}

bool sheet_parser_feed(SheetParser *sheet, Span xml, GError **error)
{
    if (sheet->rows_taken > 0 && sheet->rows_taken == sheet->rows->len) {
        forget_rows(sheet);
    }
    return xml_parser_feed(sheet->xml, xml.start, span_length(xml), error);
}

bool sheet_parser_take_row(SheetParser *sheet, Row *row)
{
    TRY(sheet->rows_taken < sheet->rows->len);
    const KeptRow *kept = &g_array_index(sheet->rows, KeptRow, sheet->rows_taken);
    guint first = sheet->rows_taken++ > 0 ? kept[-1].end : 0;
    g_array_set_size(sheet->row_cells, kept->end - first);
    for (guint i = first; i < kept->end; i++) {
        KeptCell cell = g_array_index(sheet->cells, KeptCell, i);
        const char *texts = cell.is_shared ? sheet->workbook->strings->str : sheet->texts->str;
        g_array_index(sheet->row_cells, Cell, i - first) =
            (Cell){{texts + cell.start, texts + cell.end}, cell.kind, cell.column};
    }
    *row =
        (Row){(Cell *)sheet->row_cells->data, kept->end - first, kept->number ?: row->number + 1};
    return true;
}
