#include "common/schema/scalar.h"

#include <math.h>

#include "common/error.h"
#include "common/settings.h"
#include "common/text.h"

/* Beyond this, a browser rounds a JSON number. */
#define LARGEST_SAFE_INTEGER ((int64_t)1 << 53)

static json_t *refuse_as_not(const char *expected, const char *text, GError **error)
{
    g_autofree char *excerpt = text_excerpt(text, 40);
    return fail_null(error, ERROR_INVALID, " must be %s, not \"%s\".", expected, excerpt);
}

static bool check_range(const Field *field, double value, GError **error)
{
    if (field->most > field->least && (value < field->least || value > field->most)) {
        return fail(error, ERROR_INVALID, " must be between %.16g and %.16g.", field->least,
                    field->most);
    }
    return true;
}

static json_t *convert_integer(const Field *field, const char *text, GError **error)
{
    gint64 value = 0;
    if (!g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &value, NULL)) {
        return refuse_as_not("a whole number", text, error);
    }
    TRY(check_range(field, (double)value, error));
    return json_integer(value);
}

static json_t *convert_number(const Field *field, const char *text, GError **error)
{
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    if (end == text || *end != '\0' || !isfinite(value)) {
        return refuse_as_not("a number", text, error);
    }
    TRY(check_range(field, value, error));
    bool is_whole = fabs(value) <= (double)LARGEST_SAFE_INTEGER && value == (double)(int64_t)value;
    return is_whole ? json_integer((int64_t)value) : json_real(value);
}

static json_t *convert_boolean(const char *text, GError **error)
{
    g_autofree char *word = g_ascii_strdown(text, -1);
    if (g_strv_contains(CHOICES("true", "yes", "on"), word)) {
        return json_true();
    }
    if (g_strv_contains(CHOICES("false", "no", "off"), word)) {
        return json_false();
    }
    return refuse_as_not("true or false", text, error);
}

static json_t *convert_choice(const Field *field, const char *text, GError **error)
{
    if (!g_strv_contains(field->choices, text)) {
        g_autofree char *excerpt = text_excerpt(text, 40);
        g_autofree char *advice = text_choices(text, field->choices);
        return fail_null(error, ERROR_INVALID, " cannot be \"%s\".%s", excerpt, advice);
    }
    return json_string(text);
}

/* A value is a number or a boolean where that spells the very same text, and else a string. So it
 * is the same whether it came as YAML or JSON, and 007 or 0.10 lose no digit. */
static json_t *convert_value(const char *text)
{
    g_autoptr(json_t) typed = json_loads(text, JSON_DECODE_ANY, NULL);
    g_autofree char *spelling = json_is_string(typed) ? NULL : json_scalar_to_text(typed);
    bool is_safe = fabs(json_number_value(typed)) < (double)LARGEST_SAFE_INTEGER;
    return is_safe && g_strcmp0(spelling, text) == 0 ? g_steal_pointer(&typed) : json_string(text);
}

static json_t *convert_sql(const char *text, GError **error)
{
    if ((int64_t)strlen(text) > settings()->max_sql) {
        g_autofree char *limit = text_count(settings()->max_sql, "byte");
        return fail_null(error, ERROR_LIMIT, " is longer than %s (MILLRACE_MAX_SQL).", limit);
    }
    return json_string(text);
}

json_t *scalar_convert(const Field *field, const json_t *input, GError **error)
{
    g_autofree char *text = json_scalar_to_text(input);
    if (text == NULL) {
        const char *given = json_is_array(input) ? "a list" : "a mapping";
        return fail_null(error, ERROR_INVALID, " must be a single value, not %s.",
                         json_is_null(input) ? "null" : given);
    }
    switch (field->type) {
    case FIELD_INTEGER:
        return convert_integer(field, text, error);
    case FIELD_NUMBER:
        return convert_number(field, text, error);
    case FIELD_BOOLEAN:
        return convert_boolean(text, error);
    case FIELD_CHOICE:
        return convert_choice(field, text, error);
    case FIELD_VALUE:
        return convert_value(text);
    case FIELD_SQL:
        return convert_sql(text, error);
    case FIELD_REFERENCE:
        /* Digits alone are an id. An item of such a name in the top folder is "/2026". */
        if (g_ascii_string_to_signed(text, 10, 1, INT64_MAX, NULL, NULL)) {
            return convert_integer(field, text, error);
        }
        return json_string(text);
    default:
        return json_string(text);
    }
}
