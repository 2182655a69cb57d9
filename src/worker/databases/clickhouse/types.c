#include "worker/databases/clickhouse/clickhouse.h"
#include "worker/databases/numbers.h"

static bool decode_fixed_string(Column *column, idx_t row, Cell cell)
{
    while (cell.length > 0 && cell.bytes[cell.length - 1] == '\0') {
        cell.length--;
    }
    return decode_text(column, row, cell);
}

static __int128 read_integer(Cell cell, bool is_signed)
{
    __int128 value = is_signed && (signed char)cell.bytes[cell.length - 1] < 0 ? -1 : 0;
    memcpy(&value, cell.bytes, cell.length);
    return value;
}

/* A computed one may have more digits than its type says. */
static bool decode_decimal(Column *column, idx_t row, Cell cell)
{
    __int128 digits = read_integer(cell, true);
    __int128 limit = power_of_ten(column->precision);
    column_store_decimal(column, row, digits);
    return digits < limit && digits > -limit;
}

/* Date is unsigned, and Date32 signed. */
static bool decode_days(Column *column, idx_t row, Cell cell)
{
    ((int32_t *)column->values)[row] = (int32_t)read_integer(cell, cell.length == 4);
    return true;
}

/* DateTime is unsigned, and DateTime64 signed. */
static bool decode_ticks(Column *column, idx_t row, Cell cell)
{
    __int128 time = read_integer(cell, cell.length == 8);
    if (column->scale <= MICROSECOND_DIGITS) {
        time *= power_of_ten(MICROSECOND_DIGITS - column->scale);
    } else {
        int64_t unit = (int64_t)power_of_ten(column->scale - MICROSECOND_DIGITS);
        int64_t rest = (int64_t)time % unit;
        column->cut_count += rest != 0;
        time = (int64_t)time / unit - (rest < 0);
    }
    ((int64_t *)column->values)[row] = (int64_t)time;
    return time == (int64_t)time;
}

static bool decode_uuid(Column *column, idx_t row, Cell cell)
{
    uint64_t halves[2];
    memcpy(halves, cell.bytes, sizeof halves);
    column_store_uuid(column, row, halves[0], halves[1]);
    return true;
}

#define DATES(first, last)                                                                         \
    {                                                                                              \
        "{value} BETWEEN DATE '" first "' AND DATE '" last "'", OUTSIDE(first, last)               \
    }
#define INSTANTS(first, last)                                                                      \
    {                                                                                              \
        "{value} BETWEEN TIMESTAMPTZ '" first " 00:00:00+00' AND TIMESTAMPTZ '" last               \
        " 23:59:59.999999+00'",                                                                    \
            OUTSIDE(first, last)                                                                   \
    }
#define OUTSIDE(first, last)                                                                       \
    "is outside the range of the table's column, " first " to " last ". Correct it, or write it "  \
    "as text"

static const struct {
    const char *name;
    const char *type;
    Layout layout;
    size_t width;
    Decoder decode;
    ValueRule rule;
} counterparts[] = {
    {"Bool", "BOOLEAN", LAYOUT_AS_IT_IS, 1, decode_truth},
    {"Int8", "TINYINT", LAYOUT_AS_IT_IS, 1, decode_as_it_is},
    {"Int16", "SMALLINT", LAYOUT_AS_IT_IS, 2, decode_as_it_is},
    {"Int32", "INTEGER", LAYOUT_AS_IT_IS, 4, decode_as_it_is},
    {"Int64", "BIGINT", LAYOUT_AS_IT_IS, 8, decode_as_it_is},
    {"UInt8", "UTINYINT", LAYOUT_AS_IT_IS, 1, decode_as_it_is},
    {"UInt16", "USMALLINT", LAYOUT_AS_IT_IS, 2, decode_as_it_is},
    {"UInt32", "UINTEGER", LAYOUT_AS_IT_IS, 4, decode_as_it_is},
    {"UInt64", "UBIGINT", LAYOUT_AS_IT_IS, 8, decode_as_it_is},
    {"Float32", "FLOAT", LAYOUT_AS_IT_IS, 4, decode_as_it_is},
    {"Float64", "DOUBLE", LAYOUT_AS_IT_IS, 8, decode_as_it_is},
    {"UUID", "UUID", LAYOUT_UUID, 16, decode_uuid},
    {"Date", "DATE", LAYOUT_DAYS, 2, decode_days, DATES("1970-01-01", "2149-06-06")},
    {"Date32", "DATE", LAYOUT_DAYS, 4, decode_days, DATES("1900-01-01", "2299-12-31")},
    {"DateTime", INSTANT_TYPE, LAYOUT_TICKS, 4, decode_ticks, INSTANTS("1970-01-01", "2105-12-31")},
    {"DateTime64", INSTANT_TYPE, LAYOUT_TICKS, 8, decode_ticks,
     INSTANTS("1900-01-01", "2299-12-31")},
};

