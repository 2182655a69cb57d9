#include "worker/formats/spelling.h"

#include "common/date_format.h"
#include "common/error.h"
#include "worker/formats/xlsx_numbers.h"

static bool read_date_format(Spelling *spelling, const char *format, GError **error)
{
    spelling->date_format = date_format_parse(format, error);
    TRY(spelling->date_format);
    bool has_year = false;
    for (guint i = 0; i < spelling->date_format->len && !has_year; i++) {
        DateToken token = g_array_index(spelling->date_format, DatePiece, i).token;
        has_year = token == DATE_YEAR || token == DATE_SHORT_YEAR;
        if (spelling->date_order != READ_TEXT) {
            continue;
        }
        if (token == DATE_PADDED_DAY || token == DATE_DAY) {
            spelling->date_order = READ_DAY_FIRST;
        } else if (token == DATE_PADDED_MONTH || token == DATE_MONTH) {
            spelling->date_order = READ_MONTH_FIRST;
        }
    }
    return has_year || fail_field(error, ERROR_INVALID, "date_format",
                                  "The date format \"%s\" has no year. Add yyyy or yy.", format);
}

Spelling *spelling_new(const json_t *options, GError **error)
{
    g_autoptr(Spelling) spelling = g_new0(Spelling, 1);
    spelling->decimal = *json_text_or(options, "decimal", "");
    spelling->date_order = READ_TEXT;
    if (json_array_size(json_member(options, "null_values")) > 0) {
        spelling->null_values = json_texts(json_member(options, "null_values"), NULL);
    }
    const char *format = json_text(options, "date_format");
    TRY(format == NULL || read_date_format(spelling, format, error));
    return g_steal_pointer(&spelling);
}

void spelling_free(Spelling *spelling)
{
    g_clear_pointer(&spelling->date_format, g_array_unref);
    g_free(spelling->null_values);
    g_free(spelling);
}

bool spelling_is_null(const Spelling *spelling, const Cell *cell)
{
    for (const char **each = spelling->null_values; each != NULL && *each != NULL; each++) {
        Span text = span_trim(cell->text);
        if (span_take(&text, *each) && text.start == text.end) {
            return true;
        }
    }
    return false;
}

bool spelling_read_number(const Spelling *spelling, const Cell *cell, Reading reading,
                          Number *number)
{
    if (cell->kind == CELL_NUMBER) {
        bool is_number = number_read(cell->text, '.', number);
        number->is_code = false;
        number->is_like_article = false;
        number->is_doubtful = false;
        number->mark = '\0';
        return is_number;
    }
    char guess = reading == READ_DECIMAL_POINT ? '.' : ',';
    TRY(cell_is_spelled(cell));
    TRY(number_read(cell->text, spelling->decimal != '\0' ? spelling->decimal : guess, number));
    number->is_doubtful |= cell->kind == CELL_QUOTED;
    return true;
}

bool spelling_read_date(const Spelling *spelling, const Cell *cell, Reading reading, Moment *moment)
{
    if (cell->kind == CELL_STRING) {
        return moment_read_date(cell->text, true, moment) && moment->is_plain;
    }
    if (spelling->date_format != NULL &&
        moment_read_format(cell->text, spelling->date_format, moment)) {
        return true;
    }
    reading = spelling->date_order != READ_TEXT ? spelling->date_order : reading;
    return moment_read_date(cell->text, reading == READ_DAY_FIRST, moment);
}

bool spelling_is_boolean(const Cell *cell)
{
    bool may_be = span_length(cell->text) > 0 && g_ascii_isalpha(*cell->text.start);
    return may_be && (cell->kind == CELL_TEXT || cell->kind == CELL_LABEL) &&
           (span_is(cell->text, "true") || span_is(cell->text, "false"));
}

static bool print_value(const Spelling *spelling, const Cell *cell, Reading reading,
                        GString *buffer)
{
    Number number;
    Moment moment;
    if (reading == READ_DECIMAL_POINT || reading == READ_DECIMAL_COMMA) {
        TRY(spelling_read_number(spelling, cell, reading, &number) && !number.is_plain);
        number_print(&number, g_string_truncate(buffer, 0));
        return true;
    }
    if (reading == READ_SERIAL_DAY) {
        TRY(spelling_read_number(spelling, cell, READ_DECIMAL_POINT, &number) ||
            spelling_read_number(spelling, cell, READ_DECIMAL_COMMA, &number));
        number_print(&number, g_string_truncate(buffer, 0));
        number_style_apply((NumberStyle){.has_date = true}, false, buffer, 0);
        return true;
    }
    TRY(reading != READ_BOOLEAN);
    TRY(reading == READ_TIME ? moment_read_time(cell->text, &moment)
                             : spelling_read_date(spelling, cell, reading, &moment));
    TRY(!moment.is_plain && !moment.has_short_year);
    moment_print(&moment, g_string_truncate(buffer, 0));
    return true;
}

bool spelling_translate(const Spelling *spelling, const Cell *cell, Reading reading,
                        GString *buffer, Span *value)
{
    *value = cell->text;
    if (reading == READ_TEXT || cell->kind == CELL_STRING) {
        return true;
    }
    Cell trimmed = {span_trim(cell->text), cell->kind};
    *value = print_value(spelling, &trimmed, reading, buffer)
                 ? (Span){buffer->str, buffer->str + buffer->len}
                 : trimmed.text;
    return span_length(trimmed.text) > 0;
}
