#include "worker/formats/grid.h"

#include "common/text.h"
#include "worker/formats/layout.h"

#define NO_COLUMN UINT32_MAX

struct Grid {
    Intake *intake;
    const char *unit;
    bool is_strict;
    int64_t skip;
    guint footer_rows;

    GPtrArray *sample; /* of Row, until the layout is known */
    GQueue waiting;    /* of Row: the latest, which may be the footer */
    GArray *columns;   /* the intake's column for each position; NULL until the layout is known */
    size_t least_fields;
    size_t most_fields;
    int64_t first_number;
    int64_t total_number;     /* of the latest row, if it seems to be one of totals */
    int64_t blank_rows;       /* since the table began */
    int64_t inner_blank_rows; /* of those, above the latest that is not */
    bool is_plain;
};

Grid *grid_new(Intake *intake, const char *unit, bool is_strict)
{
    const json_t *options = intake_options(intake);
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){intake,
                   unit,
                   is_strict,
                   json_int(options, "skip"),
                   (guint)json_int(options, "skip_footer"),
                   g_ptr_array_new_with_free_func(g_free)};
    grid->is_plain = grid->footer_rows == 0;
    return grid;
}

void grid_free(Grid *grid)
{
    g_ptr_array_unref(grid->sample);
    g_queue_clear_full(&grid->waiting, g_free);
    g_clear_pointer(&grid->columns, g_array_unref);
    g_free(grid);
}

bool grid_is_plain(const Grid *grid)
{
    return grid->is_plain;
}

bool grid_is_blank_row(const Row *row)
{
    bool is_empty_text =
        row->count == 1 && row->cells[0].kind != CELL_NULL && span_length(row->cells[0].text) == 0;
    return !is_empty_text && row_extent(row) == 0;
}

static uint32_t *column_at(Grid *grid, uint32_t position)
{
    for (uint32_t none = NO_COLUMN; grid->columns->len <= position;) {
        g_array_append_val(grid->columns, none);
    }
    return &g_array_index(grid->columns, uint32_t, position);
}

/* Blanks before the last name keep their place. Any after it are added when they get a value. */
static bool name_columns(Grid *grid, const Row *row, bool has_header, GError **error)
{
    size_t extent = row_extent(row);
    const Cell *cell = row->cells;
    size_t width = has_header || !grid->is_strict ? extent : row->count;
    for (uint32_t position = 0; position < width; position++) {
        while (cell->column < position) {
            cell++;
        }
        bool is_blank = cell->column != position || cell_is_blank(cell);
        g_autofree char *name = !has_header ? g_strdup_printf("column%u", position + 1)
                                : is_blank  ? g_strdup("")
                                            : cell_heading(cell->text);
        uint32_t *column = column_at(grid, position);
        TRY(*name == '\0' ? intake_unnamed_column(grid->intake, position, column, error)
                          : intake_distinct_column(grid->intake, name, column, error));
    }
    grid->least_fields = extent;
    grid->most_fields = row->count;
    grid->first_number = row->number;
    grid->is_plain &= has_header && row->number == 1 && width == row->count;
    return true;
}

static bool refuse_row(const Grid *grid, const Row *row, GError **error)
{
    bool is_short = row->count < grid->least_fields;
    g_autofree char *fields = text_count((int64_t)row->count, "field");
    return fail(error, ERROR_FILE,
                "There %s %s in %s %" G_GINT64_FORMAT ", but %zu in %s %" G_GINT64_FORMAT
                ", where the table starts. %s",
                row->count == 1 ? "is" : "are", fields, grid->unit, row->number,
                is_short ? grid->least_fields : grid->most_fields, grid->unit, grid->first_number,
                is_short ? "Complete it, or see whether the file was cut short. To leave out notes "
                           "above or below the table, set skip or skip_footer."
                         : "Put quotes around a value that holds the delimiter. If the table was "
                           "misjudged, set delimiter or skip.");
}

bool grid_is_total_row(const Row *row)
{
    static const char *const words[] = {"total",  "totals", "grand total", "sum",  "totale",
                                        "totaal", "summe",  "gesamt",      "somme"};
    const Cell *cell = row->cells;
    while (cell + 1 < row->cells + row->count && cell->kind == CELL_NULL) {
        cell++;
    }
    Span text = span_trim(cell->text);
    if (span_length(text) == 0 || !strchr("tgs", *text.start | ' ')) {
        return false;
    }
    text.end -= text.end[-1] == ':';
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (span_is(text, words[i])) {
            return true;
        }
    }
    return false;
}

