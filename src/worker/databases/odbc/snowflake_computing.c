/* How Snowflake computes a flow. All its integers have 38 digits, and its regular expressions are
 * POSIX's. */
#include "worker/sql/computing.h"

#define TYPED(value) "CAST(" value " AS {type})"
#define QUOTIENT TYPED("({1} - MOD({1}, NULLIF({2}, 0))) / NULLIF({2}, 0)")

static const Spelling spellings[] = {
    {"source", "t", "COLLATE({1}, '')"},
    {"source", "[sz]", TYPED("{1}")},
    {"CAST", "[hn]>t", "TO_VARCHAR(CAST({1} AS NUMBER(38,{scale1})))"},
    {"CAST", "d>t", "TO_VARCHAR({1}, 'YYYY-MM-DD')"},
    {"CAST", "s>t", "TO_VARCHAR({1}, 'YYYY-MM-DD HH24:MI:SS.FF6')"},
    {"shortest_digits", "f", TYPED("{1}")},
    {"error", "t", "IFF(TO_BOOLEAN({1}), " TYPED("NULL") ", NULL)"},
    {"random", "", "UNIFORM(CAST(0 AS DOUBLE), CAST(1 AS DOUBLE), RANDOM())"},
    {"isnan", "f", "({1} = CAST('NaN' AS DOUBLE))"},

    /* It rounds a product to 12 digits after the point, or to as many as a factor has. */
    {"*", "nn", TYPED("CAST({1} AS NUMBER(38,{scale})) * {2}")},
    {"/", "ff", "IFF({2} = 0, {1} * CAST('inf' AS DOUBLE), {1} / NULLIF({2}, 0))"},
    {"//", "[ih]{2}", QUOTIENT},
    {"log10", "f", "LOG(10, {1})"},

    {"strpos", "tt", "POSITION({2}, {1})"},
    {"matches", "tt", "(REGEXP_INSTR({1}, {2}) > 0)"},
    {"group_or_null", "tti", "REGEXP_SUBSTR({1}, {2}, 1, 1, 'e', {3})"},
    {"replace_matches", "ttt", "REGEXP_REPLACE({1}, {2}, {3})"},
    {"replace_first_match", "ttt", "REGEXP_REPLACE({1}, {2}, {3}, 1, 1)"},
    {"part_or_null", "tti", "CAST(GET(SPLIT({1}, {2}), {3} - 1) AS VARCHAR)"},
    {"parts", "", ", LATERAL SPLIT_TO_TABLE({text}, {separator}) AS {alias}"},
    {"part", "", "{alias}.VALUE"},
    {"part's place", "", "{alias}.INDEX"},

    /* Its own weeks follow the account's settings. */
    {"week", "[ds]", "WEEKISO({1})"},
    {"isodow", "[ds]", "DAYOFWEEKISO({1})"},
    {"dayofyear", "[ds]", "DAYOFYEAR({1})"},
    {"start of week", "s", "DATEADD(day, 1 - DAYOFWEEKISO({1}), DATE_TRUNC('day', {1}))"},
    {"+", "di", "DATEADD(day, {2}, {1})"},
    {"-", "dd", "DATEDIFF(day, {2}, {1})"},
    {"add_months", "si", "DATEADD(month, {2}, {1})"},
    {"add_days", "si", "DATEADD(day, {2}, {1})"},
    {"add_milliseconds", "[sz]i", "DATEADD(millisecond, {2}, {1})"},
    {"local_time", "z", TYPED("CONVERT_TIMEZONE({zone}, {1})")},
    {"instant_of_midnight", "s",
     "TO_TIMESTAMP_TZ(TO_VARCHAR(CONVERT_TIMEZONE({zone}, 'UTC', {1}), "
     "'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00')"},

    {"bool_and", "b", "BOOLAND_AGG({1}){over}"},
    {"bool_or", "b", "BOOLOR_AGG({1}){over}"},
    {"lower_middle", "[ihnf]", "PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY {1})"},
    {"upper_middle", "[ihnf]", "(-PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY -{1}))"},
    {"last_value", ".", NULL}, /* its frame is the whole partition, unless one is written */
    {"any order", "", "ORDER BY NULL"},
    {NULL},
};

const Computing snowflake_computing = {
    .kinds = "bihnftdcszy",
    .spellings = spellings,
    .has_decimal_literals = true,
    .years = "\\d{4}-\\d\\d-\\d\\d( \\d|$)",
    .regex = {.end = "$", .reference = "\\", .has_only_groups = true, .prefers_longest = true},

    .insert = "INSERT INTO {table} ({columns})\n{query}",
    .view = "CREATE OR REPLACE VIEW {view} COPY GRANTS AS\n{query}",
    .store = STATEMENTS("CREATE TEMPORARY TABLE {table} AS\n{query}"),
};
