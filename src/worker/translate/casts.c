#include "worker/translate/casts.h"

#include "worker/databases/column.h"
#include "worker/engine/cast.h"
#include "worker/engine/types.h"
#include "worker/translate/spelling.h"

enum {
    BIGINT_DIGITS = 19,
    SPARE_DIGITS = 10, /* after the point, in a text that is to be rounded */
};

/* A text is converted if it has a form that every engine reads alike. If it has none that DuckDB
 * might read, it is no such value. Any other fails. */
typedef struct {
    const char *plain;
    const char *wrong; /* looks plain, but is no value */
    const char *possible;
} TextForms;

#define LEAP_YEAR "([1-9]\\d(0[48]|[2468][048]|[13579][26])|([2468][048]|[13579][26])00)"
#define VALID_DATE                                                                                 \
    "([1-9]\\d{3}-((0?[1-9]|1[0-2])-(0?[1-9]|1\\d|2[0-8])|(0?[13-9]|1[0-2])-(29|30)|"              \
    "(0?[13578]|1[02])-31)|" LEAP_YEAR "-0?2-29)"
#define VALID_TIME "([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?"
#define POSSIBLE_DATE                                                                              \
    "\\s*-?(\\d+[-/ \\\\]\\d\\d?[-/ \\\\]\\d\\d?(\\D.*)?|[iI][nN][fF].*|[eE][pP][oO][cC][hH])\\s*"
#define POSSIBLE_NUMBER "\\s*[-+]?((\\d[\\d_]*\\.?[\\d_]*|\\.\\d[\\d_]*)([eE].*)?|0[xXbB].*)\\s*"

static const TextForms date_forms = {VALID_DATE, "[1-9]\\d{3}-\\d\\d?-\\d\\d?", POSSIBLE_DATE};
static const TextForms timestamp_forms = {
    VALID_DATE "([ T]" VALID_TIME ")?",
    "[1-9]\\d{3}-\\d\\d?-\\d\\d?([ T]" VALID_TIME ")?",
    POSSIBLE_DATE,
};
static const TextForms float_forms = {
    .plain = "-?\\d{1,30}(\\.\\d{1,30})?([eE][-+]?\\d\\d?)?",
    .possible = POSSIBLE_NUMBER "|\\s*[-+]?([iI][nN][fF]|[nN][aA][nN]).*",
};

static const Term *plainly(Translator *translator, const Term *value, const char *to)
{
    const Term *term = call_try(translator, &(Call){"CAST", to, TERMS(translator, value)});
    if (term == NULL) {
        term_sql(translator, value);
    }
    return term != NULL ? term
                        : term_refuse(translator, to, "a cast from %s to %s", value->type, to);
}

static const Term *retyped(Translator *translator, const Term *value, const char *to)
{
    Term same = *value;
    same.type = to;
    return term_new(translator, same);
}

/* `attempt` is NULL where the value cannot be converted. */
static const Term *or_fail(Translator *translator, const Term *value, const Term *attempt,
                           bool is_try)
{
    g_autofree char *sql = sql_format("CASE WHEN a IS NOT NULL AND b IS NULL THEN error('Could not "
                                      "convert \"' || left(a::VARCHAR, 200) || '\" to {sql}.') "
                                      "ELSE b END",
                                      attempt->type);
    return is_try ? attempt : rewrite(translator, sql, value, attempt);
}

/* DuckDB's condition that the number `a`, once rounded, is in the range of `to`. */
static char *range_condition(const DataType *from, const DataType *to)
{
    static const char *const ranges[][2] = {
        {"TINYINT", "-128 AND 127"},
        {"SMALLINT", "-32768 AND 32767"},
        {"INTEGER", "-2147483648 AND 2147483647"},
        {"BIGINT", "-9223372036854775808 AND 9223372036854775807"},
        {"UTINYINT", "0 AND 255"},
        {"USMALLINT", "0 AND 65535"},
        {"UINTEGER", "0 AND 4294967295"},
        {"UBIGINT", "0 AND 18446744073709551615"},
    };
    g_autofree char *rounded =
        from->scale > to->scale ? sql_format("round(a, {int})", (int64_t)to->scale) : g_strdup("a");
    if (from->whole_digits < to->whole_digits || g_str_has_suffix(to->text, "HUGEINT")) {
        return to->text[0] == 'U' ? sql_format("{sql} >= 0", rounded) : g_strdup("true");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        if (g_str_equal(ranges[i][0], to->text)) {
            return sql_format("{sql} BETWEEN {sql}", rounded, ranges[i][1]);
        }
    }
    if (from->whole_digits == to->whole_digits && from->scale <= to->scale) {
        return g_strdup("true");
    }
    g_autofree char *zeros = g_strnfill((gsize)to->whole_digits, '0');
    return sql_format("abs({sql}) < 1{sql}", rounded, zeros);
}

