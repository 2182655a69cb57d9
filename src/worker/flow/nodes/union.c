#include "worker/engine/cast.h"
#include "worker/flow/columns.h"
#include "worker/flow/node.h"
#include "worker/flow/projection.h"

static bool is_by_position(const Step *step)
{
    return json_text_is(step->node, "match", "position");
}

/* The input's column that goes into the result's column `name`, which stands at `index`. */
static const json_t *matching_column(const Step *step, const Step *input, const char *name,
                                     size_t index)
{
    return is_by_position(step) ? json_array_get(input->output->columns, index)
                                : relation_find_column(input->output, name);
}

static bool check_widths(const Step *step, GError **error)
{
    const Step *first = step_input(step, 0);
    for (guint i = 1; is_by_position(step) && i < step->inputs->len; i++) {
        const Step *input = step_input(step, i);
        if (json_array_size(input->output->columns) != json_array_size(first->output->columns)) {
            return fail_field(
                error, ERROR_INVALID, "match",
                "By position the inputs need as many columns each, but \"%s\" has %zu "
                "and \"%s\" has %zu. Select the same ones, or match by name.",
                step_id(first), json_array_size(first->output->columns), step_id(input),
                json_array_size(input->output->columns));
        }
    }
    return true;
}

/* The first input's columns, and by name those that only later inputs have. */
static json_t *list_columns(const Step *step)
{
    json_t *columns = json_array();
    g_autoptr(Projection) names = projection_new();
    for (guint i = 0; i < (is_by_position(step) ? 1 : step->inputs->len); i++) {
        JSON_EACH (column, step_input(step, i)->output->columns) {
            if (!projection_has(names, column_name(column))) {
                projection_set(names, column_name(column), "");
                json_array_append_new(columns, json_copy(column));
            }
        }
    }
    return columns;
}

static bool widen_column(const Step *step, json_t *column, size_t index, GError **error)
{
    for (guint i = 0; i < step->inputs->len; i++) {
        const Step *input = step_input(step, i);
        const json_t *own = matching_column(step, input, column_name(column), index);
        if (own == NULL) {
            continue;
        }
        g_autofree char *type = cast_wider_type(column_type(column), column_type(own));
        if (type == NULL) {
            return fail_field(error, ERROR_INVALID, "inputs",
                              "The column \"%s\" is %s in \"%s\", but %s in an input before it. "
                              "Cast one of them to the other's type.",
                              column_name(own), column_type(own), step_id(input),
                              column_type(column));
        }
        json_set_text(column, "type", type);
    }
    return true;
}

static char *select_input(Step *step, const Step *input, const json_t *columns)
{
    g_autoptr(Projection) projection = projection_new();
    bool may_fail = false;
    JSON_EACH (column, columns) {
        const char *type = column_type(column);
        const json_t *own = matching_column(step, input, column_name(column), column_index);
        g_autofree char *value = own != NULL ? column_sql(own) : NULL;
        g_autofree char *widened =
            own != NULL ? step_casts(step)->or_fail(value, column_type(own), type, column_name(own))
                        : sql_format("CAST(NULL AS {sql})", type);
        projection_set(projection, column_name(column), widened);
        may_fail = may_fail || (own != NULL && !cast_is_safe(column_type(own), type));
    }
    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT ");
    projection_print(projection, sql);
    sql_add(sql, " FROM {name}", input->output->name);
    if (may_fail) {
        step_probe_query(step, "inputs", sql_text(sql));
    }
    return g_strdup(sql_text(sql));
}

/* In halves, because a chain of a thousand would be too deep for the engine's parser. */
static void add_inputs(Step *step, Sql *sql, const json_t *columns, guint first, guint count)
{
    if (count == 1) {
        g_autofree char *select = select_input(step, step_input(step, first), columns);
        sql_add(sql, "{sql}", select);
        return;
    }
    sql_add(sql, "(");
    add_inputs(step, sql, columns, first, count / 2);
    sql_add(sql, ") UNION ALL (");
    add_inputs(step, sql, columns, first + count / 2, count - count / 2);
    sql_add(sql, ")");
}

static bool compile_union(Step *step, GError **error)
{
    TRY(check_widths(step, error));
    g_autoptr(json_t) columns = list_columns(step);
    JSON_EACH (column, columns) {
        TRY(widen_column(step, column, column_index, error));
    }
    g_autoptr(Sql) sql = step_sql(step);
    add_inputs(step, sql, columns, 0, step->inputs->len);
    return step_define(step, sql, error);
}

const NodeType union_node = {.op = "union", .inputs = INPUTS_SEVERAL, .compile = compile_union};
