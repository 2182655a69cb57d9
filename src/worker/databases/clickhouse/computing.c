/* How ClickHouse computes a flow. Its arithmetic wraps around, so that is done in a wider type.
 * Every column is Nullable, or an outer join and an empty group would give zeros. A time with no
 * zone is an instant in UTC. */
#include "worker/sql/computing.h"

#define TYPED(value) "CAST(" value " AS {type})"
#define INTEGER(value) "accurateCast(" value ", '{type}')"
#define DECIMAL(value) "CAST(" value " AS Nullable(Decimal(38, {scale})))"
#define WIDE(n) "toDecimal256({" n "}, {scale" n "})"
#define OF_INTEGERS(sign) sign, "ii", INTEGER("toInt128({1}) " sign " toInt128({2})")
#define OF_DECIMALS(sign) sign, "[hn]{2}", DECIMAL(WIDE("1") " " sign " " WIDE("2"))
#define EQUAL "({1} = {2} OR (isNaN({1}) AND isNaN({2})))"
#define OR_BOTH_NULL(equal) "ifNull(" equal ", {1} IS NULL AND {2} IS NULL)"
#define FAILURE(message) "toInt8(materialize(ifNull(" message ", '')))"
#define OUT_OF_RANGE FAILURE("'The date ' || {1} || ' is outside the years 1900 to 2299'")
#define HAS_YEAR "substring({1}, 1, 4) BETWEEN '1900' AND '2299'"
#define IN_RANGE(conversion) "if(" HAS_YEAR " OR " OUT_OF_RANGE " = 0, " conversion ", NULL)"
#define MIDNIGHT(date) "toDateTime64(" date ", 6, 'UTC')"
#define MONTH_START "addDays(toDate32({1}), 1 - toDayOfMonth({1}))"
#define CUT_TO(length, rest) MIDNIGHT("substring(toString({1}), 1, " length ") || '" rest "'")
#define SPREAD(function, least)                                                                    \
    "if(count({1}){over} < " least ", NULL, " function "Stable({1}){over})"
#define WHOLE_FRAME " OVER ({window} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)"
#define PARTS(text, separator) "splitByString(" separator ", ifNull(" text ", ''))"

