#include "worker/databases/numbers.h"
#include "worker/databases/odbc/odbc.h"
#include "worker/databases/text_decoders.h"

enum {
    SQL_SERVER_TIME = -154,
    LONGEST_BOUND = 4000, /* characters */
    SCALAR_BYTES = 200,   /* of the text of any number or time */
    BYTES_PER_CHARACTER = 4,
};

/* What a driver reports of a column. */
typedef struct {
    SQLSMALLINT code;
    SQLULEN size;
    SQLSMALLINT digits;
    char name[128]; /* of its type in the database */
    SQLLEN is_unsigned;
} Report;

static const struct {
    SQLSMALLINT code;
    const char *type;
} counterparts[] = {
    {SQL_TINYINT, "TINYINT"},  {SQL_SMALLINT, "SMALLINT"},
    {SQL_INTEGER, "INTEGER"},  {SQL_BIGINT, "BIGINT"},
    {SQL_GUID, "UUID"},        {SQL_TYPE_DATE, "DATE"},
    {SQL_TYPE_TIME, "TIME"},   {SQL_TYPE_TIMESTAMP, "TIMESTAMP"},
    {SQL_SERVER_TIME, "TIME"},
};

/* ODBC has no code for these, and each driver reports them as whatever comes closest. */
static const struct {
    const char *dialect;
    const char *pattern; /* of the type's name */
    const char *type;    /* NULL for a number whose values decide */
    ValueRule rule;
} exceptions[] = {
    {"PostgreSQL", "^timestamptz", INSTANT_TYPE},
    {"PostgreSQL", "^(timetz|interval|money)", "VARCHAR"},
    {"MariaDB", "^timestamp", INSTANT_TYPE},
    {"Oracle", "^timestamp.* time zone", INSTANT_TYPE},
    {"Oracle", "^(float|double precision|real)", NULL},
    {"Snowflake", "^timestamp_?l?tz", INSTANT_TYPE},
    {"Snowflake", "^timestamp_?ntz", "TIMESTAMP"},
    {"SQL Server", "^datetimeoffset", INSTANT_TYPE},
    {"SQL Server",
     "^datetime$",
     "TIMESTAMP",
     {"millisecond({value}) % 10 IN (0, 3, 7)",
      "a datetime would round to a 300th of a second. Make the column a datetime2"}},
    {"SQL Server",
     "^smalldatetime",
     "TIMESTAMP",
     {"second({value}) = 0", "a smalldatetime would round to the minute. Round it in the flow"}},
};

static bool type_exception(Column *column, const Report *report, const Dialect *dialect)
{
    for (size_t i = 0; i < G_N_ELEMENTS(exceptions); i++) {
        if (g_str_equal(exceptions[i].dialect, dialect->name) &&
            g_regex_match_simple(exceptions[i].pattern, report->name, G_REGEX_CASELESS, 0)) {
            if (exceptions[i].type != NULL) {
                column_set_from_text(column, exceptions[i].type);
            }
            column->rule = exceptions[i].rule;
            return true;
        }
    }
    return false;
}

/* For a number with no declared scale, drivers make one up. */
static bool is_undeclared(const Report *report, const Dialect *dialect)
{
    bool is_float = report->code == SQL_FLOAT || report->code == SQL_DOUBLE;
    bool is_exact = report->code == SQL_NUMERIC || report->code == SQL_DECIMAL;
    if (is_exact && report->size == 0) {
        return true;
    }
    if (dialect == &oracle_dialect) {
        return is_float ? g_ascii_strncasecmp(report->name, "BINARY_", strlen("BINARY_")) != 0
                        : is_exact && report->size == DECIMAL_MOST_DIGITS && report->digits == 0;
    }
    return is_exact && g_str_equal(dialect->name, "PostgreSQL") && report->size == 28 &&
           report->digits == 6;
}

static void type_by_code(Column *column, const Report *report)
{
    for (size_t i = 0; i < G_N_ELEMENTS(counterparts); i++) {
        if (counterparts[i].code == report->code) {
            bool has_sign = !report->is_unsigned || strstr(counterparts[i].type, "INT") == NULL;
            g_autofree char *type = g_strconcat(has_sign ? "" : "U", counterparts[i].type, NULL);
            column_set_from_text(column, type);
            return;
        }
    }
    switch (report->code) {
    case SQL_BIT:
        column_set_type(column, "BOOLEAN", decode_truth, NULL);
        column->width = 1;
        break;
    case SQL_REAL:
    case SQL_FLOAT:
    case SQL_DOUBLE:
        column->width = report->code == SQL_REAL ? sizeof(float) : sizeof(double);
        column_set_type(column, report->code == SQL_REAL ? "FLOAT" : "DOUBLE", decode_as_it_is,
                        NULL);
        break;
    case SQL_NUMERIC:
    case SQL_DECIMAL:
        column_set_decimal(column, (int)report->size, report->digits, decode_decimal_text);
        break;
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY:
        column_set_type(column, "BLOB", decode_bytes, NULL);
        break;
    default:
        column_set_text(column);
    }
}

