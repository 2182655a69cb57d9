#include "worker/databases/numbers.h"

enum {
    MOST_EXPONENT = 1000000,
    INT64_DIGITS = 18,
};

static bool parse_exponent(const char *at, const char *end, int *exponent)
{
    g_autofree char *text = g_strndup(at + 1, (size_t)(end - at - 1));
    gint64 value = 0;
    TRY(g_ascii_toupper(*at) == 'E');
    TRY(g_ascii_string_to_signed(text, 10, -MOST_EXPONENT, MOST_EXPONENT, &value, NULL));
    *exponent = (int)value;
    return true;
}

__int128 power_of_ten(int exponent)
{
    static const int64_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    __int128 power = powers[exponent % 8];
    for (; exponent >= 8; exponent -= 8) {
        power *= powers[8];
    }
    return power;
}

static unsigned __int128 shift_left(unsigned __int128 digits, int places)
{
    return digits * (unsigned __int128)power_of_ten(CLAMP(places, 0, DECIMAL_MOST_DIGITS));
}

bool number_parse(Cell cell, Number *number)
{
    const char *at = cell.bytes;
    const char *end = at + cell.length;
    *number = (Number){.is_negative = at < end && *at == '-'};
    at += at < end && (*at == '-' || *at == '+');

    int written = 0;     /* all digits */
    int point = -1;      /* how many of those are before the point */
    int significant = 0; /* from the first that is not 0 to the last such */
    int zeros = 0;       /* after the last such */
    for (; at < end && (g_ascii_isdigit(*at) || (*at == '.' && point < 0)); at++) {
        if (*at == '.') {
            point = written;
            continue;
        }
        written++;
        zeros += significant > 0 || *at != '0';
        if (*at != '0') {
            number->digits = shift_left(number->digits, zeros) + (unsigned)(*at - '0');
            significant += zeros;
            zeros = 0;
        }
    }
    int exponent = 0;
    TRY(written > 0 && (at == end || parse_exponent(at, end, &exponent)));

    int places = (point < 0 ? 0 : written - point) - exponent;
    number->written_scale = MAX(places, 0);
    if (significant > 0) {
        number->scale = MAX(places - zeros, 0);
        number->whole_digits = MAX(significant + zeros - places, 0);
        number->digits = shift_left(number->digits, zeros - places);
    }
    return true;
}

/* Most cells are short, and have just the column's scale: -12.50 for a DECIMAL(12,2). */
static bool decode_usual_decimal(const Column *column, idx_t row, Cell cell)
{
    TRY(cell.length > (size_t)column->scale + 1 && cell.length <= INT64_DIGITS);
    bool is_negative = cell.bytes[0] == '-';
    size_t point = cell.length - (size_t)column->scale - 1;
    TRY(cell.bytes[point] == '.' && point > is_negative);
    TRY((int)point - is_negative <= column->precision - column->scale);
    int64_t digits = 0;
    for (size_t i = is_negative; i < cell.length; i++) {
        unsigned digit = (guchar)cell.bytes[i] - (unsigned)'0';
        TRY(digit <= 9 || i == point);
        digits = i == point ? digits : digits * 10 + digit;
    }
    column_store_decimal(column, row, is_negative ? -digits : digits);
    return true;
}

bool decode_decimal_text(Column *column, idx_t row, Cell cell)
{
    if (decode_usual_decimal(column, row, cell)) {
        return true;
    }
    Number number;
    TRY(number_parse(cell, &number));
    TRY(number.scale <= column->scale && number.whole_digits <= column->precision - column->scale);
    __int128 digits = (__int128)shift_left(number.digits, column->scale - number.scale);
    column_store_decimal(column, row, number.is_negative ? -digits : digits);
    return true;
}
