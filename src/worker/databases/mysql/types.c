#include "worker/databases/mysql/mysql.h"
#include "worker/databases/numbers.h"
#include "worker/databases/text_decoders.h"

enum {
    BINARY_CHARSET = 63,
    UNDECLARED_DECIMALS = 31, /* and above */
    BYTES_PER_CHARACTER = 4,
};

static MYSQL_TIME read_time(Cell cell)
{
    MYSQL_TIME time;
    memcpy(&time, cell.bytes, sizeof time);
    return time;
}

static int64_t microseconds_of(const MYSQL_TIME *time)
{
    return time->hour * G_TIME_SPAN_HOUR + time->minute * G_TIME_SPAN_MINUTE +
           time->second * G_TIME_SPAN_SECOND + (int64_t)time->second_part;
}

static bool decode_date(Column *column, idx_t row, Cell cell)
{
    MYSQL_TIME time = read_time(cell);
    return days_of_date((int)time.year, (int)time.month, (int)time.day,
                        (int32_t *)column->values + row);
}

/* The session's zone is UTC. */
static bool decode_timestamp(Column *column, idx_t row, Cell cell)
{
    MYSQL_TIME time = read_time(cell);
    int32_t days = 0;
    TRY(days_of_date((int)time.year, (int)time.month, (int)time.day, &days));
    ((int64_t *)column->values)[row] = days * G_TIME_SPAN_DAY + microseconds_of(&time);
    return true;
}

/* A TIME is a duration, from -838 to 838 hours. */
static bool decode_duration(Column *column, idx_t row, Cell cell)
{
    MYSQL_TIME time = read_time(cell);
    TRY(time.hour <= INT32_MAX); /* more would overflow */
    int64_t length = time.day * G_TIME_SPAN_DAY + microseconds_of(&time);
    ((duckdb_interval *)column->values)[row] =
        (duckdb_interval){.micros = time.neg ? -length : length};
    return true;
}

static bool decode_bits(Column *column, idx_t row, Cell cell)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < cell.length; i++) {
        bits = bits << 8 | (guchar)cell.bytes[i];
    }
    ((uint64_t *)column->values)[row] = bits;
    return cell.length <= sizeof bits;
}

#define ZERO_DATE "no date of the calendar, as 0000-00-00 is none"

static const struct {
    enum enum_field_types code;
    enum enum_field_types bound_as;
    const char *type;
    Decoder decode;
    size_t width;
    const char *misfit;
} counterparts[] = {
    {MYSQL_TYPE_TINY, MYSQL_TYPE_TINY, "TINYINT", decode_as_it_is, 1},
    {MYSQL_TYPE_SHORT, MYSQL_TYPE_SHORT, "SMALLINT", decode_as_it_is, 2},
    {MYSQL_TYPE_YEAR, MYSQL_TYPE_SHORT, "SMALLINT", decode_as_it_is, 2},
    {MYSQL_TYPE_INT24, MYSQL_TYPE_LONG, "INTEGER", decode_as_it_is, 4},
    {MYSQL_TYPE_LONG, MYSQL_TYPE_LONG, "INTEGER", decode_as_it_is, 4},
    {MYSQL_TYPE_LONGLONG, MYSQL_TYPE_LONGLONG, "BIGINT", decode_as_it_is, 8},
    {MYSQL_TYPE_FLOAT, MYSQL_TYPE_FLOAT, "FLOAT", decode_as_it_is, 4},
    {MYSQL_TYPE_DOUBLE, MYSQL_TYPE_DOUBLE, "DOUBLE", decode_as_it_is, 8},
    {MYSQL_TYPE_BIT, MYSQL_TYPE_BLOB, "UBIGINT", decode_bits},
    {MYSQL_TYPE_DATE, MYSQL_TYPE_DATE, "DATE", decode_date, 0, ZERO_DATE},
    {MYSQL_TYPE_DATETIME, MYSQL_TYPE_DATETIME, "TIMESTAMP", decode_timestamp, 0, ZERO_DATE},
    {MYSQL_TYPE_TIMESTAMP, MYSQL_TYPE_DATETIME, INSTANT_TYPE, decode_timestamp, 0, ZERO_DATE},
    {MYSQL_TYPE_TIME, MYSQL_TYPE_TIME, "INTERVAL", decode_duration},
};

