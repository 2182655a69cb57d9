/* The survey runs on several threads too. Each helper takes a range of the file that starts after a
 * line feed. That may be one within quotes, so a range counts only if the one before it ends
 * exactly there. If any does not count, the first scanner just goes on to the file's end. */
#include "worker/formats/csv_plain.h"

#include <stdatomic.h>
#include <stdio.h>

#include "common/files.h"
#include "worker/formats/csv_dialect.h"
#include "worker/formats/grid.h"
#include "worker/sql/builder.h"

enum {
    LEAST_PLAIN_BYTES = 1 << 20, /* below which the engine's reader takes longer to start */
    LONGEST_PLAIN_ROW = 1 << 20, /* well within what that reader takes */
    ROWS_BETWEEN_CHECKS = 1024,
    LEAST_RANGE_BYTES = 256 << 10,
    MOST_RANGES = 8,
};

typedef struct {
    Intake *intake;
    CsvScanner *scanner;
    size_t width;
    int64_t end;
    GThread *thread;
    atomic_bool is_unwanted;
    bool is_regular;
} Range;

typedef struct {
    Intake *intake;
    const char *path;
    CsvDialect dialect;
    CsvScanner *scanner;
    Grid *grid;
    int64_t end; /* where the helpers' ranges begin */
    Range ranges[MOST_RANGES];
    int range_count;
} PlainSurvey;

static bool is_too_long(const Row *row)
{
    return row->cells[row->count - 1].text.end - row->cells[0].text.start > LONGEST_PLAIN_ROW;
}

static int64_t offset_of(const CsvScanner *scanner)
{
    return text_file_offset(csv_scanner_file(scanner));
}

static void *survey_range(void *data)
{
    Range *range = data;
    Row row = {0};
    while (offset_of(range->scanner) < range->end) {
        TRY(!range->is_unwanted && csv_scanner_next(range->scanner, &row, NULL));
        TRY(row.count == range->width && !grid_is_blank_row(&row) && !is_too_long(&row));
        TRY(intake_add_row(range->intake, &row, "line", NULL));
    }
    range->is_regular = offset_of(range->scanner) == range->end && row.count > 0 &&
                        !grid_is_total_row(&row) &&
                        !csv_scanner_habits(range->scanner)->is_irregular;
    return NULL;
}

/* The first line's start after `offset`, or the file's end. */
static int64_t find_line_start(const char *path, int64_t offset)
{
    FILE *file = fopen(path, "re");
    if (file != NULL) {
        (void)fseeko(file, offset, SEEK_SET);
        for (int byte = 0; byte != '\n' && (byte = getc_unlocked(file)) != EOF;) {
            offset++;
        }
        (void)fclose(file);
    }
    return offset;
}

static bool start_helpers(PlainSurvey *survey, size_t width, GError **error)
{
    int64_t start = offset_of(survey->scanner);
    int64_t bytes = file_size(survey->path) - start;
    int64_t count = MIN(MIN(g_get_num_processors(), MOST_RANGES), bytes / LEAST_RANGE_BYTES);
    survey->end = start + bytes;
    for (int64_t i = count - 1; i > 0; i--) {
        Range *range = &survey->ranges[survey->range_count++];
        *range = (Range){intake_branch(survey->intake, error), .width = width, .end = survey->end};
        TRY(range->intake);
        survey->end = find_line_start(survey->path, start + bytes * i / count);
        range->scanner = csv_scanner_open(intake_job(survey->intake), survey->path, NULL,
                                          survey->dialect, error);
        TRY(range->scanner &&
            text_file_start_at(csv_scanner_file(range->scanner), survey->end, error));
        range->thread = g_thread_new("survey", survey_range, range);
    }
    return true;
}

static void wait_for(Range *range)
{
    if (range->thread != NULL) {
        g_thread_join(g_steal_pointer(&range->thread));
    }
}

static void dismiss_helpers(PlainSurvey *survey)
{
    for (; survey->range_count > 0; survey->range_count--) {
        Range *range = &survey->ranges[survey->range_count - 1];
        range->is_unwanted = true;
        wait_for(range);
        g_clear_pointer(&range->scanner, csv_scanner_close);
        if (range->intake != NULL) {
            intake_take_back_progress(range->intake);
        }
    }
}

