#include "common/date_format.h"
#include "worker/translate/casts.h"
#include "worker/translate/functions.h"

/* Another name of a unit of time, and the one that the tables use. */
static const char *const units[][2] = {
    {"y", "year"},   {"yr", "year"},  {"mon", "month"},     {"d", "day"},
    {"w", "week"},   {"h", "hour"},   {"min", "minute"},    {"sec", "second"},
    {"m", "minute"}, {"s", "second"}, {"dow", "dayofweek"}, {"doy", "dayofyear"},
};

/* The unit that is a call's first argument, in the singular; "" if that is no constant. */
static const char *unit_of(Translator *translator, const Call *call)
{
    char *unit = hold(translator, g_ascii_strdown(call_constant(translator, call, 0) ?: "", -1));
    if (strlen(unit) > strlen("ms") && g_str_has_suffix(unit, "s")) {
        unit[strlen(unit) - 1] = '\0';
    }
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_str_equal(units[i][0], unit)) {
            return units[i][1];
        }
    }
    return unit;
}

static const Term *by_unit(Translator *translator, const Call *call, const char *prefix,
                           const char *type, const GPtrArray *arguments)
{
    const char *unit = unit_of(translator, call);
    const Call named = {hold_printf(translator, "%s%s", prefix, unit), type, arguments};
    return call_try(translator, &named)
               ?: term_refuse(translator, call->type, "%s by '%s'", call->name, unit);
}

static const Term *translate_part(Translator *translator, const Call *call)
{
    TRY(call->arguments->len == 2);
    return by_unit(translator, call, "", call->type, TERMS(translator, call_argument(call, 1)));
}

static const Term *translate_difference(Translator *translator, const Call *call)
{
    const GPtrArray *ends = TERMS(translator, call_argument(call, 1), call_argument(call, 2));
    return by_unit(translator, call, "date_diff ", call->type, ends);
}

static const Term *translate_truncation(Translator *translator, const Call *call)
{
    const Term *value = call_argument(call, 1);
    TRY(strchr("dsz", kind_of(value->type)) != NULL);
    const Term *local = cast_term(translator, value, "TIMESTAMP", false);
    const Term *start =
        by_unit(translator, call, "start of ", "TIMESTAMP", TERMS(translator, local));
    if (kind_of(call->type) != 'z') {
        return cast_term(translator, start, call->type, false);
    }
    const char *const clock_units[] = {"hour", "minute", "second", NULL};
    if (g_strv_contains(clock_units, unit_of(translator, call)) &&
        !g_str_equal(translator->zone, "UTC")) {
        return term_refuse(translator, call->type, "date_trunc of an instant by '%s' in %s",
                           unit_of(translator, call), translator->zone);
    }
    return instant_from_local(translator, start, true);
}

/* Adds one part of an interval, unless it has none of that. */
static const Term *add_part(Translator *translator, const Term *time, const char *name,
                            const char *amount_sql, const Term *interval)
{
    const Term *amount = rewrite(translator, amount_sql, interval);
    return g_strcmp0(term_text(translator, amount), "0") == 0
               ? time
               : spell(translator, name, time->type, time, amount);
}

/* Months, then days, on the zone's clocks; then the rest, as time that passes. */
static const Term *translate_sum(Translator *translator, const Call *call)
{
    TRY(call->arguments->len == 2 && strchr("sz", kind_of(call->type)) != NULL);
    guint at = kind_of(call_argument(call, 0)->type) == 'v' ? 0 : 1;
    const Term *interval = call_argument(call, at);
    TRY(kind_of(interval->type) == 'v');
    if (interval->constant == NULL) {
        return term_refuse(translator, call->type,
                           "an interval that is no constant. Add a number "
                           "of days to a DATE");
    }
    interval = g_str_equal(call->name, "-") ? rewrite(translator, "-a", interval) : interval;
    const Term *start = call_argument(call, 1 - at);
    const Term *local = cast_term(translator, start, "TIMESTAMP", false);
    const Term *time =
        add_part(translator, local, "add_months", "12 * year(a) + month(a)", interval);
    time = add_part(translator, time, "add_days", "day(a)", interval);
    if (kind_of(call->type) == 'z') {
        time = time == local ? start : instant_from_local(translator, time, false);
    }
    if (g_strcmp0(term_text(translator, rewrite(translator, "microsecond(a) % 1000", interval)),
                  "0") != 0) {
        return term_refuse(translator, call->type, "an interval that is NULL, or has microseconds");
    }
    return add_part(translator, time, "add_milliseconds",
                    "(hour(a) * 60 + minute(a)) * 60000 + millisecond(a)", interval);
}

static char *name_by_number(const char *number, const char *const *names, int count, int letters)
{
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    sql_add(sql, "CASE {sql}", number);
    for (int i = 0; i < count; i++) {
        g_autofree char *name = g_strndup(names[i], (gsize)letters);
        sql_add(sql, " WHEN {int} THEN {text}", (int64_t)i + 1, name);
    }
    return g_strconcat(sql_text(sql), " END", NULL);
}

/* The codes of strftime that are numbers. `slot` is their place in an ISO text. */
typedef struct {
    const char *code;
    const char *value;
    int width;
    int slot;
} NumberCode;