/* Its length counts the point and the sign. */
static void type_decimal(Column *column, const MYSQL_FIELD *field)
{
    int signs = (field->decimals > 0) + ((field->flags & UNSIGNED_FLAG) == 0);
    column_set_decimal(column, (int)CLAMP((int64_t)field->length - signs, 1, INT_MAX),
                       (int)field->decimals, decode_decimal_text);
    column->misfit = NULL;
}

static void type_string(Column *column, const MYSQL_FIELD *field)
{
    bool is_binary = field->charsetnr == BINARY_CHARSET && field->type != MYSQL_TYPE_JSON &&
                     field->type != MYSQL_TYPE_NULL;
    if (!is_binary) {
        column_set_text(column);
    } else {
        column_set_type(column, "BLOB", decode_bytes, NULL);
    }
    if (is_binary && field->type == MYSQL_TYPE_STRING) {
        g_autofree char *condition = g_strdup_printf("octet_length({value}) = %lu", field->length);
        column->rule = (ValueRule){g_intern_string(condition),
                                   "is not as long as the table's BINARY column, and would be "
                                   "padded or cut. Make that a VARBINARY"};
    }
    bool has_members = (field->flags & (ENUM_FLAG | SET_FLAG)) != 0;
    if (has_members && !is_binary) {
        column->native_type = field->flags & SET_FLAG ? MYSQL_TYPE_SET : MYSQL_TYPE_ENUM;
    } else if (!is_binary && field->type == MYSQL_TYPE_STRING) {
        column->rule = (ValueRule){"NOT ends_with({value}, ' ')",
                                   "ends in a space that the table's CHAR column would drop. Trim "
                                   "it in the flow, or make that a VARCHAR"};
    }
    column->is_long =
        field->length > INDEXED_CHARACTERS * (is_binary ? 1 : BYTES_PER_CHARACTER) && !has_members;
}

static bool type_counterpart(Column *column, const MYSQL_FIELD *field, MYSQL_BIND *bind)
{
    size_t i = 0;
    while (counterparts[i].code != field->type) {
        TRY(++i < G_N_ELEMENTS(counterparts));
    }
    bool is_integer = INTERNAL_NUM_FIELD(field) && field->type != MYSQL_TYPE_FLOAT &&
                      field->type != MYSQL_TYPE_DOUBLE && counterparts[i].width > 0;
    bind->is_unsigned =
        (my_bool)(is_integer && (field->flags & UNSIGNED_FLAG) && field->type != MYSQL_TYPE_YEAR);
    bind->buffer_type = counterparts[i].bound_as;
    g_autofree char *type = g_strconcat(bind->is_unsigned ? "U" : "", counterparts[i].type, NULL);
    column_set_type(column, type, counterparts[i].decode, counterparts[i].misfit);
    column->width = counterparts[i].width;
    if (!is_integer && field->type != MYSQL_TYPE_DATE && field->type != MYSQL_TYPE_BIT &&
        field->decimals < UNDECLARED_DECIMALS) {
        column->scale = (int)field->decimals;
    }
    return true;
}

void mysql_type_column(Column *column, const MYSQL_FIELD *field, MYSQL_BIND *bind)
{
    column->native_type = (int)field->type;
    column->is_required = (field->flags & (NOT_NULL_FLAG | AUTO_INCREMENT_FLAG)) == NOT_NULL_FLAG;
    bind->buffer_type = MYSQL_TYPE_BLOB;
    if (field->type == MYSQL_TYPE_NEWDECIMAL) {
        type_decimal(column, field);
    } else if (!type_counterpart(column, field, bind)) {
        type_string(column, field);
    }
    if (field->type == MYSQL_TYPE_YEAR) {
        column->text = "printf('%04d', {value})"; /* the text 0 is the year 2000 */
        column->rule = (ValueRule){"{value} NOT BETWEEN 1 AND 99",
                                   "a YEAR would take for another. Give it four digits"};
    }
}
