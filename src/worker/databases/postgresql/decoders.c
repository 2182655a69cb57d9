/* PostgreSQL's binary forms, which are big-endian. */
#include "worker/databases/numbers.h"
#include "worker/databases/postgresql/postgresql.h"

#define OUT_OF_RANGE "after the year 294246"

static bool decode_2_bytes(Column *column, idx_t row, Cell cell)
{
    TRY(cell.length == 2);
    ((uint16_t *)column->values)[row] = read_uint16(cell.bytes);
    return true;
}

static bool decode_4_bytes(Column *column, idx_t row, Cell cell)
{
    TRY(cell.length == 4);
    ((uint32_t *)column->values)[row] = read_uint32(cell.bytes);
    return true;
}

static bool decode_8_bytes(Column *column, idx_t row, Cell cell)
{
    TRY(cell.length == 8);
    ((uint64_t *)column->values)[row] = read_uint64(cell.bytes);
    return true;
}

/* In both, infinity is the highest number. Minus infinity is the lowest, and in DuckDB one more. */
static bool decode_date(Column *column, idx_t row, Cell cell)
{
    TRY(cell.length == 4);
    int32_t days = (int32_t)read_uint32(cell.bytes);
    ((int32_t *)column->values)[row] = days == INT32_MIN                ? -INT32_MAX
                                       : days >= INT32_MAX - EPOCH_DAYS ? INT32_MAX
                                                                        : days + EPOCH_DAYS;
    return true;
}

static bool decode_timestamp(Column *column, idx_t row, Cell cell)
{
    TRY(cell.length == 8);
    int64_t time = (int64_t)read_uint64(cell.bytes);
    TRY(time < INT64_MAX - EPOCH_MICROSECONDS || time == INT64_MAX);
    ((int64_t *)column->values)[row] = time == INT64_MIN   ? -INT64_MAX
                                       : time == INT64_MAX ? INT64_MAX
                                                           : time + EPOCH_MICROSECONDS;
    return true;
}

static bool decode_time(Column *column, idx_t row, Cell cell)
{
    return decode_8_bytes(column, row, cell) && read_uint64(cell.bytes) <= G_TIME_SPAN_DAY;
}

/* The offset is in seconds west of Greenwich. */
static bool decode_timetz(Column *column, idx_t row, Cell cell)
{
    TRY(cell.length == 12 && read_uint64(cell.bytes) <= G_TIME_SPAN_DAY);
    ((duckdb_time_tz *)column->values)[row] = duckdb_create_time_tz(
        (int64_t)read_uint64(cell.bytes), (int32_t)-read_uint32(cell.bytes + 8));
    return true;
}

static bool decode_interval(Column *column, idx_t row, Cell cell)
{
    TRY(cell.length == 16);
    duckdb_interval interval = {
        .micros = (int64_t)read_uint64(cell.bytes),
        .days = (int32_t)read_uint32(cell.bytes + 8),
        .months = (int32_t)read_uint32(cell.bytes + 12),
    };
    TRY(interval.micros != INT64_MAX || interval.days != INT32_MAX || interval.months != INT32_MAX);
    TRY(interval.micros != INT64_MIN || interval.days != INT32_MIN || interval.months != INT32_MIN);
    ((duckdb_interval *)column->values)[row] = interval;
    return true;
}

static bool decode_uuid(Column *column, idx_t row, Cell cell)
{
    TRY(cell.length == 16);
    column_store_uuid(column, row, read_uint64(cell.bytes), read_uint64(cell.bytes + 8));
    return true;
}

bool postgresql_decode_money(Column *column, idx_t row, Cell cell)
{
    TRY(cell.length == 8);
    column_store_decimal(column, row, (int64_t)read_uint64(cell.bytes));
    return true;
}

/* The count of groups, the power of 10,000 of the first, the sign, the scale, then the groups.
 * Groups of zeros at the end are left out. NaN and the infinities are other signs. */
bool postgresql_decode_numeric(Column *column, idx_t row, Cell cell)
{
    static const uint16_t powers[] = {1, 10, 100, 1000, 10000};
    TRY(cell.length >= 8);
    size_t count = read_uint16(cell.bytes);
    int weight = (int16_t)read_uint16(cell.bytes + 2);
    uint16_t sign = read_uint16(cell.bytes + 4);
    TRY(cell.length == 8 + 2 * count && (sign == 0 || sign == NUMERIC_NEGATIVE));

    int digits_left = (weight + 1) * NUMERIC_GROUP_DIGITS + column->scale;
    TRY(digits_left < DECIMAL_MOST_DIGITS + NUMERIC_GROUP_DIGITS || count == 0);
    bool may_be_too_long = digits_left > column->precision;
    unsigned __int128 digits = 0;
    for (size_t i = 0; digits_left > 0; i++, digits_left -= NUMERIC_GROUP_DIGITS) {
        uint16_t group = i < count ? read_uint16(cell.bytes + 8 + 2 * i) : 0;
        TRY(group < NUMERIC_GROUP_BASE);
        int taken = MIN(digits_left, NUMERIC_GROUP_DIGITS);
        digits = digits * powers[taken] + group / powers[NUMERIC_GROUP_DIGITS - taken];
    }
    TRY(!may_be_too_long || digits < (unsigned __int128)power_of_ten(column->precision));
    column_store_decimal(column, row, (__int128)(sign == 0 ? digits : -digits));
    return true;
}

static const struct {
    int oid;
    const char *type;
    Decoder decode;
    const char *misfit;
} counterparts[] = {
    {OID_BOOL, "BOOLEAN", decode_truth},
    {OID_INT2, "SMALLINT", decode_2_bytes},
    {OID_INT4, "INTEGER", decode_4_bytes},
    {OID_INT8, "BIGINT", decode_8_bytes},
    {OID_OID, "UINTEGER", decode_4_bytes},
    {OID_FLOAT4, "FLOAT", decode_4_bytes},
    {OID_FLOAT8, "DOUBLE", decode_8_bytes},
    {OID_MONEY, "DECIMAL", postgresql_decode_money},
    {OID_BYTEA, "BLOB", decode_bytes},
    {OID_UUID, "UUID", decode_uuid},
    {OID_DATE, "DATE", decode_date},
    {OID_TIME, "TIME", decode_time},
    {OID_TIMETZ, "TIME WITH TIME ZONE", decode_timetz},
    {OID_TIMESTAMP, "TIMESTAMP", decode_timestamp, OUT_OF_RANGE},
    {OID_TIMESTAMPTZ, "TIMESTAMP WITH TIME ZONE", decode_timestamp, OUT_OF_RANGE},
    {OID_INTERVAL, "INTERVAL", decode_interval, "infinite"},

    /* The server has checked that these are UTF-8. */
    {OID_TEXT, "VARCHAR", decode_bytes},
    {OID_VARCHAR, "VARCHAR", decode_bytes},
    {OID_BPCHAR, "VARCHAR", decode_bytes},
    {OID_NAME, "VARCHAR", decode_bytes},
    {OID_JSON, "VARCHAR", decode_bytes},
};

bool postgresql_set_counterpart(Column *column)
{
    for (size_t i = 0; i < G_N_ELEMENTS(counterparts); i++) {
        if (counterparts[i].oid == column->native_type) {
            column_set_type(column, counterparts[i].type, counterparts[i].decode,
                            counterparts[i].misfit);
            return true;
        }
    }
    return false;
}
