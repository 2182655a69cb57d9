#include "worker/flow/computing.h"

#include "common/text.h"
#include "worker/engine/cast.h"
#include "worker/engine/types.h"
#include "worker/flow/columns.h"
#include "worker/flow/rows.h"

/* One entry of the list, checked. */
typedef struct {
    const char *name;
    UserSql *expression;
    char *type; /* NULL if it states none */
    char *expression_field;
    char *type_field;
} Computed;

/* Entries that read none of each other, and so can share one SELECT. */
typedef struct {
    Computed **entries;
    size_t count;
} Layer;

static void computed_free(Computed *computed)
{
    g_clear_pointer(&computed->expression, user_sql_free);
    g_free(computed->type);
    g_free(computed->expression_field);
    g_free(computed->type_field);
    g_free(computed);
}

static GPtrArray *read_entries(Step *step, const char *field, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func((GDestroyNotify)computed_free);
    JSON_EACH (given, json_member(step->node, field)) {
        Computed *entry = g_new0(Computed, 1);
        g_ptr_array_add(entries, entry);
        entry->name = json_text(given, "name");
        entry->expression_field = g_strdup_printf("%s[%zu].expr", field, given_index);
        entry->type_field = g_strdup_printf("%s[%zu].type", field, given_index);

        entry->expression = user_expression(step->job, json_text(given, "expr"), error);
        TRY(entry->expression != NULL || fail_in_field(error, "%s", entry->expression_field));
        if (json_text(given, "type") != NULL) {
            entry->type = engine_type(step->job->engine, json_text(given, "type"), error);
            TRY(entry->type != NULL || fail_in_field(error, "%s", entry->type_field));
        }
    }
    return g_steal_pointer(&entries);
}

static bool can_join_layer(Layer layer, const Computed *entry)
{
    for (size_t i = 0; i < layer.count; i++) {
        const char *defined = layer.entries[i]->name;
        TRY(!entry->expression->has_star && !layer.entries[i]->expression->has_star);
        TRY(g_ascii_strcasecmp(defined, entry->name) != 0);
        JSON_EACH (name, entry->expression->columns) {
            TRY(g_ascii_strcasecmp(defined, json_string_value(name)) != 0);
        }
    }
    return true;
}

/* Binds the expression beside the row's columns, where an aggregate cannot hide. */
static bool check_entry(Step *step, const Computed *entry, GError **error)
{
    g_autofree char *query =
        sql_format("SELECT *, {sql} FROM {name}", entry->expression->sql, step->output->name);
    g_autoptr(json_t) columns = engine_describe(step->job->engine, query, error);
    TRY(columns);
    return json_array_size(columns) == json_array_size(step->output->columns) + 1 ||
           fail(error, ERROR_INVALID, "This must be one expression, but it makes several columns.");
}

/* Binding each entry alone is slow for hundreds, so that is left until one is known to be wrong. */
static bool check_layer(Step *step, Layer layer, GError **error)
{
    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT *");
    for (size_t i = 0; i < layer.count; i++) {
        sql_add(sql, ", {sql}", layer.entries[i]->expression->sql);
    }
    sql_add(sql, " FROM {name}", step->output->name);
    g_autoptr(json_t) columns = engine_describe(step->job->engine, sql_text(sql), NULL);
    bool is_right =
        json_array_size(columns) == json_array_size(step->output->columns) + layer.count;
    for (size_t i = 0; i < layer.count && !is_right; i++) {
        const Computed *entry = layer.entries[i];
        TRY(check_entry(step, entry, error) || fail_in_expression(error, entry->expression_field));
    }
    return true;
}

/* A quotient has more digits than any type, so a number is rounded to its stated type, and that
 * is counted. Anything else must fit exactly. */
static char *convert_to_type(Step *step, const Computed *entry, GError **error)
{
    const json_t *column = relation_column(step->output, entry->name, error);
    TRY(column);
    const char *from = column_type(column);
    g_autofree char *value = column_sql(column);
    g_autofree char *exact = step_casts(step)->or_fail(value, from, entry->type, entry->name);
    if (cast_is_safe(from, entry->type) || !type_is_number(type_family(from)) ||
        !type_is_number(type_family(entry->type))) {
        return g_steal_pointer(&exact);
    }

    g_autofree char *loses = step_casts(step)->loses(value, from, entry->type);
    int64_t rounded = 0;
    TRY(step_count(step, loses, &rounded, error));
    if (rounded > 0) {
        g_autofree char *count = text_count(rounded, "value");
        step_warn(step, entry->name, rounded,
                  "%s of \"%s\" had to be rounded to %s. Use round() to say that this is meant.",
                  count, entry->name, entry->type);
    }
    return sql_format("coalesce(TRY_CAST({sql}::VARCHAR AS {sql}), {sql})", value, entry->type,
                      exact);
}

static bool define_types(Step *step, Layer layer, GError **error)
{
    g_autoptr(Projection) projection = projection_of(step->output->columns);
    bool has_types = false;
    for (size_t i = 0; i < layer.count; i++) {
        const Computed *entry = layer.entries[i];
        if (entry->type != NULL) {
            g_autofree char *converted = convert_to_type(step, entry, error);
            TRY(converted);
            step_probe(step, entry->type_field, converted);
            projection_set(projection, entry->name, converted);
            has_types = true;
        }
    }
    return !has_types || rows_project(step, projection, error);
}

static bool define_layer(Step *step, Layer layer, GError **error)
{
    TRY(check_layer(step, layer, error));
    g_autoptr(Projection) projection = projection_of(step->output->columns);
    UserSql traits = {0};
    for (size_t i = 0; i < layer.count; i++) {
        const Computed *entry = layer.entries[i];
        projection_set(projection, entry->name, entry->expression->sql);
        step_probe(step, entry->expression_field, entry->expression->sql);
        traits.has_star |= entry->expression->has_star;
        traits.may_reorder |= entry->expression->may_reorder;
        traits.is_random |= entry->expression->is_random;
    }
    return rows_compute(step, projection, &traits, error) && define_types(step, layer, error);
}

bool computing_define(Step *step, const char *field, GError **error)
{
    g_autoptr(GPtrArray) entries = read_entries(step, field, error);
    TRY(entries);
    Layer layer = {(Computed **)entries->pdata, 0};
    for (guint i = 0; i < entries->len; i++) {
        if (!can_join_layer(layer, entries->pdata[i])) {
            TRY(define_layer(step, layer, error));
            layer = (Layer){layer.entries + layer.count, 0};
        }
        layer.count++;
    }
    return layer.count == 0 || define_layer(step, layer, error);
}

bool computing_check(Step *step, const char *field, GError **error)
{
    g_autoptr(GPtrArray) entries = read_entries(step, field, error);
    return entries != NULL;
}
