#include "worker/engine/cast.h"
#include "worker/flow/columns.h"
#include "worker/flow/node.h"
#include "worker/flow/rows.h"

/* The type of the column of values: one that holds them all, or else text, with a warning. */
static char *choose_type(Step *step, const json_t *columns)
{
    char *type = g_strdup(column_type(json_array_get(columns, 0)));
    JSON_EACH (column, columns) {
        g_autofree char *so_far = type;
        type = cast_wider_type(so_far, column_type(column));
        if (type == NULL) {
            const char *name = json_text(step->node, "value");
            step_warn(step, name, 0,
                      "The column \"%s\" is text, because \"%s\" is %s and the columns before it "
                      "are %s.",
                      name, column_name(column), column_type(column), so_far);
            return g_strdup("VARCHAR");
        }
    }
    return type;
}

static bool compile_unpivot(Step *step, GError **error)
{
    g_autoptr(json_t) columns = columns_find(step, step->node, "", "columns", NULL, error);
    TRY(columns);
    g_autofree char *type = choose_type(step, columns);
    g_autoptr(Sql) names = step_sql(step);
    g_autoptr(Sql) values = step_sql(step);
    JSON_EACH (column, columns) {
        g_autofree char *value = column_sql(column);
        g_autofree char *widened =
            step_casts(step)->or_fail(value, column_type(column), type, column_name(column));
        if (!cast_is_safe(column_type(column), type)) {
            g_autofree char *field = g_strdup_printf("columns[%zu]", column_index);
            step_probe(step, field, widened);
        }
        const char *before = column_index == 0 ? "unnest([" : ", ";
        sql_add(names, "{sql}{text}", before, column_name(column));
        sql_add(values, "{sql}{sql}", before, widened);
    }
    sql_add(names, "])");
    sql_add(values, "])");

    g_autoptr(json_t) rest = columns_except(step->output->columns, columns);
    g_autoptr(Projection) projection = projection_of(rest);
    TRY(projection_add(projection, json_text(step->node, "name"), sql_text(names), error) ||
        fail_in_field(error, "name"));
    TRY(projection_add(projection, json_text(step->node, "value"), sql_text(values), error) ||
        fail_in_field(error, "value"));
    return rows_multiply(step, projection, error);
}

const NodeType unpivot_node = {.op = "unpivot", .compile = compile_unpivot};