SQLSMALLINT odbc_c_type(const Column *column)
{
    return (SQLSMALLINT)(g_strcmp0(column->type, "BOOLEAN") == 0  ? SQL_C_BIT
                         : g_strcmp0(column->type, "FLOAT") == 0  ? SQL_C_FLOAT
                         : g_strcmp0(column->type, "DOUBLE") == 0 ? SQL_C_DOUBLE
                         : g_strcmp0(column->type, "BLOB") == 0   ? SQL_C_BINARY
                                                                  : SQL_C_CHAR);
}

/* The bytes that any value of the column fits in, or 0 if that cannot be told. */
static SQLLEN bound_size(const Column *column, const Report *report)
{
    switch (report->code) {
    case SQL_CHAR:
    case SQL_VARCHAR:
    case SQL_WCHAR:
    case SQL_WVARCHAR:
    case SQL_BINARY:
    case SQL_VARBINARY:
        return report->size > 0 && report->size <= LONGEST_BOUND
                   ? (SQLLEN)MAX(report->size * BYTES_PER_CHARACTER + 1, SCALAR_BYTES)
                   : 0;
    default:
        if (column->type == NULL || g_str_equal(column->type, "VARCHAR") ||
            g_str_equal(column->type, "BLOB")) {
            return 0;
        }
        return odbc_c_type(column) == SQL_C_CHAR ? SCALAR_BYTES : (SQLLEN)column->width;
    }
}

/* What the database would change in a value, with no error. */
static void add_limits(Column *column, const Report *report, const Dialect *dialect)
{
    if (dialect == &oracle_dialect && odbc_c_type(column) == SQL_C_BINARY) {
        column->rule = (ValueRule){"octet_length({value}) > 0", dialect->writing.text_rule.breach};
    }
    /* A NUMBER(38) or an INTEGER is measured, but it rounds. */
    if (dialect == &oracle_dialect && column->type == NULL && report->size == DECIMAL_MOST_DIGITS &&
        (report->code == SQL_NUMERIC || report->code == SQL_DECIMAL)) {
        column->scale = report->digits;
    }
    /* Spaces that do not fit are cut. */
    if (dialect == &sqlserver_dialect &&
        (report->code == SQL_VARCHAR || report->code == SQL_WVARCHAR)) {
        column->length = (int)MIN(report->size, INT_MAX);
    }
}

void odbc_add_column(Session *session, GPtrArray *columns, Buffer *buffer)
{
    SQLHSTMT statement = ((Odbc *)session->state)->statement;
    SQLUSMALLINT number = (SQLUSMALLINT)(columns->len + 1);
    SQLCHAR name[1024] = "";
    SQLSMALLINT ignored = 0;
    Report report = {0};
    SQLDescribeCol(statement, number, name, sizeof name, &ignored, &report.code, &report.size,
                   &report.digits, &ignored);
    SQLColAttribute(statement, number, SQL_DESC_TYPE_NAME, report.name, sizeof report.name,
                    &ignored, NULL);
    SQLColAttribute(statement, number, SQL_DESC_UNSIGNED, NULL, 0, NULL, &report.is_unsigned);

    Column *column = columns_add(columns, (const char *)name);
    column->native_type = report.code;
    if (!type_exception(column, &report, session->dialect) &&
        !is_undeclared(&report, session->dialect)) {
        type_by_code(column, &report);
    }
    if (column->type != NULL && g_str_has_prefix(column->type, "TIME")) {
        column->scale = report.digits;
    }
    add_limits(column, &report, session->dialect);
    buffer->c_type = odbc_c_type(column);
    buffer->size = bound_size(column, &report);
    bool is_string = g_strcmp0(column->type, "VARCHAR") == 0 || buffer->c_type == SQL_C_BINARY;
    column->is_long = is_string && report.size > INDEXED_CHARACTERS;
}
