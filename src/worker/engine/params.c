#include "worker/engine/params.h"

#include "common/params.h"
#include "common/text.h"
#include "worker/engine/constant.h"

static char *untyped_value(Job *job, const json_t *param, GError **error)
{
    const char *value = json_text(param, "value");
    const ParamReading *reading = param_reading(param);
    if (reading == NULL) {
        return sql_format("{text}", value);
    }
    TRY(param_check_value(param, error));
    if (reading->type != NULL) {
        return constant_of_type(job->engine, value, reading->type, error);
    }
    return value != NULL ? sql_format("({sql})", value) : g_strdup("CAST(NULL AS INTEGER)");
}

static char *param_value(Job *job, const json_t *param, GError **error)
{
    if (json_text(param, "type") == NULL) {
        return untyped_value(job, param, error);
    }
    g_autofree char *type = engine_type(job->engine, json_text(param, "type"), error);
    TRY(type);
    return constant_of_type(job->engine, json_text(param, "value"), type, error);
}

static bool define_macro(Job *job, const char *name, const char *value, GError **error)
{
    json_array_append_new(job->params, json_string(name));
    g_autofree char *macro = g_strconcat("$", name, NULL);
    g_autofree char *create =
        sql_format("CREATE OR REPLACE TEMP MACRO {name}() AS {sql}", macro, value);
    return engine_execute(job->engine, create, error);
}

static const char *find_param(const Job *job, const char *name)
{
    JSON_EACH (each, job->params) {
        if (g_ascii_strcasecmp(json_string_value(each), name) == 0) {
            return json_string_value(each);
        }
    }
    return NULL;
}

static bool define_param(Job *job, const char *name, const json_t *param, GError **error)
{
    if (!g_regex_match_simple("^[^\\W\\d]\\w*$", name, G_REGEX_DOLLAR_ENDONLY, 0)) {
        return fail(error, ERROR_INVALID,
                    "SQL could not read it as $name. Use letters, digits and _, as in first_day.");
    }
    const char *other = find_param(job, name);
    if (other != NULL) {
        return fail(error, ERROR_INVALID, "There is already a $%s. Choose another name.", other);
    }
    g_autofree char *value = param_value(job, param, error);
    if (value == NULL) {
        define_macro(job, name, "NULL", NULL);
        return false;
    }
    if (json_text(param, "value") == NULL) {
        job_warn(job, NULL, 0, "The param \"%s\" has no default, so $%s is NULL here.", name, name);
    }
    return define_macro(job, name, value, error);
}

bool params_define(Job *job, const json_t *plan, GError **error)
{
    json_decref(job->params);
    job->params = json_array();
    if (json_text(plan, "today") != NULL) {
        g_autofree char *today = sql_format("CAST({text} AS DATE)", json_text(plan, "today"));
        TRY(define_macro(job, "today", today, error));
    }

    bool is_defined = true;
    const char *name = NULL;
    json_t *param = NULL;
    json_object_foreach (json_member(plan, "params"), name, param) {
        if (!define_param(job, name, param, is_defined ? error : NULL) && is_defined) {
            g_autofree char *field = g_strconcat("params.", name, NULL);
            error_attach(error, "field", json_from_text(field));
            is_defined = fail_within(error, "The param \"%s\": ", name);
        }
    }
    return is_defined;
}

bool params_add_use(Job *job, Sql *sql, const char *name, GError **error)
{
    if (job->params != NULL && find_param(job, name) == NULL) {
        g_autofree const char **names = json_texts(job->params, NULL);
        const char *nearest = text_nearest(name, names);
        if (nearest != NULL) {
            return fail(error, ERROR_INVALID, "There is no param $%s. Did you mean $%s?", name,
                        nearest);
        }
        return fail(error, ERROR_INVALID, "There is no param $%s. Declare it under `params`.",
                    name);
    }
    g_autofree char *macro = g_strconcat("$", name, NULL);
    sql_add(sql, "{name}()", macro);
    return true;
}

char *params_as_written(const char *text)
{
    if (strstr(text, "\"$") == NULL) {
        return g_strdup(text);
    }
    g_autoptr(GRegex) use = g_regex_new("\"(\\$\\w+)\"\\(\\)", 0, 0, NULL);
    return g_regex_replace(use, text, -1, 0, "\\1", 0, NULL);
}