static bool take_row(Grid *grid, const Row *row, GError **error)
{
    if (grid->is_strict && row->count != grid->most_fields) {
        grid->is_plain = false;
        if (grid->most_fields > 1 && row_extent(row) == 0) {
            return true;
        }
        TRY((row->count >= grid->least_fields && row_extent(row) <= grid->most_fields) ||
            refuse_row(grid, row, error));
    }
    grid->total_number = grid_is_total_row(row) ? row->number : 0;
    for (Cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        bool is_known = cell->column < grid->columns->len &&
                        g_array_index(grid->columns, uint32_t, cell->column) != NO_COLUMN;
        if (!is_known && cell_is_blank(cell)) {
            cell->kind = CELL_NULL;
            continue;
        }
        TRY(is_known || intake_unnamed_column(grid->intake, cell->column,
                                              column_at(grid, cell->column), error));
        cell->column = g_array_index(grid->columns, uint32_t, cell->column);
    }
    return intake_add_row(grid->intake, row, grid->unit, error);
}

static void report_layout(Grid *grid, Layout layout)
{
    const Row *first = grid->sample->pdata[layout.first];
    intake_detect(grid->intake, "header", json_boolean(layout.has_header));
    intake_detect(grid->intake, "skip", json_integer(first->number - 1));
    if (layout.first > 0) {
        intake_note_title(grid->intake, grid->unit, first->number - 1);
    }
    if (layout.is_doubtful) {
        intake_warn(grid->intake, NULL,
                    "There are numbers or dates in %s %" G_GINT64_FORMAT ", which was taken for "
                    "%s. Set header to true or false to settle that.",
                    grid->unit, first->number,
                    layout.has_header ? "the columns' names" : "data and not for names");
    }
}

static bool take_sample(Grid *grid, GError **error)
{
    Layout layout = layout_guess(grid->sample, intake_options(grid->intake));
    report_layout(grid, layout);
    grid->columns = g_array_new(false, false, sizeof(uint32_t));
    TRY(name_columns(grid, grid->sample->pdata[layout.first], layout.has_header, error));
    for (guint i = layout.first + layout.has_header; i < grid->sample->len; i++) {
        TRY(take_row(grid, grid->sample->pdata[i], error));
    }
    g_ptr_array_set_size(grid->sample, 0);
    return true;
}

static bool add_above_footer(Grid *grid, const Row *row, GError **error)
{
    if (grid->columns != NULL) {
        return take_row(grid, row, error);
    }
    g_ptr_array_add(grid->sample, row_copy(row));
    return grid->sample->len < LAYOUT_SAMPLE_ROWS || take_sample(grid, error);
}

bool grid_add_row(Grid *grid, const Row *row, GError **error)
{
    if (row->number <= grid->skip || grid_is_blank_row(row)) {
        grid->blank_rows += grid->columns != NULL || grid->sample->len > 1;
        grid->is_plain = false;
        return true;
    }
    grid->inner_blank_rows = grid->blank_rows;
    if (grid->footer_rows == 0) {
        return add_above_footer(grid, row, error);
    }
    g_queue_push_tail(&grid->waiting, row_copy(row));
    if (grid->waiting.length <= grid->footer_rows) {
        return true;
    }
    g_autofree Row *oldest = g_queue_pop_head(&grid->waiting);
    return add_above_footer(grid, oldest, error);
}

bool grid_finish(Grid *grid, GError **error)
{
    TRY(grid->sample->len == 0 || take_sample(grid, error));
    if (grid->is_strict && grid->most_fields == 1 && grid->inner_blank_rows > 0) {
        g_autofree char *lines = text_count(grid->inner_blank_rows, "blank line");
        intake_warn(grid->intake, NULL,
                    "The only column has %s among its values, which gave no row. To keep such a "
                    "row, write \"\" in it.",
                    lines);
    }
    if (grid->total_number > 0 && !json_member(intake_options(grid->intake), "skip_footer")) {
        intake_warn(grid->intake, NULL,
                    "The last %s, %" G_GINT64_FORMAT ", seems to hold totals, and was read as "
                    "data. Set skip_footer to 1 to leave it out, or to 0 to keep it.",
                    grid->unit, grid->total_number);
    }
    return true;
}
