#include "worker/databases/fitting.h"

#include "common/text.h"
#include "worker/databases/literal.h"
#include "worker/engine/cast.h"
#include "worker/engine/types.h"

enum {
    MOST_NAMES_SHOWN = 20
};

Column *fitting_find_column(const GPtrArray *table_columns, const char *name)
{
    Column *found = NULL;
    for (guint i = 0; i < table_columns->len; i++) {
        Column *column = table_columns->pdata[i];
        if (g_str_equal(column->name, name) ||
            (found == NULL && g_ascii_strcasecmp(column->name, name) == 0)) {
            found = column;
        }
    }
    return found;
}

/* ` Did you mean "price"?`, among the table's columns that none of the `found` is; or "". */
static char *suggest_column(const GPtrArray *table_columns, GPtrArray *found, const char *name)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < table_columns->len; i++) {
        const Column *column = table_columns->pdata[i];
        if (!g_ptr_array_find(found, column, NULL)) {
            g_strv_builder_add(builder, column->name);
        }
    }
    g_auto(GStrv) unused = g_strv_builder_end(builder);
    const char *nearest = text_nearest(name, (const char *const *)unused);
    return nearest != NULL ? g_strdup_printf(" Did you mean \"%s\"?", nearest) : g_strdup("");
}

GPtrArray *fitting_find_columns(const GPtrArray *table_columns, const json_t *names,
                                const char *table_name, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GString) missing = g_string_new(NULL);
    const char *last = NULL;
    int count = 0;
    JSON_EACH (name, names) {
        Column *column = fitting_find_column(table_columns, json_string_value(name));
        if (column != NULL) {
            g_ptr_array_add(found, column);
        } else if (++count <= MOST_NAMES_SHOWN) {
            last = json_string_value(name);
            g_string_append_printf(missing, count == 1 ? "\"%s\"" : ", \"%s\"", last);
        }
    }
    if (count == 0) {
        return g_steal_pointer(&found);
    }
    if (count == 1) {
        g_autofree char *suggestion = suggest_column(table_columns, found, last);
        return fail_null(error, ERROR_INVALID,
                         "The table %s has no column %s.%s Drop or rename it in the flow, or add "
                         "it to the table.",
                         table_name, missing->str, suggestion);
    }
    return fail_null(error, ERROR_INVALID,
                     "The table %s lacks %d columns: %s%s. Drop or rename them in the flow, or add "
                     "them to the table.",
                     table_name, count, missing->str, count > MOST_NAMES_SHOWN ? ", …" : "");
}

static bool is_time_and_interval(const char *one, const char *other)
{
    return g_str_equal(one, "TIME") && g_str_equal(other, "INTERVAL");
}

/* SQL for a `value` of the result's column `name` in the type of the table's. */
static char *converted(const Column *column, const char *name, const char *value, const char *type,
                       bool is_remote)
{
    const Casts *casts = is_remote ? &portable_casts : &exact_casts;
    g_autofree char *text = literal_usual_text_sql(value, type);
    if ((column->takes_bytes && type_family(type) == TYPE_BLOB) ||
        (column->type == NULL && is_remote)) {
        return g_strdup(value);
    }
    if (column->type == NULL || g_str_equal(column->type, "VARCHAR")) {
        bool is_list = column->list_text != NULL && type_family(type) == TYPE_LIST;
        return is_list ? sql_fill(column->list_text, SQL_PARTS("value", value))
                       : g_steal_pointer(&text);
    }
    if (is_time_and_interval(type, column->type) || is_time_and_interval(column->type, type)) {
        return casts->or_fail(text, "VARCHAR", column->type, name);
    }
    return casts->or_fail(value, type, column->type, name);
}

/* Appends a case of a CASE. */
static void add_rule(Sql *cases, const char *name, ValueRule rule)
{
    if (rule.condition == NULL) {
        return;
    }
    g_autofree char *value = sql_format("{name}", name);
    g_autofree char *condition = sql_fill(rule.condition, SQL_PARTS("value", value));
    g_autofree char *before = g_strdup_printf("The column \"%s\" has the value ", name);
    g_autofree char *after = g_strdup_printf(", which %s.", rule.breach);
    g_autofree char *shown = sql_format(strstr(rule.condition, "chr(0)") != NULL
                                            ? "replace({sql}::VARCHAR, chr(0), '\\0')"
                                            : "{sql}::VARCHAR",
                                        value);
    sql_add(cases,
            " WHEN NOT ({sql}) THEN error({text} || coalesce('\"' || left({sql}, 200) || '\"', "
            "'NULL') || {text})",
            condition, before, shown, after);
}

