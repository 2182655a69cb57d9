/* The portable functions. Each must give exactly what DuckDB's of that name gives, NULLs and
 * failures included; a database whose own differs has a Spelling in its computing.c. Names with a
 * space or in capitals are no functions of DuckDB's, but parts that the translator asks for. */
#include "worker/translate/spelling.h"

#define ANY "[a-z]"
#define EXACT "[ihn]"
#define ORDERED "[bihnrftdcszu]"
#define DATED "[ds]"

/* A character whose capital is two letters, such as the ligature fi, keeps its case in DuckDB. */
#define UPPER "upper(replace(a, 'ß', 'ẞ'))"

const Rewrite standard_rewrites[] = {
    {"round", "fi",
     "CASE WHEN abs(a) >= 1e290 THEN a WHEN b >= 0 THEN round(a * power(10, b)) / power(10, b) "
     "ELSE round(a / power(10, -b)) * power(10, -b) END"},
    {"round", EXACT, "round(a, 0)"},
    {"trunc", "[ih]", "a"},
    {"sign", "[ihnf]",
     "CASE WHEN a = 0 OR isnan(a) THEN 0 WHEN a > 0 THEN 1 WHEN a < 0 THEN -1 END"},
    {"sqrt", "f",
     "CASE WHEN a < 0 THEN error('There is no square root of ' || a) ELSE sqrt(a) END"},
    {"ln", "f", "CASE WHEN a <= 0 THEN error('There is no logarithm of ' || a) ELSE ln(a) END"},
    {"log10", "f",
     "CASE WHEN a <= 0 THEN error('There is no logarithm of ' || a) ELSE log10(a) END"},
    {"log", "f", "log10(a)"},
    {"isfinite", "f", "abs(a) < 'inf'::DOUBLE"},
    {"isinf", "f", "abs(a) = 'inf'::DOUBLE"},
    {"isnan", "r", "isnan(a::DOUBLE)"},

    {"lower", "t", "lower(replace(replace(a, 'İ', 'i'), 'Σ', 'σ'))"},
    {"upper", "t",
     "CASE WHEN length(" UPPER ") <> length(a) THEN error('The text \"' || left(a, 200) || '\" has "
     "a letter whose capital differs from DuckDB''s.') ELSE " UPPER " END"},
    {"substring", "ti",
     "CASE WHEN b < 1 THEN error('substring must start at 1 or later here, not at ' || b) "
     "ELSE substring(a, b) END"},
    {"substring", "tii",
     "CASE WHEN b < 1 OR c < 0 THEN error('substring needs a start from 1 and a length from 0 "
     "here, not ' || b || ' and ' || c) ELSE substring(a, b, c) END"},
    {"left", "ti", "substring(a, 1, CASE WHEN b < 0 THEN greatest(length(a) + b, 0) ELSE b END)"},
    {"right", "ti",
     "substring(a, CASE WHEN b < 0 THEN 1 - b WHEN b >= 0 THEN greatest(length(a) - b, 0) + 1 "
     "END)"},
    {"lpad", "tit",
     "CASE WHEN b < 0 OR c = '' THEN error('lpad cannot make ' || b || ' characters of \"' || c || "
     "'\"') ELSE lpad(a, b, c) END"},
    {"rpad", "tit",
     "CASE WHEN b < 0 OR c = '' THEN error('rpad cannot make ' || b || ' characters of \"' || c || "
     "'\"') ELSE rpad(a, b, c) END"},
    {"replace", "ttt", "CASE WHEN b = '' AND c IS NOT NULL THEN a ELSE replace(a, b, c) END"},
    {"contains", "tt", "strpos(a, b) > 0"},
    {"starts_with", "tt", "left(a, length(b)) = b"},
    {"ends_with", "tt", "right(a, length(b)) = b"},
    {"!~~", "tt", "NOT (a LIKE b)"},
    {"~~*", "tt", "lower(a) LIKE lower(b)"},
    {"!~~*", "tt", "NOT (a ILIKE b)"},

    {"dayofweek", DATED, "isodow(a) % 7"},
    {"last_day", DATED, "CAST(date_trunc('month', a) + INTERVAL 1 MONTH AS DATE) - 1"},
    {"date_diff day", DATED DATED, "b::DATE - a::DATE"},
    {"date_diff month", DATED DATED, "12 * (year(b) - year(a)) + month(b) - month(a)"},
    {"date_diff year", DATED DATED, "year(b) - year(a)"},
    {"make_date", "iii", "CAST(a || '-' || b || '-' || c AS DATE)"},
    {"monthname", DATED, "strftime(a, '%B')"},
    {"dayname", DATED, "strftime(a, '%A')"},
    {"+", "id", "b + a"},
    {"-", "di", "a + -b"},
    {NULL},
};

#define OPERATOR(sign, takes) sign, takes, "({1} " sign " {2})"
#define EXTRACT(name) name, DATED, "CAST(extract(" name " FROM {1}) AS {type})"
#define START_OF(unit) "start of " unit, "s", "date_trunc('" unit "', {1})"
#define JOIN(type) type " JOIN", "", "{left}\n" type " JOIN {right} ON {condition}"