static const Term *between_exact(Translator *translator, const Term *value, const char *to,
                                 bool is_try)
{
    g_autoptr(DataType) from_type = type_parse(value->type);
    g_autoptr(DataType) to_type = type_parse(to);
    if (cast_is_safe(value->type, to)) {
        bool is_alike = kind_of(value->type) == 'n' && from_type->scale == to_type->scale;
        return is_alike ? retyped(translator, value, to) : spell(translator, "widen", to, value);
    }
    const Term *converted = plainly(translator, value, to);
    g_autofree char *fits = range_condition(from_type, to_type);
    g_autofree char *guarded = sql_format("CASE WHEN {sql} THEN b END", fits);
    return is_try ? rewrite(translator, guarded, value, converted) : converted;
}

/* `converted` is of the widest decimal of its scale, and holds if the float is within that. */
static const Term *narrow_float(Translator *translator, const Term *value, const Term *converted,
                                const char *to, bool is_try)
{
    g_autoptr(DataType) wide = type_parse(converted->type);
    g_autofree char *guard =
        sql_format("CASE WHEN abs(a) < 1e{int} THEN b END", (int64_t)wide->whole_digits);
    const Term *finite = rewrite(translator, guard, value, converted);
    return or_fail(translator, value, cast_term(translator, finite, to, true), is_try);
}

static const char *widest_like(Translator *translator, const char *type)
{
    g_autoptr(DataType) parsed = type_parse(type);
    return hold_printf(translator, "DECIMAL(%d,%d)", DECIMAL_MOST_DIGITS, parsed->scale);
}

char *digits_to_decimal(const char *digits, int width, int scale)
{
    g_autofree char *zeros = g_strnfill((gsize)scale - 1, '0');
    return sql_format(
        "(CAST({sql} AS DECIMAL({int},0)) * CAST('0.{sql}1' AS DECIMAL({int},{int})))", digits,
        (int64_t)width, zeros, (int64_t)scale, (int64_t)scale);
}

/* DuckDB rounds to an integer to even, and to a decimal away from zero. */
static const Term *float_to_exact(Translator *translator, const Term *value, const char *to,
                                  bool is_try)
{
    g_autoptr(DataType) type = type_parse(to);
    const Term *wide = cast_term(translator, value, "DOUBLE", false);
    g_autofree char *scaled = sql_format("round(a * 1e{int})", (int64_t)type->scale);
    const char *even = "CASE WHEN abs(a - trunc(a)) = 0.5 THEN 2 * round(a / 2) ELSE round(a) END";
    const Term *whole = rewrite(translator, type->family == TYPE_DECIMAL ? scaled : even, wide);
    const Term *digits = plainly(translator, whole, "BIGINT");
    g_autofree char *placed =
        type->scale > 0 ? digits_to_decimal("a", BIGINT_DIGITS, type->scale) : NULL;
    const Term *exact = placed != NULL ? rewrite(translator, placed, digits) : digits;
    g_autofree char *guard =
        sql_format("CASE WHEN abs(a) < 1e{int} THEN b END", (int64_t)type->whole_digits);
    const Term *finite = rewrite(translator, guard, wide, exact);
    return or_fail(translator, value, cast_term(translator, finite, to, true), is_try);
}

const Term *cast_printed(Translator *translator, const Term *number, const char *to, bool is_try)
{
    char from = kind_of(number->type);
    if (number->constant != NULL) {
        return cast_term(translator, cast_term(translator, number, "VARCHAR", false), to, is_try);
    }
    if (from == 'r' || kind_of(to) == 'r') {
        return term_refuse(translator, to, "a cast from %s to %s", number->type, to);
    }
    if (from != 'f' || kind_of(to) == 'f') {
        return cast_term(translator, number, to, is_try);
    }
    const Term *digits = spell(translator, "shortest_digits", widest_like(translator, to), number);
    return narrow_float(translator, number, digits, to, is_try);
}

static const Term *read_forms(Translator *translator, const Term *text, TextForms forms,
                              const Term *converted)
{
    g_autofree char *plain = g_strdup_printf(" *(%s) *", forms.plain);
    const char *advice =
        "\" may not be read as DuckDB would. Write it plainly, or run the flow on DuckDB.";
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    sql_add(sql, "CASE WHEN regexp_full_match(a, {text}) THEN b", plain);
    if (forms.wrong != NULL) {
        sql_add(sql, " WHEN regexp_full_match(a, {text}) THEN NULL", forms.wrong);
    }
    sql_add(sql,
            " WHEN regexp_full_match(a, {text}) THEN error('The text \"' || left(a, 200) || "
            "{text}) END",
            forms.possible, advice);
    return rewrite(translator, sql_text(sql), text, converted);
}