/* A cast has seen to the scale of a DECIMAL, and to six digits of a second. */
static void add_scale_rule(Sql *cases, const char *name, const Column *column)
{
    TypeFamily family = column->type != NULL ? type_family(column->type) : TYPE_FLOAT;
    bool is_number = family == TYPE_FLOAT;
    if (column->scale == SCALE_UNDECLARED || family == TYPE_DECIMAL ||
        (column->scale >= MICROSECOND_DIGITS && !is_number)) {
        return;
    }
    g_autofree char *condition =
        g_strdup_printf("NOT regexp_matches({value}::VARCHAR, '\\.\\d{%d}0*[1-9]%s')",
                        column->scale, is_number ? "|[eE]-" : "");
    g_autofree char *breach =
        g_strdup_printf("has more than the %d digits after the point that the table's column "
                        "keeps. Round it in the flow, or widen the column",
                        column->scale);
    add_rule(cases, name, (ValueRule){condition, breach});
}

static char *checked(const Session *session, const Column *column, const char *name, bool is_remote)
{
    g_autoptr(Sql) cases = sql_new(&duckdb_dialect);
    if (column->is_required) {
        add_rule(cases, name,
                 (ValueRule){"{value} IS NOT NULL", "the table's column does not allow. Fill it "
                                                    "in, or leave such rows out"});
    }
    if (g_strcmp0(column->type, "VARCHAR") == 0 && !is_remote) {
        add_rule(cases, name, session->dialect->writing.text_rule);
    }
    if (column->length > 0) {
        g_autofree char *condition = g_strdup_printf("length({value}) <= %d", column->length);
        g_autofree char *breach =
            g_strdup_printf("is longer than the %d characters of the table's column. Shorten it, "
                            "or widen the column",
                            column->length);
        add_rule(cases, name, (ValueRule){condition, breach});
    }
    add_scale_rule(cases, name, column);
    add_rule(cases, name, column->rule);
    return cases->text->len > 0 ? sql_format("CASE{sql} ELSE {name} END", sql_text(cases), name)
                                : sql_format("{name}", name);
}

/* SQL for the value `name`, with the innermost values of a list fitted to the array's `element`.
 * Each variable is named as the column, which is what a refusal shows. */
static char *with_fitted_elements(const Session *session, const Column *element, const char *name,
                                  const DataType *type)
{
    g_autofree char *value = sql_format("{name}", name);
    if (type->family != TYPE_LIST || element == NULL || element->type == NULL ||
        element->is_opaque) {
        return g_steal_pointer(&value);
    }
    const DataType *member = type_member(type, 0);
    const char *transform = "list_transform({sql}, lambda {name}: {sql})";
    if (type_is_nested(member->family)) {
        g_autofree char *inner = with_fitted_elements(session, element, name, member);
        return sql_format(transform, value, name, inner);
    }
    g_autofree char *conversion = converted(element, name, value, member->text, false);
    g_autofree char *list = sql_format(transform, value, name, conversion);
    g_autofree char *check = checked(session, element, name, false);
    return sql_format(transform, list, name, check);
}

/* A database reads a text as a type of its own only in a load. */
static bool takes_in_place(const Column *column, const char *type)
{
    TypeFamily family = type_family(type);
    return !column->is_opaque &&
           (column->type != NULL ||
            (column->selected == NULL && (family == TYPE_INTEGER || family == TYPE_DECIMAL)));
}

Relation *fitting_apply(Session *session, const Relation *rows, const GPtrArray *columns,
                        GError **error)
{
    g_autoptr(Sql) conversions = sql_new(&duckdb_dialect);
    g_autoptr(Sql) checks = sql_new(&duckdb_dialect);
    JSON_EACH (own, rows->columns) {
        const Column *column = columns->pdata[own_index];
        const char *name = json_text(own, "name");
        const char *type = json_text(own, "type");
        if (rows->is_remote && !takes_in_place(column, type)) {
            return fail_null(error, ERROR_INVALID, "The column \"%s\" takes only a load.", name);
        }
        g_autoptr(DataType) parsed = type_parse(type);
        g_autofree char *value = with_fitted_elements(session, column->element, name, parsed);
        g_autofree char *conversion = converted(column, name, value, type, rows->is_remote);
        g_autofree char *check = checked(session, column, name, rows->is_remote);
        const char *pattern = own_index == 0 ? "{sql} AS {name}" : ", {sql} AS {name}";
        sql_add(conversions, pattern, conversion, name);
        sql_add(checks, pattern, check, name);
    }
    g_autofree char *query = sql_format("SELECT {sql} FROM (SELECT {sql} FROM {name})",
                                        sql_text(checks), sql_text(conversions), rows->name);
    return relation_new(session->job, query, error);
}