static bool type_counterpart(Column *column, const char *name, int digits, bool is_old)
{
    size_t i = 0;
    while (!g_str_equal(counterparts[i].name, name)) {
        TRY(++i < G_N_ELEMENTS(counterparts));
    }
    TRY(digits >= 0 && digits <= 9);
    column_set_type(column, counterparts[i].type, counterparts[i].decode, NULL);
    column->native_type = (int)counterparts[i].layout;
    column->width = counterparts[i].width;
    column->rule = counterparts[i].rule;
    if (counterparts[i].layout == LAYOUT_TICKS) {
        column->scale = digits;
        column->rule = digits == 9 ? (ValueRule)INSTANTS("1900-01-01", "2262-04-10") : column->rule;
    } else if (counterparts[i].layout == LAYOUT_DAYS && is_old) {
        column->rule = (ValueRule)DATES("1970-01-01", "2105-12-31");
    }
    return true;
}

static void type_string(Column *column, int fixed_bytes)
{
    column_set_text(column);
    column->takes_bytes = true;
    if (fixed_bytes > 0) {
        column->decode = decode_fixed_string;
        column->native_type = LAYOUT_FIXED_STRING;
        column->width = (size_t)fixed_bytes;
    }
}

static void type_decimal(Column *column, int precision, int scale)
{
    if (column_set_decimal(column, precision, scale, decode_decimal)) {
        column->native_type = LAYOUT_DECIMAL;
        column->width = precision > 18 ? 16 : precision > 9 ? 8 : 4;
        column->misfit = NULL;
    } else {
        column->selected = g_strdup("toString({value})");
    }
}

/* A cast of their text would wrap around in silence. */
static void type_wide_integer(Column *column, const char *name)
{
    column->selected = g_strdup("toString({value})");
    g_autofree char *condition =
        g_strdup_printf("regexp_full_match({value}, '%s\\d{1,%d}')", name[0] == 'U' ? "" : "-?",
                        g_str_has_suffix(name, "128") ? 38 : 76);
    column->rule = (ValueRule){g_intern_string(condition),
                               "is no integer that the table's column is sure to hold"};
}

/* Whether a value of the last three can be NULL depends on more than their name. */
static void type_as_text(Column *column, const char *name)
{
    column_set_text(column);
    column->is_opaque = true;
    bool may_be_null = g_strv_contains(
        (const char *const[]){"Variant", "Dynamic", "SimpleAggregateFunction", NULL}, name);
    column->is_required &= !may_be_null;
    column->selected =
        g_strdup(may_be_null ? "toNullable(if(isNull({value}), NULL, toString({value})))"
                             : "toString({value})");
}

static bool take_wrapper(const char **type, const char *wrapper)
{
    TRY(g_str_has_prefix(*type, wrapper));
    *type += strlen(wrapper);
    return true;
}

/* A list as JSON is an array's text but for its quotes. A BLOB's text has ClickHouse's escapes. */
static const char quoted_list_text[] =
    "'[' || array_to_string(list_transform({value}, lambda element: coalesce('''' || "
    "CASE typeof(element) WHEN 'BLOB' THEN element::VARCHAR "
    "ELSE regexp_replace(element::VARCHAR, '[\\\\'']', '\\\\\\0', 'g') END || '''', 'NULL')), "
    "',') || ']'";

static void type_array(Column *column, const char *type, bool is_old)
{
    int depth = 0;
    while (take_wrapper(&type, "Array(")) {
        depth++;
    }
    Column *element = column_add_element(column);
    clickhouse_type_column(element, type, is_old);
    bool is_quoted = element->takes_bytes || element->native_type == LAYOUT_DAYS ||
                     element->native_type == LAYOUT_UUID;
    column->list_text = is_quoted && depth == 1 ? quoted_list_text : NULL;
}

void clickhouse_type_column(Column *column, const char *type, bool is_old)
{
    take_wrapper(&type, "LowCardinality(");
    column->is_required = !take_wrapper(&type, "Nullable(");
    g_autofree char *name = g_strndup(type, strcspn(type, "()"));
    char *rest = (char *)type + strlen(name);
    int first = *rest == '(' ? (int)g_ascii_strtoll(rest + 1, &rest, 10) : 0;
    int second = *rest == ',' ? (int)g_ascii_strtoll(rest + 1, NULL, 10) : 0;

    if (g_str_equal(name, "String") || g_str_equal(name, "FixedString")) {
        type_string(column, first);
    } else if (g_str_equal(name, "Decimal")) {
        type_decimal(column, first, second);
    } else if (g_regex_match_simple("^U?Int(128|256)$", name, 0, 0)) {
        type_wide_integer(column, name);
    } else if (!type_counterpart(column, name, first, is_old)) {
        type_as_text(column, name);
    }
    if (g_str_has_prefix(type, "Array(")) {
        type_array(column, type, is_old);
    }
}
