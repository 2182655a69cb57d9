/* How Trino computes a flow. */
#include "worker/sql/computing.h"

#define TYPED(value) "CAST(" value " AS {type})"
#define SORTED "array_sort(array_agg({1}) FILTER (WHERE {1} IS NOT NULL))"

static const Spelling spellings[] = {
    {"source", "[itcs]", TYPED("{1}")},
    {"source", "z", TYPED("{1} AT TIME ZONE 'UTC'")},
    {"widen", "[ih]>i", TYPED("{1}")},
    {"CAST", "[hn]>t", "CAST(CAST({1} AS decimal(38,{scale1})) AS varchar)"},
    {"CAST", "s>t", "CAST(CAST({1} AS timestamp(6)) AS varchar)"},
    {"show", "y", "to_hex({1})"},
    {"shortest_digits", "f", TYPED("{1}")},
    {"error", "t", TYPED("fail(coalesce({1}, ''))")},
    {"random", "", "random()"},

    {"+", "[hn]{2}", TYPED("{1} + {2}")},
    {"-", "[hn]{2}", TYPED("{1} - {2}")},
    {"*", "[hn]{2}", TYPED("{1} * {2}")},
    {"round", "[ihn]i", TYPED("round({1}, CAST({2} AS integer))")},
    {"round", "f", "CASE WHEN abs({1}) < 1e16 THEN truncate(2 * {1}) - truncate({1}) ELSE {1} END"},
    {"trunc", "[nf]", "truncate({1})"},

    {"md5", "t", "lower(to_hex(md5(to_utf8({1}))))"},
    {"matches", "tt", "regexp_like({1}, {2})"},
    {"group_or_null", "tti", "regexp_extract({1}, {2}, {3})"},
    {"replace_matches", "ttt", "regexp_replace({1}, {2}, {3})"},
    {"part_or_null", "tti", "element_at(split({1}, {2}), {3})"},
    {"parts", "",
     "CROSS JOIN UNNEST(split({text}, {separator})) WITH ORDINALITY AS {alias}(part, place)"},

    {"isodow", "[ds]", "day_of_week({1})"},
    {"dayofyear", "[ds]", "day_of_year({1})"},
    {"+", "di", "date_add('day', {2}, {1})"},
    {"-", "dd", "date_diff('day', {2}, {1})"},
    {"add_months", "si", "date_add('month', {2}, {1})"},
    {"add_days", "si", "date_add('day', {2}, {1})"},
    {"add_milliseconds", "[sz]i", "date_add('millisecond', {2}, {1})"},
    {"local_time", "z", TYPED("{1} AT TIME ZONE {zone}")},
    {"instant_of_midnight", "s", "(with_timezone({1}, {zone}) AT TIME ZONE 'UTC')"},

    /* Version 434 drops the DISTINCT if it finds the value to be a constant. */
    {"count distinct", "[rf]",
     "CASE WHEN min({1}) = max({1}) AND NOT bool_or(is_nan({1})) THEN 1 "
     "WHEN bool_and(is_nan({1})) THEN 1 ELSE count({distinct}{1}) END"},
    {"count distinct", ".", "CASE WHEN min({1}) = max({1}) THEN 1 ELSE count({distinct}{1}) END"},
    {"max", "[rf]",
     "CASE WHEN bool_or(is_nan({1})){over} THEN " TYPED("nan()") " ELSE max({1}){over} END"},
    {"lower_middle", "[ihnf]", "element_at(" SORTED ", greatest((count({1}) + 1) / 2, 1))"},
    {"upper_middle", "[ihnf]", "element_at(" SORTED ", count({1}) / 2 + 1)"},
    {"lag", ".i.", "lag(" TYPED("{1}") ", {2}, " TYPED("{3}") ") OVER ({window})"},
    {"lead", ".i.", "lead(" TYPED("{1}") ", {2}, " TYPED("{3}") ") OVER ({window})"},
    {"page", "", "OFFSET {offset} LIMIT {limit}"},
    {"EXCEPT ALL", "", "EXCEPT ALL"},
    {"INTERSECT ALL", "", "INTERSECT ALL"},
    {NULL},
};

const Computing trino_computing = {
    .kinds = "bihnrftdcszuy",
    .spellings = spellings,
    .has_decimal_literals = true,
    .is_nan = "is_nan",
    .years = "\\d{4}-\\d\\d-\\d\\d( \\d|$)",
    .regex = {.end = "\\z", .reference = "$"},

    .insert = "INSERT INTO {table} ({columns})\n{query}",
    .store = STATEMENTS("CREATE TABLE {table} AS\n{query}"),
    .stored_kinds = "bihnrftdsy", /* those of every connector that it may be */
    .leftovers = "SELECT table_name FROM information_schema.tables "
                 "WHERE table_schema = current_schema AND starts_with(table_name, {prefix})",
    .reads_snapshots = true,
};