static const NumberCode number_codes[] = {
    {"%Y", "year(a)", 4, 0},   {"%m", "month(a)", 2, 1},  {"%-m", "month(a)", 0, 1},
    {"%d", "day(a)", 2, 2},    {"%-d", "day(a)", 0, 2},   {"%H", "hour(a)", 2, 3},
    {"%M", "minute(a)", 2, 4}, {"%S", "second(a)", 2, 5}, {"%y", "year(a) % 100", 2, -1},
};

static const NumberCode *take_number_code(const char **format)
{
    for (size_t i = 0; i < G_N_ELEMENTS(number_codes); i++) {
        if (g_str_has_prefix(*format, number_codes[i].code)) {
            *format += strlen(number_codes[i].code);
            return &number_codes[i];
        }
    }
    return NULL;
}

/* DuckDB's SQL for the next piece of a format, which it passes; NULL for an unknown code. */
static char *take_piece(const char **format)
{
    const NumberCode *number = take_number_code(format);
    if (number != NULL) {
        return sql_format(number->width > 0 ? "lpad(({sql})::VARCHAR, {int}, '0')"
                                            : "({sql})::VARCHAR",
                          number->value, (int64_t)number->width);
    }
    size_t length = **format == '%' ? 2 : strcspn(*format, "%");
    g_autofree char *piece = g_strndup(*format, length);
    *format += strlen(piece);
    int letters = g_ascii_isupper(piece[1]) ? 9 : 3;
    if (piece[0] != '%' || piece[1] == '%') {
        return sql_format("{text}", piece[0] == '%' ? "%" : piece);
    }
    return g_ascii_tolower(piece[1]) == 'b'
               ? name_by_number("month(a)", date_month_names, 12, letters)
           : g_ascii_tolower(piece[1]) == 'a'
               ? name_by_number("isodow(a)", date_weekday_names, 7, letters)
               : NULL;
}

static const Term *translate_printing(Translator *translator, const Call *call)
{
    guint at = kind_of(call_argument(call, 0)->type) == 't' ? 0 : 1;
    const char *whole = call_constant(translator, call, at);
    TRY(whole != NULL);
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    sql_add(sql, "CASE WHEN a IS NOT NULL THEN ''");
    for (const char *format = whole; *format != '\0';) {
        g_autofree char *piece = take_piece(&format);
        if (piece == NULL) {
            return term_refuse(translator, call->type, "the date format %s", whole);
        }
        sql_add(sql, " || {sql}", piece);
    }
    sql_add(sql, " END");
    return rewrite(translator, sql_text(sql), call_argument(call, 1 - at));
}

/* Only a format of numbers: its pieces are put in ISO's order, and that text is cast. A text that
 * differs from the format only in its spaces or its count of digits fails. */
static const Term *translate_reading(Translator *translator, const Call *call)
{
    const char *whole = call_constant(translator, call, 1);
    TRY(whole != NULL);
    g_autoptr(GString) exact = g_string_new("^");
    g_autoptr(GString) loose = g_string_new("\\s*");
    const char *slots[] = {"1900", "1", "1", "00", "00", "00"};
    int groups = 0;
    for (const char *format = whole; *format != '\0';) {
        const NumberCode *number = take_number_code(&format);
        if (number != NULL ? number->slot < 0 : *format == '%') {
            return term_refuse(translator, call->type, "reading the date format %s", whole);
        }
        if (number != NULL) {
            g_string_append(exact, number->slot == 0  ? "(\\d{4})"
                                   : number->slot > 2 ? "(\\d\\d)"
                                                      : "(\\d\\d?)");
            g_string_append(loose, number->slot == 0 ? "\\d{1,4}" : "\\d\\d?");
            slots[number->slot] = hold_printf(translator, "\\%d", ++groups);
            continue;
        }
        g_string_append_printf(exact, "%s%c", g_ascii_ispunct(*format) ? "\\" : "", *format);
        g_string_append_printf(loose, "%s%c%s", g_ascii_ispunct(*format) ? "\\" : "", *format,
                               *format == ' ' ? "*" : "");
        format++;
    }
    g_autofree char *iso = g_strdup_printf("%s-%s-%s %s:%s:%s", slots[0], slots[1], slots[2],
                                           slots[3], slots[4], slots[5]);
    g_autofree char *sql = sql_format(
        "CASE WHEN regexp_full_match(a, {text}) THEN {sql}CAST(regexp_replace(a, {text}, {text}, "
        "'g') AS TIMESTAMP) WHEN {sql} OR regexp_full_match(a, {text} || '\\s*') THEN error('The "
        "text \"' || left(a, 200) || '\" does not have the very form ' || {text} || '.') END",
        exact->str, g_str_equal(call->name, "strptime") ? "" : "TRY_", exact->str, iso,
        g_str_equal(call->name, "strptime") ? "a IS NOT NULL" : "false", loose->str, whole);
    return rewrite(translator, sql, call_argument(call, 0));
}

const Special time_functions[] = {
    {"date_part", translate_part},
    {"date_diff", translate_difference},
    {"date_trunc", translate_truncation},
    {"+", translate_sum},
    {"-", translate_sum},
    {"strftime", translate_printing},
    {"strptime", translate_reading},
    {"try_strptime", translate_reading},
    {NULL},
};
