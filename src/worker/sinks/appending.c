#include "worker/sinks/appending.h"

#include "common/text.h"
#include "worker/formats/csv_append.h"
#include "worker/formats/file_write.h"
#include "worker/formats/xlsx_append.h"
#include "worker/formats/xlsx_sheet.h"

enum {
    LONGEST_LIST = 300,
};

static char *list_names(const json_t *names)
{
    g_autofree const char **texts = json_texts(names, NULL);
    g_autofree char *list = g_strjoinv("\", \"", (char **)texts);
    return text_excerpt(list, LONGEST_LIST);
}

/* But for case and the spaces around it. A file for spreadsheets has a ' before a name that looks
 * like a formula. */
static bool is_heading_of(const char *heading, const json_t *column)
{
    Span text = span_trim(span_of(heading));
    g_autofree char *name = span_copy(span_trim(span_of(json_text(column, "name"))));
    return span_is(text, name) || (span_take(&text, "'") && span_is(span_trim(text), name));
}

/* `first_row` has a text for each of the file's columns. */
static bool require_same_columns(const json_t *first_row, const Relation *rows, const json_t *file,
                                 GError **error)
{
    bool matches = json_array_size(first_row) == json_array_size(rows->columns);
    g_autoptr(json_t) names = json_array();
    JSON_EACH (column, rows->columns) {
        const char *heading = json_string_value(json_array_get(first_row, column_index));
        matches = matches && (!file_has_header(file) || is_heading_of(heading, column));
        json_array_append(names, json_member(column, "name"));
    }
    g_autofree char *theirs = list_names(first_row);
    g_autofree char *ours = list_names(names);
    return matches || fail(error, ERROR_INVALID,
                           "Its first row is \"%s\", and the new rows' columns are \"%s\". Give "
                           "them the same columns in the same order, or choose another path.",
                           theirs, ours);
}

static bool append_to_csv(Job *job, Relation *rows, const json_t *file, const char *copy,
                          GError **error)
{
    CsvStyle style = {.for_spreadsheet = json_flag(file, "for_spreadsheet")};
    g_autoptr(json_t) first_row = csv_first_line(job, copy, &style.crlf, error);
    TRY(first_row);
    const char *first = json_string_value(json_array_get(first_row, 0));
    if (first == NULL) {
        style.header = file_has_header(file);
        return csv_append(job, rows, style, copy, error);
    }
    if (json_array_size(first_row) < json_array_size(rows->columns) && strpbrk(first, ";\t|")) {
        return fail(error, ERROR_FILE,
                    "Its fields are not separated by commas, as those of the new rows are. Save it "
                    "with commas, or choose another path.");
    }
    TRY(require_same_columns(first_row, rows, file, error));
    return csv_append(job, rows, style, copy, error);
}

static bool append_to_workbook(Job *job, Relation *rows, const json_t *file, const char *copy,
                               GError **error)
{
    g_autoptr(Workbook) workbook = workbook_open(job, copy, error);
    TRY(workbook);
    g_autoptr(json_t) first_row = sheet_first_row(workbook, xlsx_append_sheet(workbook), error);
    TRY(first_row);
    bool is_blank = json_array_size(first_row) == 0;
    /* A sheet keeps no trace of the nulls at a row's end. */
    while (!file_has_header(file) && json_array_size(first_row) < json_array_size(rows->columns)) {
        json_array_append_new(first_row, json_string(""));
    }
    TRY(is_blank || require_same_columns(first_row, rows, file, error));
    return xlsx_append(job, workbook, rows, is_blank && file_has_header(file), copy, error);
}

bool appending_prepare(Job *job, Store *store, Relation *rows, json_t *file, GError **error)
{
    const char *path = json_text(file, "path");
    TRY(store_lock(store, path, error));
    g_autofree char *copy = job_new_path(job, ".outgoing");
    g_autoptr(GError) problem = NULL;
    if (!store_get(store, path, copy, &problem) && error_code(problem) != ERROR_NOT_FOUND) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
    if (file_size(copy) <= 0) {
        return true;
    }
    json_set_text(file, "prepared", copy);
    g_autofree char *address = store_locate(store, path);
    bool is_appended = json_text_is(file, "format", "xlsx")
                           ? append_to_workbook(job, rows, file, copy, error)
                           : append_to_csv(job, rows, file, copy, error);
    return is_appended || fail_within(error, "Cannot append to %s. ", address);
}