static const Term *text_to_exact(Translator *translator, const Term *text, const Term *trimmed,
                                 const char *to)
{
    g_autoptr(DataType) type = type_parse(to);
    int scale = CLAMP(DECIMAL_MOST_DIGITS - type->whole_digits, 0, type->scale + SPARE_DIGITS);
    g_autofree char *fraction = g_strdup_printf("(\\.\\d{1,%d})?", scale);
    g_autofree char *plain = g_strdup_printf(
        "[-+]?\\d{1,%d}%s", MAX(DECIMAL_MOST_DIGITS - scale, 1), scale > 0 ? fraction : "");
    const char *wide = hold_printf(translator, "DECIMAL(%d,%d)", DECIMAL_MOST_DIGITS, scale);
    const Term *number = cast_term(translator, plainly(translator, trimmed, wide), to, true);
    return read_forms(translator, text, (TextForms){plain, NULL, POSSIBLE_NUMBER}, number);
}

static const Term *from_text(Translator *translator, const Term *text, const char *to)
{
    const Term *trimmed = spell(translator, "trim_spaces", "VARCHAR", text);
    switch (kind_of(to)) {
    case 'i':
    case 'h':
    case 'n':
        return text_to_exact(translator, text, trimmed, to);
    case 'f':
        return read_forms(translator, text, float_forms, plainly(translator, trimmed, to));
    case 'd':
        return read_forms(translator, text, date_forms, plainly(translator, trimmed, to));
    case 's':
        trimmed = rewrite(translator, "replace(a, 'T', ' ')", trimmed);
        return read_forms(translator, text, timestamp_forms, plainly(translator, trimmed, to));
    case 'b':
        return rewrite(translator,
                       "CASE WHEN regexp_full_match(a, '[tT]([rR][uU][eE])?|[yY]([eE][sS])?|1') "
                       "THEN true WHEN regexp_full_match(a, '[fF]([aA][lL][sS][eE])?|[nN][oO]?|0') "
                       "THEN false END",
                       text);
    default:
        return term_refuse(translator, to, "a cast from VARCHAR to %s", to);
    }
}

static const Term *to_text(Translator *translator, const Term *value)
{
    g_autoptr(DataType) type = type_parse(value->type);
    if (translator->is_in_message) {
        return spell(translator, "show", "VARCHAR", value);
    }
    if (type->family == TYPE_BOOLEAN) {
        return rewrite(translator, "CASE WHEN a THEN 'true' WHEN NOT a THEN 'false' END", value);
    }
    const Term *text = plainly(translator, value, "VARCHAR");
    if (type->family == TYPE_DECIMAL && type->whole_digits == 0) {
        return rewrite(translator, "replace(a, '0.', '.')", text);
    }
    return type->family == TYPE_TIMESTAMP ? rewrite(translator, "rtrim(rtrim(a, '0'), '.')", text)
                                          : text;
}

const Term *instant_from_local(Translator *translator, const Term *local, bool is_midnight)
{
    bool is_certain = is_midnight || g_str_equal(translator->zone, "UTC");
    const Call call = {is_certain ? "instant_of_midnight" : "instant_of", INSTANT_TYPE,
                       TERMS(translator, local)};
    return call_try(translator, &call)
               ?: term_refuse(translator, INSTANT_TYPE, "making an instant of a time in %s",
                              translator->zone);
}

static const Term *between_times(Translator *translator, const Term *value, const char *to)
{
    char from = kind_of(value->type);
    const Term *local = from == 'z'   ? spell(translator, "local_time", "TIMESTAMP", value)
                        : from == 'd' ? plainly(translator, value, "TIMESTAMP")
                                      : value;
    return kind_of(to) == 'z'   ? instant_from_local(translator, local, from == 'd')
           : kind_of(to) == 'd' ? plainly(translator, local, to)
                                : local;
}

const Term *cast_term(Translator *translator, const Term *value, const char *to, bool is_try)
{
    char from = kind_of(value->type);
    char kind = kind_of(to);
    if (g_str_equal(value->type, to)) {
        return value;
    }
    if (value->constant != NULL) {
        char *sql =
            sql_format("{sql}CAST({sql} AS {sql})", is_try ? "TRY_" : "", value->constant, to);
        return term_new(translator, (Term){.type = to, .constant = hold(translator, sql)});
    }
    if (kind == 't') {
        return to_text(translator, value);
    }
    if (from == 't') {
        return or_fail(translator, value, from_text(translator, value, to), is_try);
    }
    if (strchr("ihn", kind) != NULL && strchr("ihnrf", from) != NULL) {
        return strchr("rf", from) != NULL ? float_to_exact(translator, value, to, is_try)
                                          : between_exact(translator, value, to, is_try);
    }
    if (from == 'b' && strchr("ihnf", kind) != NULL) {
        const Term *digit = rewrite(translator, "CASE WHEN a THEN 1 WHEN NOT a THEN 0 END", value);
        return cast_term(translator, digit, to, is_try);
    }
    if (kind == 'b' && strchr("ihnf", from) != NULL) {
        return rewrite(translator, "a <> 0", value);
    }
    return strchr("dsz", from) != NULL && strchr("dsz", kind) != NULL
               ? between_times(translator, value, to)
               : plainly(translator, value, to);
}
