#include "worker/sources/incremental.h"

#include "common/text.h"
#include "worker/engine/types.h"
#include "worker/sources/source.h"
#include "worker/sql/builder.h"

#define FIELD "source.incremental"

/* A database may order texts otherwise than the engine, which only keys make up for. */
static const json_t *find_column(const json_t *incremental, const Relation *rows, GError **error)
{
    const json_t *column = relation_column(rows, json_text(incremental, "column"), error);
    TRY(column != NULL || fail_within(error, "`incremental`: "));
    TypeFamily family = type_family(json_text(column, "type"));
    bool has_keys = json_array_size(json_member(incremental, "keys")) > 0;
    if (family != TYPE_INTEGER && family != TYPE_DECIMAL && !type_is_date(family) &&
        !(has_keys && (family == TYPE_TEXT || family == TYPE_FLOAT))) {
        return fail_field_null(error, ERROR_INVALID, FIELD,
                               "`incremental`: the column \"%s\" is a %s. Choose an integer, a "
                               "decimal, a date or a time; or for a text or a float add `keys`.",
                               json_text(column, "name"), json_text(column, "type"));
    }
    return column;
}

/* SQL for `value` less the lookback. A bare number is days of a date, and seconds of a time. */
static char *looked_back(Job *job, const json_t *incremental, const char *value, const char *type,
                         GError **error)
{
    g_autofree char *lookback = json_scalar_to_text(json_member(incremental, "lookback"));
    if (lookback == NULL) {
        return g_strdup(value);
    }
    TypeFamily family = type_family(type);
    bool is_number = g_regex_match_simple("^\\d+(\\.\\d+)?$", lookback, G_REGEX_DOLLAR_ENDONLY, 0);
    if (is_number && type_is_number(family)) {
        return sql_format("({sql}{sql} - {sql})", value, family == TYPE_INTEGER ? "::HUGEINT" : "",
                          lookback);
    }
    const char *unit = !is_number ? "" : family == TYPE_DATE ? " days" : " seconds";
    g_autofree char *span = g_strconcat(lookback, unit, NULL);
    g_autofree char *probe =
        sql_format("SELECT count(*) WHERE TRY_CAST({text} AS INTERVAL) >= INTERVAL 0 DAY", span);
    int64_t is_span = 0;
    TRY(engine_count(job->engine, probe, &is_span, error));
    if (!is_span || !type_is_date(family)) {
        return fail_field_null(error, ERROR_INVALID, FIELD,
                               "`incremental`: a %s cannot look back by \"%s\". Give a number, or "
                               "for a date or a time a span such as \"2 hours\".",
                               type, lookback);
    }
    return sql_format("CAST({sql} - {text}::INTERVAL AS {sql})", value, span, type);
}

/* No later row is above an infinity. A plain max is tried first, as the files' footers hold it. */
static bool find_highest(Job *job, const Relation *rows, const char *name, const char *type,
                         char **highest, GError **error)
{
    g_autofree char *query = sql_format("SELECT max({name}) FROM {name}", name, rows->name);
    TRY(engine_value(job->engine, query, highest, error));
    if (*highest == NULL || !type_is_date(type_family(type)) ||
        !g_str_has_suffix(*highest, "infinity")) {
        return true;
    }
    g_clear_pointer(highest, g_free);
    g_autofree char *finite = sql_format("{sql} WHERE isfinite({name})", query, name);
    return engine_value(job->engine, finite, highest, error);
}

bool incremental_find_bound(Job *job, const json_t *incremental, const json_t *held, char **bound,
                            GError **error)
{
    *bound = NULL;
    if (incremental == NULL || json_flag(incremental, "full") || json_int(held, "rows") == 0 ||
        !json_equal(json_member(held, "origin"), json_member(incremental, "origin"))) {
        return true;
    }
    g_autoptr(Relation) rows = source_open(job, held, error);
    TRY(rows);
    if (relation_find_column(rows, json_text(incremental, "column")) == NULL) {
        return true;
    }
    const json_t *column = find_column(incremental, rows, error);
    TRY(column);
    const char *name = json_text(column, "name");
    const char *type = json_text(column, "type");

    g_autofree char *highest = NULL;
    TRY(find_highest(job, rows, name, type, &highest, error));
    if (highest == NULL) {
        return true;
    }
    g_autofree char *value = sql_format("CAST({text} AS {sql})", highest, type);
    *bound = looked_back(job, incremental, value, type, error);
    return *bound != NULL;
}

char *incremental_range(const char *column, const char *bound)
{
    return g_strdup_printf("(%s >= %s OR %s IS NULL)", column, bound, column);
}

bool incremental_check_rows(Job *job, const json_t *incremental, const Relation *rows,
                            GError **error)
{
    const json_t *column = find_column(incremental, rows, error);
    TRY(column);
    const char *name = json_text(column, "name");
    g_autofree char *tried =
        looked_back(job, incremental, "NULL", json_text(column, "type"), error);
    TRY(tried);
    g_autofree char *query =
        sql_format("SELECT count(*) FROM {name} WHERE {name} IS NULL", rows->name, name);
    int64_t nulls = 0;
    TRY(engine_count(job->engine, query, &nulls, error));
    if (nulls > 0) {
        g_autofree char *count = text_count(nulls, "row");
        job_warn(job, name, nulls,
                 "The incremental column \"%s\" is NULL in %s. Such rows are read again at every "
                 "refresh.",
                 name, count);
    }
    return true;
}
