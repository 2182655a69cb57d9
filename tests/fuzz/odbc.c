/* A line of "DIALECT CODE SIZE DIGITS UNSIGNED NAME", as a driver reports a column, then that
 * column's values, one a line. */
#include "worker/databases/odbc/odbc.h"
#include "support/decoding.h"

extern const Dialect postgresql_dialect, mariadb_dialect;

static const Dialect *const dialects[] = {&standard_dialect,   &oracle_dialect,
                                          &snowflake_dialect,  &sqlserver_dialect,
                                          &postgresql_dialect, &mariadb_dialect};

static Input report;
static bool is_unsigned;

STAND_IN(SQLRETURN, SQLDescribeCol)
(SQLHSTMT statement, SQLUSMALLINT number, SQLCHAR *name, SQLSMALLINT room, SQLSMALLINT *length,
 SQLSMALLINT *code, SQLULEN *size, SQLSMALLINT *digits, SQLSMALLINT *is_nullable)
{
    *code = (SQLSMALLINT)input_take_number(&report, ' ');
    *size = (SQLULEN)input_take_number(&report, ' ');
    *digits = (SQLSMALLINT)input_take_number(&report, ' ');
    is_unsigned = input_take_number(&report, ' ') != 0;
    return SQL_SUCCESS;
}

STAND_IN(SQLRETURN, SQLColAttribute)
(SQLHSTMT statement, SQLUSMALLINT number, SQLUSMALLINT attribute, SQLPOINTER text, SQLSMALLINT room,
 SQLSMALLINT *length, SQLLEN *value)
{
    if (attribute == SQL_DESC_TYPE_NAME) {
        g_autofree char *name = g_strndup(report.next, (size_t)(report.end - report.next));
        g_strlcpy(text, name, (size_t)room);
    } else if (attribute == SQL_DESC_UNSIGNED) {
        *value = is_unsigned;
    }
    return SQL_SUCCESS;
}

bool fuzz_one(const char *bytes, size_t length)
{
    Input input = {bytes, bytes + length};
    report = input_take_until(&input, '\n');
    size_t dialect = (size_t)input_take_number(&report, ' ') % G_N_ELEMENTS(dialects);
    Session session = {.dialect = dialects[dialect], .state = &(Odbc){0}};
    g_autoptr(GPtrArray) columns = columns_new();
    Buffer buffer = {0};
    odbc_add_column(&session, columns, &buffer);
    g_assert_cmpint(buffer.size, >=, 0);
    bool fits = true;
    while (!input_is_spent(&input)) {
        Input value = input_take_until(&input, '\n');
        fits &=
            decode_checked(columns->pdata[0], (Cell){value.next, (size_t)(value.end - value.next)});
    }
    return fits;
}
