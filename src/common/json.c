#include "common/json.h"

#include <float.h>

#include "common/error.h"

json_t *json_member(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

const char *json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const char *json_text_or(const json_t *object, const char *key, const char *fallback)
{
    const char *text = json_text(object, key);
    return text != NULL ? text : fallback;
}

const char *json_text_in_any_case(const json_t *object, const char *key)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)object, name, value) {
        if (g_ascii_strcasecmp(name, key) == 0) {
            return json_string_value(value);
        }
    }
    return NULL;
}

bool json_text_is(const json_t *object, const char *key, const char *expected)
{
    return g_strcmp0(json_text(object, key), expected) == 0;
}

int64_t json_int(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

bool json_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

json_t *json_from_text(const char *text)
{
    if (text == NULL) {
        return json_null();
    }
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    return json_string_nocheck(mended != NULL ? mended : text);
}

void json_set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_from_text(text));
}

void json_set_int(json_t *object, const char *key, int64_t value)
{
    json_object_set_new(object, key, json_integer(value));
}

void json_set_flag(json_t *object, const char *key, bool value)
{
    json_object_set_new(object, key, json_boolean(value));
}

bool json_put(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0;
}

void json_share_member(json_t *to, const json_t *from, const char *key)
{
    json_t *value = json_object_get(from, key);
    if (value != NULL) {
        json_object_set(to, key, value);
    }
}

json_t *json_share(const json_t *value)
{
    return json_incref((json_t *)value);
}

json_t *json_find(const json_t *array, const char *key, const char *expected)
{
    JSON_EACH (element, array) {
        if (json_text_is(element, key, expected)) {
            return element;
        }
    }
    return NULL;
}

bool json_has_text(const json_t *array, const char *text)
{
    JSON_EACH (element, array) {
        if (g_strcmp0(json_string_value(element), text) == 0) {
            return true;
        }
    }
    return false;
}

const char **json_texts(const json_t *array, const char *key)
{
    const char **texts = g_new0(const char *, json_array_size(array) + 1);
    size_t count = 0;
    JSON_EACH (element, array) {
        const char *text = key != NULL ? json_text(element, key) : json_string_value(element);
        if (text != NULL) {
            texts[count++] = text;
        }
    }
    return texts;
}

static char *real_to_text(double value)
{
    for (int digits = DBL_DIG;; digits++) {
        char *text = g_strdup_printf("%.*g", digits, value);
        if (digits == DBL_DECIMAL_DIG || g_ascii_strtod(text, NULL) == value) {
            return text;
        }
        g_free(text);
    }
}

char *json_scalar_to_text(const json_t *value)
{
    if (json_is_string(value)) {
        return g_strdup(json_string_value(value));
    }
    if (json_is_real(value)) {
        return real_to_text(json_real_value(value));
    }
    return json_is_integer(value) || json_is_boolean(value) ? json_to_text(value) : NULL;
}

char *json_to_text(const json_t *value)
{
    return json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
}

json_t *json_parse(const char *text, size_t length, const char *what, GError **error)
{
    json_error_t problem;
    json_t *value = json_loadb(text, length, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &problem);
    if (value == NULL) {
        /* Jansson ends with the text near the fault, which may be a secret. */
        char *near = strstr(problem.text, " near ");
        if (near != NULL) {
            *near = '\0';
        }
        return fail_null(error, ERROR_MALFORMED, "%s is not valid JSON: %s, at line %d, column %d.",
                         what, problem.text, problem.line, problem.column);
    }
    return value;
}