const Spelling standard_spellings[] = {
    /* Values */
    {"constant", "t", "CAST({1} AS {type})"}, /* of its quoted text */
    {"source", ANY, "{1}"},                 /* a table's column as the type that it is taken for */
    {"column", ANY, "{1}"},                 /* a computed column of a subquery */
    {"result", ANY, "CAST({1} AS {type})"}, /* a column that leaves the engine, or is stored */
    {"view column", ANY, "CAST({1} AS {type})"},
    {"key", ANY, "{1}"},                     /* to group or to partition by */
    {"widen", EXACT, "CAST({1} AS {type})"}, /* to a type that holds every value */
    {"show", ANY, "CAST({1} AS {type})"},    /* as any text, for a message */

    /* A cast to a narrower number rounds away from zero. A text is in its plainest form. A time's
     * text has six digits after the second. */
    {"CAST", "[ihn]>[ihnft]|[rf]>[rf]|f>i|t>[nfds]|[dsu]>t|d>s|s>d", "CAST({1} AS {type})"},

    /* Conditions. NaN equals itself and is above all numbers. Texts compare by their bytes. */
    {OPERATOR("=", "[^v]{2}")},
    {OPERATOR("<>", "[^v]{2}")},
    {OPERATOR("<", ORDERED "{2}")},
    {OPERATOR(">", ORDERED "{2}")},
    {OPERATOR("<=", ORDERED "{2}")},
    {OPERATOR(">=", ORDERED "{2}")},
    {OPERATOR("IS DISTINCT FROM", "[^v]{2}")},
    {OPERATOR("IS NOT DISTINCT FROM", "[^v]{2}")},
    {"IN", "[^v]{2}", "({1} IN ({2}))"},
    {"IN (SELECT)", "[^vrf]{2}", "({1} IN ({2}))"},
    {"NOT", "b", "(NOT {1})"},
    {"IS NULL", ANY, "({1} IS NULL)"},
    {"IS NOT NULL", ANY, "({1} IS NOT NULL)"},
    {"coalesce", ANY "{2,}", "coalesce({all})"},
    {"coalesce", ANY, "{1}"},
    {"lazy coalesce", ANY ANY, "coalesce({1}, {2})"},
    {"isfinite", "[dsz]", "({1} = {1})"},

    /* Numbers. An overflow fails. Dividing by zero gives NULL, but in floats infinity or NaN. */
    {OPERATOR("+", "[ihnrf]{2}")},
    {OPERATOR("-", "[ihnrf]{2}")},
    {OPERATOR("*", "[ihnrf]{2}")},
    {OPERATOR("/", "ff")},
    {"/ by a constant", "ff", "({1} / {2})"},
    {"-", "[ihnrf]", "(-{1})"},
    {"+", "[ihnrf]", "{1}"},
    {"//", "ii", "({1} / nullif({2}, 0))"},
    {"//", "hh", "CAST(({1} - {1} % nullif({2}, 0)) / nullif({2}, 0) AS {type})"},
    {"%", EXACT EXACT, "({1} % nullif({2}, 0))"},
    {"abs", "[ihnrf]", "abs({1})"},
    {"round", EXACT "i", "CAST(round({1}, {2}) AS {type})"},
    {"round", "f", "CASE WHEN abs({1}) < 1e16 THEN trunc(2 * {1}) - trunc({1}) ELSE {1} END"},
    {"floor", "[nf]", "floor({1})"},
    {"ceil", "[nf]", "ceil({1})"},
    {"trunc", "[nf]", "trunc({1})"},
    {"sqrt", "f", "sqrt({1})"},
    {"ln", "f", "ln({1})"},
    {"log10", "f", "log10({1})"},
    {"exp", "f", "exp({1})"},
    {"power", "ff", "power({1}, {2})"},

    /* Texts, counted in characters. A trim has the characters as {2}, and their runs as {3}. */
    {OPERATOR("||", "tt")},
    {"~~", "tt", "({1} LIKE {2})"},
    {"length", "t", "length({1})"},
    {"lower", "t", "lower({1})"},
    {"upper", "t", "upper({1})"},
    {"substring", "ti", "substr({1}, {2})"},
    {"substring", "tii", "substr({1}, {2}, {3})"},
    {"lpad", "tit", "lpad({1}, {2}, {3})"},
    {"rpad", "tit", "rpad({1}, {2}, {3})"},
    {"replace", "ttt", "replace({1}, {2}, {3})"},
    {"strpos", "tt", "strpos({1}, {2})"},
    {"trim", "ttt", "trim({1}, {2})"},
    {"ltrim", "ttt", "ltrim({1}, {2})"},
    {"rtrim", "ttt", "rtrim({1}, {2})"},
    {"trim_spaces", "t", "trim({1})"},
    {"md5", "t", "md5({1})"},

    /* Times */
    {EXTRACT("year")},
    {EXTRACT("quarter")},
    {EXTRACT("month")},
    {EXTRACT("week")},
    {EXTRACT("day")},
    {"hour", "s", "CAST(extract(hour FROM {1}) AS {type})"},
    {"minute", "s", "CAST(extract(minute FROM {1}) AS {type})"},
    {"second", "s", "CAST(floor(extract(second FROM {1})) AS {type})"},
    {"hour", "d", "CASE WHEN {1} IS NOT NULL THEN 0 END"},
    {"minute", "d", "CASE WHEN {1} IS NOT NULL THEN 0 END"},
    {"second", "d", "CASE WHEN {1} IS NOT NULL THEN 0 END"},
    {START_OF("year")},
    {START_OF("quarter")},
    {START_OF("month")},
    {START_OF("week")},
    {START_OF("day")},
    {START_OF("hour")},
    {START_OF("minute")},
    {START_OF("second")},

    /* Aggregates. All but the counts are NULL where there is no value. */
    {"count_star", "", "count(*){over}"},
    {"count", "", "count(*){over}"},
    {"count", ANY, "count({distinct}{1}){over}"},
    {"sum", "[ih]", "sum({distinct}CAST({1} AS {type})){over}"},
    {"sum", "[nf]", "sum({distinct}{1}){over}"},
    {"min", "[bihnrftdcsz]", "min({1}){over}"},
    {"max", "[bihnrftdcsz]", "max({1}){over}"},
    {"bool_and", "b", "bool_and({1}){over}"},
    {"bool_or", "b", "bool_or({1}){over}"},
    {"stddev_samp", "f", "stddev_samp({1}){over}"},
    {"stddev_pop", "f", "stddev_pop({1}){over}"},
    {"var_samp", "f", "var_samp({1}){over}"},
    {"var_pop", "f", "var_pop({1}){over}"},
    {"lower_middle", "[ihnf]", "percentile_disc(0.5) WITHIN GROUP (ORDER BY {1})"},
    {"upper_middle", "[ihnf]", "percentile_disc(0.5) WITHIN GROUP (ORDER BY {1} DESC)"},

    /* Windows */
    {"row_number", "", "row_number() OVER ({window})"},
    {"rank", "", "rank() OVER ({window})"},
    {"rank_dense", "", "dense_rank() OVER ({window})"},
    {"percent_rank", "", "percent_rank() OVER ({window})"},
    {"cume_dist", "", "cume_dist() OVER ({window})"},
    {"ntile", "i", "ntile({1}) OVER ({window})"},
    {"lag", ANY "i" ANY, "lag({1}, {2}, {3}) OVER ({window})"},
    {"lead", ANY "i" ANY, "lead({1}, {2}, {3}) OVER ({window})"},
    {"first_value", ANY, "first_value({1}){over}"},
    {"last_value", ANY, "last_value({1}){over}"},

    /* Clauses */
    {"ORDER BY", ORDERED "t", "{1} {2}"},
    {"any order", "", ""}, /* of a window whose rows all tie */
    {"limit", "", "LIMIT {limit}"},
    {"page", "", "LIMIT {limit} OFFSET {offset}"},
    {JOIN("INNER")},
    {JOIN("LEFT")},
    {JOIN("RIGHT")},
    {JOIN("FULL")},
    {"CROSS JOIN", "", "{left}\nCROSS JOIN {right}"},
    {"SEMI JOIN", "", "{left}\nWHERE EXISTS (SELECT 1 FROM {right} WHERE {condition})"},
    {"ANTI JOIN", "", "{left}\nWHERE NOT EXISTS (SELECT 1 FROM {right} WHERE {condition})"},
    {"UNION ALL", "", "UNION ALL"},
    {"UNION", "", "UNION"},
    {"EXCEPT", "", "EXCEPT"},
    {"INTERSECT", "", "INTERSECT"},

    /* After the clause "parts", which joins a row for each part of a {text}. */
    {"part", "", "{alias}.part"},
    {"part's place", "", "{alias}.place"},
    {NULL},
};

#define EQUAL "({1} = {2} OR ({is_nan}({1}) AND {is_nan}({2})))"
#define ABOVE(one, other) "(" one " > " other " OR ({is_nan}(" one ") AND NOT {is_nan}(" other ")))"

const Spelling nan_spellings[] = {
    {"=", "[rf]{2}", EQUAL},
    {"<>", "[rf]{2}", "(NOT " EQUAL ")"},
    {">", "[rf]{2}", ABOVE("{1}", "{2}")},
    {"<", "[rf]{2}", ABOVE("{2}", "{1}")},
    {"<=", "[rf]{2}", "(NOT " ABOVE("{1}", "{2}") ")"},
    {">=", "[rf]{2}", "(NOT " ABOVE("{2}", "{1}") ")"},
    {"isnan", "f", "{is_nan}({1})"},
    {NULL},
};
