#include "worker/databases/literal.h"
#include "worker/databases/trino/trino.h"

#define FLOAT_TEXT "replace(replace({value}::VARCHAR, 'inf', 'Infinity'), 'nan', 'NaN')"

/* Not every connector has TINYINT, SMALLINT or JSON. */
static const DialectType types[] = {
    {"BOOLEAN", "boolean", "BOOLEAN {value}"},
    {"TINYINT", "integer"},
    {"UTINYINT", "integer"},
    {"SMALLINT", "integer"},
    {"USMALLINT", "integer"},
    {"INTEGER", "integer"},
    {"UINTEGER", "bigint"},
    {"BIGINT", "bigint"},
    {"UBIGINT", "decimal(20,0)", "DECIMAL {value}"},
    {"HUGEINT", "decimal(38,0)", "DECIMAL {value}"},
    {"UHUGEINT", "decimal(38,0)", "DECIMAL {value}"},
    {"DECIMAL", "decimal({precision},{scale})", "DECIMAL {value}"},
    {"FLOAT", "real", "REAL {value}", FLOAT_TEXT},
    {"DOUBLE", "double", "DOUBLE {value}", FLOAT_TEXT},
    {"BLOB", "varbinary", "X{value}", "hex({value})"},
    {"UUID", "uuid", "UUID {value}"},
    {"DATE", "date", "DATE {value}"},
    {"TIME", "time(6)", "TIME {value}"},
    {"TIMESTAMP", "timestamp(6)", "TIMESTAMP {value}"},
    {INSTANT_TYPE, "timestamp(6) with time zone", "TIMESTAMP {value}", UTC_TEXT " || ' UTC'"},
    {NULL, "varchar"},
};

extern const Computing trino_computing;

const Dialect trino_dialect = {
    .name = "Trino",
    .quote = '"',
    .has_catalogs = true,

    .version_query = "SELECT 'Trino ' || version()",
    .tables_query = "SELECT table_schema, table_name, IF(table_type = 'VIEW', 'view', 'table') "
                    "FROM information_schema.tables WHERE table_schema <> 'information_schema' "
                    "ORDER BY 1, 2",
    .subquery = "SELECT * FROM ({query}\n) AS _q",
    .sort_key = "{column} {direction} NULLS LAST",
    .types = types,
    .computing = &trino_computing,

    .writing.first_row = "SELECT 1 FROM {table} LIMIT 1",
    .writing.create = "CREATE TABLE {into} ({definitions})",
    .writing.rename = "ALTER TABLE {from} RENAME TO {to}",
    .writing.leftovers = "SELECT table_name FROM {catalog}information_schema.tables WHERE "
                         "table_schema = lower({schema_text}) "
                         "AND starts_with(table_name, {prefix_text})",
    .writing.create_stage = "CREATE TABLE {stage} (LIKE {into})",
    .writing.upsert = STATEMENTS(MERGE_STATEMENT("AS ")),
    .writing.clone = "CREATE TABLE {work} (LIKE {table} INCLUDING PROPERTIES)",
    .writing.delete_probe = "DELETE FROM {table} WHERE rand() < 0",
    .writing.carry_other_keys = "INSERT INTO {work} SELECT * FROM {table} AS t "
                                "WHERE NOT EXISTS (SELECT 1 FROM {stage} AS s WHERE {match})",
    .writing.carry_other_slices = "INSERT INTO {work} SELECT * FROM {table} "
                                  "WHERE NOT coalesce({slice}, false)",
};