static const Spelling spellings[] = {
    {"constant", "t>[hn]", DECIMAL("{1}")},
    {"source", "[hn]", DECIMAL("{1}")},
    {"source", ".", TYPED("{1}")},
    {"column", ".", "toNullable({1})"},
    {"result", "[hn]", DECIMAL("{1}")},
    {"opaque column", "", "toString({column})"},
    {"widen", ".>[hn]", DECIMAL("{1}")},
    {"CAST", "[if]>i", INTEGER("{1}")},
    {"CAST", "[hn]>i", INTEGER("toInt256(round(" WIDE("1") "))")},
    {"CAST", "[ihn]>[hn]", DECIMAL("round(" WIDE("1") ", {scale})")},
    {"CAST", "[hn]>t", "toDecimalString({1}, {scale1})"},
    {"CAST", "t>n", "toDecimal128({1}, {scale})"},
    {"CAST", "t>f", "toFloat64({1})"},
    {"CAST", "t>d", IN_RANGE("toDate32({1})")},
    {"CAST", "t>s", IN_RANGE("parseDateTime64BestEffort({1}, 6, 'UTC')")},
    {"CAST", "d>s", MIDNIGHT("{1}")},
    {"shortest_digits", "f", DECIMAL("round(toDecimal256(toString({1}), 38), {scale})")},
    {"error", "t", "if(" FAILURE("{1}") " = 0, " TYPED("NULL") ", NULL)"},
    {"random", "", "randCanonical()"},

    {"<", "uu", NULL},
    {">", "uu", NULL},
    {"<=", "uu", NULL},
    {">=", "uu", NULL},
    {"IS NOT DISTINCT FROM", "[rf]{2}", OR_BOTH_NULL(EQUAL)},
    {"IS NOT DISTINCT FROM", "..", OR_BOTH_NULL("{1} = {2}")},
    {"IS DISTINCT FROM", "[rf]{2}", "(NOT " OR_BOTH_NULL(EQUAL) ")"},
    {"IS DISTINCT FROM", "..", "(NOT " OR_BOTH_NULL("{1} = {2}") ")"},
    {"lazy coalesce", "..", "if({1} IS NULL, {2}, {1})"},
    {"IN (SELECT)", "..", NULL},
    {"ORDER BY", "[rf]t", "isNaN({1}) {2}, {1} {2}"},
    {"ORDER BY", "ut", NULL},

    {OF_INTEGERS("+")},
    {OF_DECIMALS("+")},
    {OF_INTEGERS("-")},
    {OF_DECIMALS("-")},
    {OF_INTEGERS("*")},
    {OF_DECIMALS("*")},
    {"+", "rr", TYPED("{1} + {2}")},
    {"-", "rr", TYPED("{1} - {2}")},
    {"*", "rr", TYPED("{1} * {2}")},
    {"-", "i", INTEGER("-toInt128({1})")},
    {"abs", "i", INTEGER("abs(toInt128({1}))")},
    {"//", "ii", INTEGER("intDiv(toInt128({1}), nullIf(toInt128({2}), 0))")},
    {"//", "hh", DECIMAL("toString(intDiv(toInt128({1}), nullIf(toInt128({2}), 0)))")},
    {"%", "ii", INTEGER("toInt128({1}) % nullIf(toInt128({2}), 0)")},
    {"%", "[hn]{2}", DECIMAL(WIDE("1") " % nullIf(" WIDE("2") ", 0)")},
    {"round", "ii", INTEGER("toInt256(round(" WIDE("1") ", {2}))")},
    {"round", "[hn]i", DECIMAL("round(" WIDE("1") ", {2})")},
    {"floor", "n", DECIMAL("floor({1})")},
    {"ceil", "n", DECIMAL("ceil({1})")},
    {"trunc", "n", DECIMAL("trunc({1})")},
    {"ln", "f", "(log10({1}) * 2.302585092994046)"}, /* its own log and exp are approximations */
    {"exp", "f", "pow(e(), {1})"},

    {"~~", "tt", "({1} LIKE replaceAll({2}, '\\\\', '\\\\\\\\'))"},
    {"length", "t", TYPED("lengthUTF8({1})")},
    {"lower", "t", "lowerUTF8({1})"},
    {"upper", "t", "upperUTF8({1})"},
    {"substring", "ti", "substringUTF8({1}, {2})"},
    {"substring", "tii", "substringUTF8({1}, {2}, {3})"},
    {"lpad", "tit", "leftPadUTF8({1}, {2}, {3})"},
    {"rpad", "tit", "rightPadUTF8({1}, {2}, {3})"},
    {"replace", "ttt", "replaceAll({1}, {2}, {3})"},
    {"strpos", "tt", TYPED("positionUTF8({1}, {2})")},
    {"trim", "ttt", "replaceRegexpAll({1}, {3}, '')"},
    {"ltrim", "ttt", "replaceRegexpOne({1}, {3}, '')"},
    {"rtrim", "ttt", "replaceRegexpOne({1}, {3}, '')"},
    {"md5", "t", "lower(hex(MD5({1})))"},
    {"matches", "tt", "match({1}, {2})"},
    {"group_or_null", "tti", "if(match({1}, {2}), regexpExtract({1}, {2}, {3}), NULL)"},
    {"replace_matches", "ttt", "replaceRegexpAll({1}, {2}, {3})"},
    {"replace_first_match", "ttt", "replaceRegexpOne({1}, {2}, {3})"},
    {"part_or_null", "tti",
     "if({1} IS NULL, NULL, arrayElementOrNull(" PARTS("{1}", "{2}") ", {3}))"},
    {"parts", "",
     "ARRAY JOIN " PARTS("{text}", "{separator}") " AS {alias}_part, arrayEnumerate(" PARTS(
         "{text}", "{separator}") ") AS {alias}_place"},
    {"part", "", "{alias}_part"},
    {"part's place", "", "toInt64({alias}_place)"},

    {"week", "[ds]", TYPED("toISOWeek({1})")},
    {"isodow", "[ds]", TYPED("toDayOfWeek({1})")},
    {"dayofyear", "[ds]", TYPED("toDayOfYear({1})")},
    {"second", "s", TYPED("toSecond({1})")},

    /* Its own truncation gives types that end in 1970. */
    {"start of year", "s", MIDNIGHT("addDays(toDate32({1}), 1 - toDayOfYear({1}))")},
    {"start of quarter", "s", MIDNIGHT("addMonths(" MONTH_START ", -((toMonth({1}) - 1) % 3))")},
    {"start of month", "s", MIDNIGHT(MONTH_START)},
    {"start of week", "s", MIDNIGHT("addDays(toDate32({1}), 1 - toDayOfWeek({1}))")},
    {"start of day", "s", MIDNIGHT("toDate32({1})")},
    {"start of hour", "s", CUT_TO("13", ":00:00")},
    {"start of minute", "s", CUT_TO("16", ":00")},
    {"start of second", "s", CUT_TO("19", "")},
    {"+", "di", "addDays({1}, {2})"},
    {"-", "dd", "dateDiff('day', {2}, {1})"},
    {"add_months", "si", "addMonths({1}, {2})"},
    {"add_days", "si", "addDays({1}, {2})"},
    {"add_milliseconds", "[sz]i", "addMilliseconds({1}, {2})"},
    {"local_time", "z", MIDNIGHT("toString(toTimeZone({1}, {zone}))")},
    {"instant_of_midnight", "s", "toTimeZone(toDateTime64(toString({1}), 6, {zone}), 'UTC')"},

    {"count_star", "", TYPED("count(){over}")},
    {"count", "", TYPED("count(){over}")},
    {"count", ".", TYPED("count({distinct}{1}){over}")},
    {"sum", "[ihn]", DECIMAL("sum({distinct}toNullable(" WIDE("1") ")){over}")},
    {"sum", "f", "sum({distinct}toNullable({1})){over}"},
    {"max", "[rf]", "if(max(isNaN({1})){over}, " TYPED("nan") ", max(toNullable({1})){over})"},
    {"min", "[bihnrftdsz]", "min(toNullable({1})){over}"},
    {"max", "[bihntdsz]", "max(toNullable({1})){over}"},
    {"bool_and", "b", "min(toNullable({1})){over}"},
    {"bool_or", "b", "max(toNullable({1})){over}"},
    {"stddev_samp", "f", SPREAD("stddevSamp", "2")},
    {"stddev_pop", "f", SPREAD("stddevPop", "1")},
    {"var_samp", "f", SPREAD("varSamp", "2")},
    {"var_pop", "f", SPREAD("varPop", "1")},
    {"lower_middle", "[ihnf]",
     "arrayElementOrNull(arraySort(groupArray({1})), intDiv(count({1}) + 1, 2))"},
    {"upper_middle", "[ihnf]",
     "arrayElementOrNull(arraySort(groupArray({1})), intDiv(count({1}), 2) + 1)"},

    {"row_number", "", TYPED("row_number() OVER ({window})")},
    {"rank", "", TYPED("rank() OVER ({window})")},
    {"rank_dense", "", TYPED("dense_rank() OVER ({window})")},
    {"ntile", "i", TYPED("ntile({1})" WHOLE_FRAME)},
    {"lag", ".i.", "lagInFrame(" TYPED("{1}") ", {2}, " TYPED("{3}") ")" WHOLE_FRAME},
    {"lead", ".i.", "leadInFrame(" TYPED("{1}") ", {2}, " TYPED("{3}") ")" WHOLE_FRAME},
    {"first_value", ".", "first_value_respect_nulls(toNullable({1})){over}"},
    {"last_value", ".", "last_value_respect_nulls(toNullable({1})){over}"},

    {"INNER JOIN", "", "{left}\nALL INNER JOIN {right} ON {condition}"},
    {"LEFT JOIN", "", "{left}\nALL LEFT JOIN {right} ON {condition}"},
    {"RIGHT JOIN", "", "{left}\nALL RIGHT JOIN {right} ON {condition}"},
    {"FULL JOIN", "", "{left}\nALL FULL JOIN {right} ON {condition}"},
    {"SEMI JOIN", "", "{left}\nLEFT SEMI JOIN {right} ON {condition}"},
    {"ANTI JOIN", "", "{left}\nLEFT ANTI JOIN {right} ON {condition}"},
    {"UNION", "", "UNION DISTINCT"},
    {"EXCEPT", "", "EXCEPT DISTINCT"},
    {"INTERSECT", "", "INTERSECT DISTINCT"},
    {NULL},
};

const Computing clickhouse_computing = {
    .kinds = "bihnrftdszu",
    .spellings = spellings,
    .is_nan = "isNaN",
    .years = "(19|2[0-2])\\d\\d-\\d\\d-\\d\\d( \\d|$)",
    .regex = {.end = "$", .reference = "\\", .prefers_longest = true},

    .insert = "INSERT INTO {table} ({columns})\n{query}",
    .store = STATEMENTS("CREATE TABLE {table} ENGINE = Log AS\n{query}"),
    .leftovers = "SELECT name FROM system.tables "
                 "WHERE database = currentDatabase() AND startsWith(name, {prefix})",
};
