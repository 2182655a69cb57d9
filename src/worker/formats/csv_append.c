#include "worker/formats/csv_append.h"

#include <fcntl.h>
#include <unistd.h>

#include "worker/formats/csv_scanner.h"
#include "worker/formats/grid.h"

json_t *csv_first_line(Job *job, const char *path, bool *is_crlf, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    TRY(file);
    if (!g_utf8_validate_len(g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
                             NULL)) {
        return fail_null(error, ERROR_FILE,
                         "It is not text in UTF-8, as the new rows are. Save it as \"CSV UTF-8\".");
    }
    g_autoptr(CsvScanner) scanner =
        csv_scanner_open(job, path, NULL, (CsvDialect){',', '"'}, error);
    TRY(scanner);
    Row row;
    do {
        TRY(csv_scanner_next(scanner, &row, error));
    } while (row.count > 0 && grid_is_blank_row(&row));
    *is_crlf = csv_scanner_habits(scanner)->line_ends == CSV_CRLF;
    json_t *fields = json_array();
    row_add_texts(&row, fields);
    return fields;
}

/* Leaves only the byte order mark, if there is one. */
static bool start_afresh(Descriptor file)
{
    char start[sizeof BYTE_ORDER_MARK] = {0};
    return pread(file, start, sizeof start - 1, 0) >= 0 &&
           ftruncate(file, g_str_equal(start, BYTE_ORDER_MARK) ? sizeof start - 1 : 0) == 0;
}

static bool end_line(Descriptor file, CsvStyle style)
{
    char last = '\0';
    const char *line_end = style.crlf ? "\r\n" : "\n";
    return pread(file, &last, 1, lseek(file, 0, SEEK_END) - 1) == 1 &&
           (last == '\n' || write(file, line_end, strlen(line_end)) == (ssize_t)strlen(line_end));
}

bool csv_append(Job *job, const Relation *relation, CsvStyle style, const char *path,
                GError **error)
{
    g_autofree char *added_path = job_new_path(job, ".csv");
    int64_t rows = 0;
    TRY(csv_write(job, relation, style, added_path, &rows, error));
    g_autoptr(GMappedFile) added = g_mapped_file_new(added_path, FALSE, error);
    TRY(added);

    g_auto(Descriptor) file = open(path, O_RDWR | O_APPEND | O_CLOEXEC);
    TRY((file >= 0 && (style.header ? start_afresh(file) : end_line(file, style))) ||
        fail_errno(error, "Cannot change the file's copy"));
    return descriptor_write(file, g_mapped_file_get_contents(added),
                            g_mapped_file_get_length(added), "the file", error);
}
