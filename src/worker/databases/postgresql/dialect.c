#include "worker/databases/postgresql/postgresql.h"

/* DuckDB writes "0044-03-15 (BC) 12:00:00", and PostgreSQL wants the era last. */
#define WITH_ERA(text) "regexp_replace(" text ", ' \\(BC\\)(.*)', '\\1 BC')"

/* As COPY does, it gives an identity column the value that was sent. */
#define INSERT_FROM_STAGE                                                                          \
    "INSERT INTO {into} ({columns}) OVERRIDING SYSTEM VALUE SELECT {columns} FROM {stage}"

static const DialectType types[] = {
    {"BOOLEAN", "boolean", "CAST({value} AS boolean)"},
    {"TINYINT", "smallint"},
    {"UTINYINT", "smallint"},
    {"SMALLINT", "smallint"},
    {"USMALLINT", "integer"},
    {"INTEGER", "integer"},
    {"UINTEGER", "bigint"},
    {"BIGINT", "bigint"},
    {"UBIGINT", "numeric(20,0)"},
    {"HUGEINT", "numeric(39,0)"},
    {"UHUGEINT", "numeric(39,0)"},
    {"DECIMAL", "numeric({precision},{scale})"},
    {"FLOAT", "real", "CAST({value} AS real)"},
    {"DOUBLE", "double precision", "CAST({value} AS double precision)"},
    {"BLOB", "bytea", "CAST({value} AS bytea)", "'\\x' || hex({value})"},
    {"UUID", "uuid", "CAST({value} AS uuid)"},
    {"DATE", "date", "CAST({value} AS date)", WITH_ERA("{value}::VARCHAR")},
    {"TIME", "time", "CAST({value} AS time)"},
    {"TIME WITH TIME ZONE", "timetz", "CAST({value} AS timetz)"},
    {"TIMESTAMP", "timestamp", "CAST({value} AS timestamp)", WITH_ERA("{value}::VARCHAR")},
    {"TIMESTAMP WITH TIME ZONE", "timestamptz", "CAST({value} AS timestamptz)",
     WITH_ERA("CASE WHEN isinf({value}) THEN {value}::VARCHAR ELSE "
              "make_timestamp(epoch_us({value}))::VARCHAR || '+00' END")},
    {"INTERVAL", "interval", "CAST({value} AS interval)"},
    {"JSON", "json"},
    {"LIST", "json"},
    {NULL, "text"},
};

extern const Computing postgresql_computing;

const Dialect postgresql_dialect = {
    .name = "PostgreSQL",
    .quote = '"',
    .dollar_quotes = true,
    .nested_comments = true,
    .name_bytes = 63,

    /* These make a value's text the same on every server. */
    .setup = STATEMENTS("SET standard_conforming_strings = on; SET DateStyle = 'ISO';"
                        "SET IntervalStyle = 'postgres'; SET extra_float_digits = 3;"
                        "SET bytea_output = 'hex'; SET client_min_messages = 'error'"),
    .version_query = "SELECT 'PostgreSQL ' || current_setting('server_version')",
    .tables_query =
        "SELECT nspname, relname, CASE WHEN relkind IN ('v', 'm') THEN 'view' ELSE 'table' END "
        "FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace "
        "WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND nspname <> 'information_schema' "
        "AND nspname !~ '^pg_' AND has_schema_privilege(n.oid, 'USAGE') "
        "AND has_any_column_privilege(c.oid, 'SELECT, INSERT') ORDER BY 1, 2",
    .read_only = "SET TRANSACTION READ ONLY",
    .use_schema = "SELECT set_config('search_path', concat_ws(', ', quote_ident({schema_text}), "
                  "nullif(current_setting('search_path'), '')), false)",
    .subquery = "SELECT * FROM ({query}\n) AS _q",
    .sort_key = "{column} {direction} NULLS LAST",
    .types = types,
    .computing = &postgresql_computing,

    .writing.has_transactional_ddl = true,
    .writing.lock = "SELECT pg_advisory_xact_lock(hashtext('millrace'), hashtext({table_text}))",
    .writing.first_row = "SELECT 1 FROM {table} LIMIT 1",
    .writing.text_rule = {"NOT contains({value}, chr(0))",
                          "holds a NUL byte, as no text in PostgreSQL can. Remove it, or write "
                          "the column as a BLOB"},
    .writing.create = "CREATE TABLE {into} ({definitions})",
    .writing.temporary_prefix = "",
    .writing.create_stage = "CREATE TEMPORARY TABLE {stage} ON COMMIT DROP AS "
                            "SELECT {columns} FROM {into} WITH NO DATA",
    .writing.index_stage = "ANALYZE {stage} ({keys})",
    .writing.insert = INSERT_FROM_STAGE " WHERE {slice}",
    .writing.upsert = STATEMENTS(
        "UPDATE {into} AS t SET {assignments} FROM {stage} AS s WHERE {match}",
        INSERT_FROM_STAGE " AS s WHERE NOT EXISTS (SELECT FROM {into} AS t WHERE {match})"),
};
