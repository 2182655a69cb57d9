#include "worker/flow/rows.h"

#include "worker/flow/columns.h"

#define IS_KEPT "millrace kept/"

/* Defines `SELECT list FROM input rest`, and hands the source's own row numbers on, which saves a
 * later sort or page from counting the rows on one thread. */
static bool define_row_by_row(Step *step, const Projection *projection, const char *rest,
                              GError **error)
{
    const Relation *input = step->output;
    g_autoptr(Sql) list = step_sql(step);
    projection_print(projection, list);
    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT {sql} FROM {name} {sql}", sql_text(list), input->name, rest);
    bool is_filter = rest[0] != '\0';
    TRY(is_filter ? step_define_rows(step, sql, error) : step_define(step, sql, error));

    if (input->numbered != NULL && !step->output->is_kept) {
        step->output->numbered = sql_format("SELECT {sql}, {name} FROM ({sql}) {sql}",
                                            sql_text(list), ROW_NUMBER, input->numbered, rest);
        step->output->has_gaps = input->has_gaps || is_filter;
    }
    return true;
}

/* For where rows would share a number, or a user's star would take the numbers in. */
static void forget_numbers(Relation *relation)
{
    g_clear_pointer(&relation->numbered, g_free);
    relation->has_gaps = false;
}

static void add_former_order(const Step *step, Sql *sql)
{
    if (step->needs_order) {
        sql_add(sql, " ORDER BY {name}", ROW_NUMBER);
    }
}

bool rows_project(Step *step, const Projection *projection, GError **error)
{
    return define_row_by_row(step, projection, "", error);
}

bool rows_compute(Step *step, const Projection *projection, const UserSql *traits, GError **error)
{
    step->is_unsteady = step->is_unsteady || traits->is_random;
    if (!traits->may_reorder) {
        TRY(rows_project(step, projection, error));
        if (traits->has_star) {
            forget_numbers(step->output);
        }
        return true;
    }
    g_autofree char *numbered = relation_numbered(step->output);
    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT ");
    projection_print(projection, sql);
    sql_add(sql, " FROM ({sql})", numbered);
    add_former_order(step, sql);
    return step_define(step, sql, error);
}

bool rows_multiply(Step *step, const Projection *projection, GError **error)
{
    TRY(rows_project(step, projection, error));
    forget_numbers(step->output);
    return true;
}

bool rows_filter(Step *step, const char *condition, GError **error)
{
    g_autoptr(Projection) projection = projection_of(step->output->columns);
    g_autofree char *where = sql_format("WHERE {sql}", condition);
    return define_row_by_row(step, projection, where, error);
}

bool rows_qualify(Step *step, const char *condition, GError **error)
{
    g_autofree char *numbered = relation_numbered(step->output);
    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT ");
    columns_add_names(sql, step->output->columns);
    sql_add(sql, " FROM (SELECT *, {sql} AS {name} FROM ({sql})) WHERE {name}", condition, IS_KEPT,
            numbered, IS_KEPT);
    add_former_order(step, sql);
    return step_define_rows(step, sql, error);
}

static bool check_condition(Step *step, const UserSql *condition, GError **error)
{
    g_autofree char *query =
        sql_format("SELECT {sql}, * FROM {name}", condition->sql, step->output->name);
    g_autoptr(json_t) columns = engine_describe(step->job->engine, query, error);
    TRY(columns);
    const char *type = column_type(json_array_get(columns, 0));
    return g_str_equal(type, "BOOLEAN") ||
           fail(error, ERROR_INVALID,
                "A condition must be true or false, and this is %s. Compare it with something, as "
                "in total > 0.",
                type);
}

static UserSql *read_where(Step *step, GError **error)
{
    UserSql *condition = user_expression(step->job, json_text(step->node, "where"), error);
    TRY(condition != NULL || fail_in_field(error, "where"));
    return condition;
}

bool rows_check_where(Step *step, GError **error)
{
    g_autoptr(UserSql) condition = read_where(step, error);
    return condition != NULL;
}

bool rows_filter_where(Step *step, GError **error)
{
    g_autoptr(UserSql) condition = read_where(step, error);
    TRY(condition);
    TRY(check_condition(step, condition, error) || fail_in_expression(error, "where"));
    step_probe(step, "where", condition->sql);
    step->is_unsteady = step->is_unsteady || condition->is_random;
    if (condition->may_reorder) {
        return rows_qualify(step, condition->sql, error);
    }
    TRY(rows_filter(step, condition->sql, error));
    if (condition->has_star) {
        forget_numbers(step->output);
    }
    return true;
}

char *rows_ordering(const Step *step, const char *field, GError **error)
{
    g_autoptr(json_t) columns = columns_find(step, step->node, "", field, "column", error);
    TRY(columns);
    g_autoptr(Sql) sql = step_sql(step);
    JSON_EACH (key, json_member(step->node, field)) {
        sql_add(sql, "{name} {sql} NULLS LAST, ", column_name(json_array_get(columns, key_index)),
                json_flag(key, "descending") ? "DESC" : "ASC");
    }
    sql_add(sql, "{name}", ROW_NUMBER);
    return g_strdup(sql_text(sql));
}

bool rows_sort(Step *step, const char *field, GError **error)
{
    g_autofree char *ordering = rows_ordering(step, field, error);
    TRY(ordering);
    g_autofree char *numbered = relation_numbered(step->output);
    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT ");
    columns_add_names(sql, step->output->columns);
    sql_add(sql, " FROM ({sql}) ORDER BY {sql}", numbered, ordering);
    return step_define_rows(step, sql, error);
}

bool rows_select(Step *step, GError **error)
{
    g_autoptr(json_t) columns = columns_find(step, step->node, "", "columns", NULL, error);
    TRY(columns);
    g_autoptr(Projection) projection = projection_of(columns);
    return rows_project(step, projection, error);
}
