#include "common/params.h"

#include "common/error.h"
#include "common/text.h"

#include <math.h>

/* Tried in this order. */
static const ParamReading readings[] = {
    {"-?(0|[1-9][0-9]{0,37})", NULL, "a whole number"},
    {"-?(?=.{1,38}$)(0|[1-9][0-9]*)(\\.[0-9]+)?", NULL, "a number"},
    {"[0-9]{4}-[0-9]{2}-[0-9]{2}", "DATE", "a date such as 2026-03-31"},
    {"true|false", "BOOLEAN", "true or false"},
};

#define DIGITS "(?=.*\\d)[+-]?[\\d_]*"
#define EXPONENT "e[+-]?[\\d_]*"
#define NUMBER DIGITS "(\\.[\\d_]*)?(" EXPONENT ")?"
#define INTEGER DIGITS "(\\.[0_]*)?|" NUMBER EXPONENT "|0[xb][\\da-f_]+"

static bool matches(const char *pattern, const char *text)
{
    g_autofree char *whole = g_strdup_printf("\\A(%s)\\z", pattern);
    return g_regex_match_simple(whole, text, G_REGEX_CASELESS | G_REGEX_DOTALL, 0);
}

/* Each of these judges only the usual spelling of a value, and lets any other pass. */

static bool fits_integer(const char *type, const char *value)
{
    int bits = matches("u?tinyint", type)      ? 8
               : matches("u?smallint", type)   ? 16
               : matches("u?int(eger)?", type) ? 32
               : matches("u?bigint", type)     ? 64
                                               : 128;
    bool is_unsigned = g_ascii_tolower(type[0]) == 'u';
    double size = ldexp(1, is_unsigned ? bits : bits - 1);
    double number = matches("-?\\d+", value) ? g_ascii_strtod(value, NULL) : 0;
    /* Where a double cannot tell the last value from the next, both pass. */
    return number >= (is_unsigned ? 0 : -size) && number <= size - 1;
}

static bool fits_decimal(const char *type, const char *value)
{
    if (!matches("\\w+\\(\\d\\d?, *\\d\\d?\\)", type) || !matches("-?\\d+(\\.\\d+)?", value)) {
        return true;
    }
    int64_t precision = g_ascii_strtoll(strchr(type, '(') + 1, NULL, 10);
    int64_t scale = g_ascii_strtoll(strchr(type, ',') + 1, NULL, 10);
    g_autofree char *fitting = g_strdup_printf("-?0*\\d{0,%d}(\\.\\d{0,%d}0*)?",
                                               (int)MAX(precision - scale, 0), (int)scale);
    return matches(fitting, value);
}

static bool fits_calendar(const char *type, const char *value)
{
    if (!matches("[1-9]\\d{3}-\\d\\d-\\d\\d([ T]\\d.*)?", value)) {
        return true;
    }
    return g_date_valid_dmy((GDateDay)g_ascii_strtoll(value + 8, NULL, 10),
                            (GDateMonth)g_ascii_strtoll(value + 5, NULL, 10),
                            (GDateYear)g_ascii_strtoll(value, NULL, 10));
}

static const struct {
    const char *types;
    const char *spellings;                             /* at least all that the engine takes */
    bool (*fits)(const char *type, const char *value); /* may be NULL */
} families[] = {
    {"u?(tiny|small|big|huge)int|u?int(eger)?", INTEGER, fits_integer},
    {"(decimal|numeric)(\\(.*\\))?", NUMBER, fits_decimal},
    {"double|float|real", NUMBER "|[+-]?(inf|infinity|nan.*)"},
    {"bool(ean)?", "true|false|yes|no|[tfyn10]"},
    {"date|timestamp(tz)?", "-?infinity|-?\\d{4,}[-/]\\d\\d?[-/]\\d.*", fits_calendar},
};

static bool may_be_of_type(const char *type, const char *value)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(value));
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        if (matches(families[i].types, type)) {
            return matches(families[i].spellings, trimmed) &&
                   (families[i].fits == NULL || families[i].fits(type, trimmed));
        }
    }
    return true;
}

const ParamReading *param_reading(const json_t *param)
{
    g_autofree char *fallback = json_scalar_to_text(json_member(param, "default"));
    for (size_t i = 0; fallback != NULL && i < G_N_ELEMENTS(readings); i++) {
        if (matches(readings[i].pattern, fallback)) {
            return &readings[i];
        }
    }
    return NULL;
}

bool param_check_value(const json_t *param, GError **error)
{
    const char *value = json_text(param, "value");
    if (value == NULL) {
        return true;
    }
    g_autofree char *excerpt = text_excerpt(value, 80);
    const char *type = json_text(param, "type");
    const ParamReading *reading = type == NULL ? param_reading(param) : NULL;
    if (reading != NULL && !matches(reading->pattern, value)) {
        return fail(error, ERROR_INVALID,
                    "\"%s\" is not %s, as its default is. Give one, or give the param a type.",
                    excerpt, reading->noun);
    }
    type = reading != NULL ? reading->type : type;
    return type == NULL || may_be_of_type(type, value) ||
           fail(error, ERROR_INVALID, "\"%s\" is not a value of the type %s.", excerpt, type);
}
