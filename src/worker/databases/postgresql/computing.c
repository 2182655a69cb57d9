/* How PostgreSQL computes a flow. A numeric has no width here, so only a result is cast to one. */
#include "worker/sql/computing.h"

#define BYTEWISE(text) text " COLLATE \"C\""
#define TEXT_ORDER(sign) sign, "tt", "(" BYTEWISE("{1}") " " sign " " BYTEWISE("{2}") ")"
#define INTEGER(value) "CAST(" value " AS integer)"
#define IN_UNICODE(function) "(" BYTEWISE(function "({1} COLLATE \"und-x-icu\")") ")"

static const Spelling spellings[] = {
    {"result", "t", "(CAST({1} AS text) COLLATE \"default\")"},
    {"view column", "t", "(CAST({1} AS text) COLLATE \"default\")"},
    {"view column", "[hn]", "{1}"}, /* a later row may have more digits than any so far */
    {"opaque column", "", "CASE WHEN num_nulls({column}) = 0 THEN concat({column}) END"},
    {"widen", "n", "{1}"},
    {"widen", ".>[hn]", "CAST({1} AS numeric)"},
    {"CAST", "n>t", "CAST(round({1}, {scale1}) AS text)"},
    {"CAST", "d>t", "to_char(CAST({1} AS timestamp), 'YYYY-MM-DD')"},
    {"CAST", "s>t", "to_char({1}, 'YYYY-MM-DD HH24:MI:SS.US')"},
    {"shortest_digits", "f", "round(CAST(CAST({1} AS text) AS numeric), {scale})"},

    /* concat keeps the planner from trying the cast of a constant. */
    {"error", "t", "CASE WHEN CAST(concat({1}) AS boolean) THEN CAST(NULL AS {type}) END"},
    {"random", "", "random()"},

    {TEXT_ORDER("<")},
    {TEXT_ORDER(">")},
    {TEXT_ORDER("<=")},
    {TEXT_ORDER(">=")},
    {"ORDER BY", "tt", BYTEWISE("{1}") " {2}"},
    {"isnan", "f", "({1} = 'NaN')"},
    {"isfinite", "[dsz]", "isfinite({1})"},

    {"/", "ff", "CASE WHEN {2} = 0 THEN {1} * 'Infinity' ELSE {1} / {2} END"},
    {"//", "hh", "div({1}, nullif({2}, 0))"},
    {"round", "[ihn]i", "CAST(round({1}, " INTEGER("{2}") ") AS {type})"},
    {"sum", "[ih]", "CAST(sum({distinct}{1}){over} AS numeric)"},

    {"~~", "tt", "({1} LIKE {2} ESCAPE '')"},
    {"lower", "t", IN_UNICODE("lower")},
    {"upper", "t", IN_UNICODE("upper")},
    {"substring", "ti", "substr({1}, " INTEGER("{2}") ")"},
    {"substring", "tii", "substr({1}, " INTEGER("{2}") ", " INTEGER("{3}") ")"},
    {"length", "t", "CAST(length({1}) AS bigint)"},
    {"trim", "ttt", "btrim({1}, {2})"},
    {"matches", "tt", "(" BYTEWISE("{1}") " ~ {2})"},
    {"group_or_null", "tti", "(regexp_match(" BYTEWISE("{1}") ", {2}))[{3}]"},
    {"replace_matches", "ttt", "regexp_replace(" BYTEWISE("{1}") ", {2}, {3}, 'g')"},
    {"replace_first_match", "ttt", "regexp_replace(" BYTEWISE("{1}") ", {2}, {3})"},

    /* It splits an empty text into no parts, so a separator goes first. */
    {"part_or_null", "tti", "(string_to_array({2} || {1}, {2}))[{3} + 1]"},
    {"parts", "",
     "CROSS JOIN LATERAL unnest((string_to_array({separator} || {text}, {separator}))[2:]) "
     "WITH ORDINALITY AS {alias}(part, place)"},

    {"isodow", "[ds]", "CAST(extract(isodow FROM {1}) AS bigint)"},
    {"dayofyear", "[ds]", "CAST(extract(doy FROM {1}) AS bigint)"},
    {"+", "di", "({1} + {2})"},
    {"-", "dd", "CAST({1} - {2} AS bigint)"},
    {"add_months", "si", "({1} + {2} * interval '1 month')"},
    {"add_days", "si", "({1} + {2} * interval '1 day')"},
    {"add_milliseconds", "[sz]i", "({1} + {2} * interval '1 millisecond')"},
    {"local_time", "z", "({1} AT TIME ZONE {zone})"},
    {"instant_of", "s", "({1} AT TIME ZONE {zone})"},
    {"instant_of_midnight", "s", "({1} AT TIME ZONE {zone})"},

    {"min", "t", "min(" BYTEWISE("{1}") "){over}"},
    {"max", "t", "max(" BYTEWISE("{1}") "){over}"},
    {"min", "b", "bool_and({1}){over}"},
    {"max", "b", "bool_or({1}){over}"},
    {"ntile", "i", "CAST(ntile(" INTEGER("{1}") ") OVER ({window}) AS bigint)"},
    {"lag", ".i.", "lag(CAST({1} AS {type}), {2}, CAST({3} AS {type})) OVER ({window})"},
    {"lead", ".i.", "lead(CAST({1} AS {type}), {2}, CAST({3} AS {type})) OVER ({window})"},
    {"EXCEPT ALL", "", "EXCEPT ALL"},
    {"INTERSECT ALL", "", "INTERSECT ALL"},
    {NULL},
};

const Computing postgresql_computing = {
    .kinds = "bihnrftdcszuyv",
    .spellings = spellings,
    .has_decimal_literals = true,
    .years = "\\d{4}-|-?infinity",
    .regex = {.end = "$", .reference = "\\", .prefers_longest = true},

    .isolation = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
    .extremes = "SELECT unnest(ARRAY[max(abs(n)), round(0, max(scale(n))), "
                "CAST('1e-' || max(min_scale(n)) AS numeric)]) AS n "
                "FROM (SELECT nullif({column}, 'NaN') AS n FROM {table}) AS t",
    .insert = "INSERT INTO {table} ({columns}) OVERRIDING SYSTEM VALUE\n{query}",
    .view = "CREATE OR REPLACE VIEW {view} AS\n{query}",
    .view_grants =
        "SELECT format('GRANT %s ON %s TO %s%s', privilege_type, CAST(oid AS regclass), "
        "CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END, "
        "CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END) "
        "FROM pg_class, aclexplode(relacl) WHERE oid = to_regclass({view_text})",
    .store = STATEMENTS("CREATE TEMPORARY TABLE {table} AS\n{query}", "ANALYZE {table}"),
};
