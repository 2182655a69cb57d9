#include "worker/databases/literal.h"
#include "worker/databases/odbc/odbc.h"

static const DialectType types[] = {
    {"BOOLEAN", "BOOLEAN", "CAST({value} AS BOOLEAN)"},
    {"HUGEINT", "NUMBER(38,0)"},
    {"UHUGEINT", "NUMBER(38,0)"},
    {"DECIMAL", "NUMBER({precision},{scale})"},
    {"FLOAT", "DOUBLE", "CAST({value} AS DOUBLE)", "{value}::DOUBLE::VARCHAR"},
    {"DOUBLE", "DOUBLE", "CAST({value} AS DOUBLE)"},
    {"BLOB", "BINARY", "TO_BINARY({value}, 'HEX')", "hex({value})"},
    {"DATE", "DATE", "CAST({value} AS DATE)"},
    {"TIME", "TIME(6)", "CAST({value} AS TIME)"},
    {"TIMESTAMP", "TIMESTAMP_NTZ(6)", "CAST({value} AS TIMESTAMP_NTZ)"},
    {INSTANT_TYPE, "TIMESTAMP_TZ(6)", "CAST({value} AS TIMESTAMP_TZ)", UTC_TEXT " || ' +00:00'"},
    {NULL, "VARCHAR"},
};

extern const Computing snowflake_computing;

const Dialect snowflake_dialect = {
    .name = "Snowflake",
    .quote = '"',
    .backslash_escapes = true,
    .dollar_quotes = true,
    .folds_upward = true,
    .has_catalogs = true,

    .setup = STATEMENTS("ALTER SESSION SET TIMEZONE = 'UTC'",
                        "ALTER SESSION SET ABORT_DETACHED_QUERY = TRUE",
                        /* Else the driver has one name for the three kinds of timestamp. */
                        "ALTER SESSION SET ODBC_USE_CUSTOM_SQL_DATA_TYPES = TRUE"),
    .version_query = "SELECT 'Snowflake ' || CURRENT_VERSION()",
    .tables_query =
        "SELECT table_schema, table_name, IFF(table_type LIKE '%VIEW', 'view', 'table') "
        "FROM information_schema.tables WHERE table_schema <> 'INFORMATION_SCHEMA' "
        "ORDER BY 1, 2",
    .use_schema = "USE SCHEMA {schema}",
    .subquery = "SELECT * FROM ({query}\n) AS _q",
    .sort_key = "{column} {direction} NULLS LAST",
    .types = types,
    .computing = &snowflake_computing,

    .writing.first_row = "SELECT 'x' FROM {table} LIMIT 1",
    .writing.zoned = "SELECT column_name FROM {catalog}information_schema.columns "
                     "WHERE table_schema = COALESCE({schema_text}, CURRENT_SCHEMA()) "
                     "AND table_name = {into_text} "
                     "AND data_type IN ('TIMESTAMP_LTZ', 'TIMESTAMP_TZ')",
    .writing.create = "CREATE TABLE {into} ({definitions})",
    .writing.rename = "ALTER TABLE {from} RENAME TO {to}",
    .writing.swap = STATEMENTS("ALTER TABLE {work} SWAP WITH {table}", "DROP TABLE {work}"),
    .writing.leftovers = "SELECT table_name FROM {catalog}information_schema.tables "
                         "WHERE table_schema = COALESCE({schema_text}, CURRENT_SCHEMA()) "
                         "AND STARTSWITH(table_name, {prefix_text})",
    .writing.create_stage = "CREATE TEMPORARY TABLE {stage} AS "
                            "SELECT {columns} FROM {into} WHERE 1 = 0",
    .writing.upsert = STATEMENTS(MERGE_STATEMENT("AS ")),
};
