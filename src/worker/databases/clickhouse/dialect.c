#include "worker/databases/clickhouse/clickhouse.h"
#include "worker/databases/literal.h"

#define COMMON_TYPES                                                                               \
    {"TINYINT", "Nullable(Int8)"}, {"UTINYINT", "Nullable(UInt8)"},                                \
        {"SMALLINT", "Nullable(Int16)"}, {"USMALLINT", "Nullable(UInt16)"},                        \
        {"INTEGER", "Nullable(Int32)"}, {"UINTEGER", "Nullable(UInt32)"},                          \
        {"BIGINT", "Nullable(Int64)"}, {"UBIGINT", "Nullable(UInt64)"},                            \
        {"HUGEINT", "Nullable(Decimal(38, 0))"}, {"UHUGEINT", "Nullable(Decimal(38, 0))"},         \
        {"DECIMAL", "Nullable(Decimal({precision}, {scale}))", "toDecimal128({value}, {scale})"},  \
        {"FLOAT", "Nullable(Float32)", "toFloat32({value})"},                                      \
        {"DOUBLE", "Nullable(Float64)", "toFloat64({value})"},                                     \
        {"BLOB", "Nullable(String)", "unhex({value})", "hex({value})"},                            \
        {"UUID", "Nullable(UUID)", "toUUID({value})"},                                             \
    {                                                                                              \
        NULL, "Nullable(String)"                                                                   \
    }

/* Every time is an instant here. In the run's zone, one that had no zone reads as it did. */
static const DialectType types[] = {
    {"BOOLEAN", "Nullable(Bool)", "toBool({value})"},
    {"DATE", "Nullable(Date32)", "toDate32({value})"},
    {"TIMESTAMP", "Nullable(DateTime64(6, {zone}))"},
    {INSTANT_TYPE, "Nullable(DateTime64(6, 'UTC'))", "toDateTime64({value}, 6, 'UTC')", UTC_TEXT},
    COMMON_TYPES,
};

static const DialectType old_types[] = {
    {"BOOLEAN", "Nullable(UInt8)", "({value} = 'true')"},
    {"DATE", "Nullable(Date)", "toDate({value})"},
    {"TIMESTAMP", "Nullable(DateTime({zone}))"},
    {INSTANT_TYPE, "Nullable(DateTime('UTC'))", "toDateTime({value}, 'UTC')", UTC_TEXT},
    COMMON_TYPES,
};

#define TABLES_OF_SCHEMA "system.tables WHERE database = ifNull({schema_text}, currentDatabase())"

static const char tables_query[] =
    "SELECT * FROM (SELECT database, name, if(engine LIKE '%View', 'view', 'table') AS kind "
    "FROM system.tables WHERE lower(database) NOT IN ('system', 'information_schema') "
    "ORDER BY database, name)";

/* The clone of another would share its rows, or stay on one server of several. */
static const char uncloneable[] =
    "SELECT concat('the engine ', engine) FROM " TABLES_OF_SCHEMA " AND name = {table_text} "
    "AND (engine LIKE 'Replicated%' OR NOT match(engine, '(MergeTree|Log|^Memory)$'))";

static const char *const swap[] = {
    "EXCHANGE TABLES {work} AND {table}",
    "DROP TABLE {work}",
    NULL,
};

static const char *const old_swap[] = {
    "RENAME TABLE {table} TO {old}, {work} TO {table}",
    "DROP TABLE {old}",
    NULL,
};

extern const Computing clickhouse_computing;

#define DIALECT(its_types, its_swap, its_computing)                                                \
    {                                                                                              \
        .name = "ClickHouse", .quote = '`', .backslash_escapes = true, .name_escapes = true,       \
        .version_query = "SELECT concat('ClickHouse ', version()) AS version",                     \
        .tables_query = tables_query, .subquery = "SELECT * FROM ({query}\n) AS _q",               \
        .sort_key = "{column} {direction} NULLS LAST", .types = (its_types),                       \
        .computing = (its_computing), .writing.first_row = "SELECT 1 AS one FROM {table} LIMIT 1", \
        .writing.create = "CREATE TABLE {into} ({definitions}) ENGINE = MergeTree "                \
                          "ORDER BY tuple()",                                                      \
        .writing.rename = "RENAME TABLE {from} TO {to}", .writing.swap = (its_swap),               \
        .writing.leftovers =                                                                       \
            "SELECT name FROM " TABLES_OF_SCHEMA " AND position(name, {prefix_text}) = 1",         \
        .writing.create_stage = "CREATE TABLE {stage} ENGINE = Log AS "                            \
                                "SELECT {selected} FROM {into} LIMIT 0",                           \
        .writing.clone = "CREATE TABLE {work} AS {table}", .writing.uncloneable = uncloneable,     \
        .writing.carry_other_keys =                                                                \
            "INSERT INTO {work} SELECT * FROM {table} "                                            \
            "WHERE NOT ifNull(({keys}) IN (SELECT {keys} FROM {work}), 0)",                        \
        .writing.carry_other_slices = "INSERT INTO {work} SELECT * FROM {table} "                  \
                                      "WHERE NOT ifNull({slice}, 0)",                              \
    }

const Dialect clickhouse_dialect = DIALECT(types, swap, &clickhouse_computing);
const Dialect old_clickhouse_dialect = DIALECT(old_types, old_swap, NULL);
