/* Adds rows to a CSV file that a person may have saved meanwhile. */
#pragma once

#include "worker/formats/csv_write.h"

/* The fields of the file's first line that is not blank, or an empty array. Refuses a file that is
 * not UTF-8. */
json_t *csv_first_line(Job *job, const char *path, bool *is_crlf, GError **error);

/* Adds the rows at the end of the file at `path`, on a line of their own. A `header` is for a
 * file of blank lines, and takes their place. */
bool csv_append(Job *job, const Relation *relation, CsvStyle style, const char *path,
                GError **error);