/* Whether the helpers' ranges complete the survey, now that the first scanner has reached them. */
static bool absorb_ranges(PlainSurvey *survey)
{
    TRY(offset_of(survey->scanner) == survey->end);
    unsigned line_ends = csv_scanner_habits(survey->scanner)->line_ends;
    for (Range *range = survey->ranges; range < survey->ranges + survey->range_count; range++) {
        wait_for(range);
        TRY(range->is_regular && (csv_scanner_habits(range->scanner)->line_ends & ~line_ends) == 0);
        TRY(intake_can_absorb(survey->intake, range->intake));
    }
    for (Range *range = survey->ranges; range < survey->ranges + survey->range_count; range++) {
        intake_absorb(survey->intake, g_steal_pointer(&range->intake));
    }
    return true;
}

static void plain_survey_clear(PlainSurvey *survey)
{
    dismiss_helpers(survey);
    g_clear_pointer(&survey->scanner, csv_scanner_close);
    g_clear_pointer(&survey->grid, grid_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlainSurvey, plain_survey_clear)

static bool is_plain(const PlainSurvey *survey)
{
    const CsvHabits *habits = csv_scanner_habits(survey->scanner);
    return !habits->is_irregular &&
           (habits->line_ends == CSV_LF || habits->line_ends == CSV_CRLF) &&
           grid_is_plain(survey->grid) && intake_is_plain(survey->intake);
}

/* Stops as soon as the file shows that it is not plain. */
static bool survey_file(PlainSurvey *survey, bool *was_plain, GError **error)
{
    for (int64_t count = 1;; count++) {
        Row row;
        TRY(csv_scanner_next(survey->scanner, &row, error));
        if (row.count == 0) {
            TRY(grid_finish(survey->grid, error));
            break;
        }
        TRY(grid_add_row(survey->grid, &row, error));
        if (is_too_long(&row) || (count % ROWS_BETWEEN_CHECKS == 0 && !is_plain(survey))) {
            return true;
        }
        TRY(count != ROWS_BETWEEN_CHECKS || start_helpers(survey, row.count, error));
        if (survey->range_count > 0 && offset_of(survey->scanner) >= survey->end) {
            if (absorb_ranges(survey)) {
                break;
            }
            dismiss_helpers(survey);
        }
    }
    *was_plain = is_plain(survey);
    return true;
}

static char *select_plain_file(const char *path, const CsvDialect *dialect, unsigned line_ends,
                               const json_t *columns)
{
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    sql_add(sql,
            "FROM read_csv({text}, auto_detect = false, header = true, delim = {text}, "
            "quote = '\"', escape = '\"', new_line = {text}, allow_quoted_nulls = false, "
            "hive_partitioning = false, compression = 'none', buffer_size = 4194304, "
            "columns = {sql}",
            path, (char[]){dialect->delimiter, '\0'}, line_ends == CSV_LF ? "\\n" : "\\r\\n", "{");
    JSON_EACH (column, columns) {
        sql_separate(sql, column_index, ", ");
        sql_add(sql, "{text}: {text}", json_text(column, "name"), json_text(column, "type"));
    }
    sql_add(sql, "{sql})", "}");
    return g_strdup(sql_text(sql));
}

bool csv_read_plain(Job *job, const char *path, const json_t *options, Relation **relation,
                    GError **error)
{
    if (file_size(path) < LEAST_PLAIN_BYTES ||
        g_ascii_strcasecmp(json_text_or(options, "encoding", "utf-8"), "utf-8") != 0) {
        return true;
    }
    Intake *intake = intake_new(job, (IntakeRules){options, .only_surveys = true}, error);
    TRY(intake && intake_begin_part(intake, NULL, NULL, error));
    CsvDialect dialect;
    TRY(csv_dialect_guess(intake, path, &dialect, error));
    if (dialect.quote != '"' || dialect.is_spaced || dialect.quotes_nulls ||
        !strchr(",;|\t", dialect.delimiter)) {
        return true;
    }
    g_auto(PlainSurvey) survey = {intake, path, dialect,
                                  csv_scanner_open(job, path, NULL, dialect, error),
                                  grid_new(intake, "line", true)};
    bool was_plain = false;
    TRY(survey.scanner && survey_file(&survey, &was_plain, error));
    if (!was_plain) {
        intake_take_back_progress(intake);
        return true;
    }
    intake_detect(intake, "format", json_string("csv"));
    g_autoptr(json_t) columns = intake_type_columns(intake, error);
    TRY(columns);
    g_autofree char *query =
        select_plain_file(path, &dialect, csv_scanner_habits(survey.scanner)->line_ends, columns);
    *relation = relation_new(job, query, error);
    return *relation != NULL;
}
