/* A column's type, and what its modifier asks of a value that is written to it. */
#include "worker/databases/postgresql/postgresql.h"

/* A list for a type that is no text and no JSON is meant as an array. */
static const char array_text[] =
    "'{' || array_to_string(list_transform({value}, lambda element: coalesce('\"' || "
    "regexp_replace(element::VARCHAR, '[\\\\\"]', '\\\\\\0', 'g') || '\"', 'NULL')), ',') || '}'";

/* Less 4, the modifier has the precision in its upper half, and a signed scale in 11 bits. */
static bool type_numeric(Column *column, int modifier)
{
    TRY(modifier >= 4);
    int precision = (modifier - 4) >> 16;
    int scale = (((modifier - 4) & 0x7ff) ^ 0x400) - 0x400;
    return column_set_decimal(column, precision, scale, postgresql_decode_numeric);
}

/* The arrays whose elements the server might round or cut, and the types of those. */
static const int arrays[][2] = {
    {1014, OID_BPCHAR},    {1015, OID_VARCHAR}, {1021, OID_FLOAT4}, {1022, OID_FLOAT8},
    {1115, OID_TIMESTAMP}, {1182, OID_DATE},    {1183, OID_TIME},   {1185, OID_TIMESTAMPTZ},
    {1187, OID_INTERVAL},  {1231, OID_NUMERIC},
};

static void type_element(Column *column, int modifier)
{
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        if (arrays[i][0] == column->native_type) {
            column_add_element(column)->native_type = arrays[i][1];
            postgresql_type_column(column->element, modifier);
            column->element->is_opaque = false;
        }
    }
}

/* The upper half of the modifier has a bit for each field, and what is below the last is cut. */
static ValueRule interval_rule(int modifier)
{
#define NO_TIME "hour({value}) = 0 AND minute({value}) = 0 AND microsecond({value}) = 0"
    static const struct {
        int bit;
        const char *condition;
    } fields[] = {
        {12, NULL},
        {11, "microsecond({value}) = 0"},
        {10, "minute({value}) = 0 AND microsecond({value}) = 0"},
        {3, NO_TIME},
        {1, "day({value}) = 0 AND " NO_TIME},
        {2, "month({value}) = 0 AND day({value}) = 0 AND " NO_TIME},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if ((unsigned)modifier >> (16 + fields[i].bit) & 1) {
            return (ValueRule){fields[i].condition, "has a smaller unit than the table's column "
                                                    "keeps. Make that a plain interval"};
        }
    }
    return (ValueRule){0};
}

bool postgresql_type_column(Column *column, int modifier)
{
    int oid = column->native_type;
    column->is_opaque = oid == OID_MONEY || oid == OID_OID || oid == OID_BPCHAR || oid == OID_JSON;
    if (oid == OID_NUMERIC) {
        return type_numeric(column, modifier);
    }
    if (oid == OID_TIME || oid == OID_TIMETZ || oid == OID_TIMESTAMP || oid == OID_TIMESTAMPTZ) {
        column->scale = modifier;
    }
    if (oid == OID_INTERVAL && (modifier & 0xffff) != 0xffff) {
        column->scale = modifier & 0xffff;
    }
    if (oid == OID_INTERVAL) {
        column->rule = interval_rule(modifier);
    }
    if (oid == OID_CHAR || oid == OID_NAME) {
        column->rule =
            (ValueRule){oid == OID_CHAR ? "strlen({value}) <= 1" : "strlen({value}) <= 63",
                        "has more bytes than the table's column keeps. Make that a text"};
    }
    if (oid == OID_VARCHAR || oid == OID_BPCHAR) {
        column->length = MAX(modifier, 4) - 4;
    }
    if (postgresql_set_counterpart(column)) {
        return true;
    }
    column_set_type(column, "VARCHAR", decode_bytes, NULL);
    column->is_opaque = true;
    column->list_text = oid != OID_JSONB ? array_text : NULL;
    type_element(column, modifier);
    return false;
}
