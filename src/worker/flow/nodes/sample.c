/* The engine's own sampling depends on how its threads share the rows. Here a row's chance is a
 * hash of the seed and of something that tells the row from all others. */
#include "worker/flow/columns.h"
#include "worker/flow/node.h"
#include "worker/flow/rows.h"

#define CHANCES ((int64_t)1 << 53)

static char *is_chosen(const Step *step, const char *identity)
{
    bool has_seed = json_member(step->node, "seed") != NULL;
    int64_t seed = has_seed ? json_int(step->node, "seed") : (int64_t)g_random_int();
    double fraction = json_number_value(json_member(step->node, "fraction"));
    return sql_format("hash(hash({sql}, {int}::BIGINT)) % {int} < {int}", identity, seed, CHANCES,
                      (int64_t)(fraction * (double)CHANCES));
}

/* Where the order can change from run to run, a row is its values and its count among its like. */
static bool sample_by_values(Step *step, GError **error)
{
    g_autoptr(Sql) names = step_sql(step);
    columns_add_names(names, step->output->columns);
    g_autofree char *identity = sql_format("{sql}, row_number() OVER (PARTITION BY {sql})",
                                           sql_text(names), sql_text(names));
    g_autofree char *condition = is_chosen(step, identity);
    return rows_qualify(step, condition, error);
}

static bool sample_by_position(Step *step, GError **error)
{
    g_autofree char *condition = is_chosen(step, "\"" ROW_NUMBER "\"");
    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT ");
    columns_add_names(sql, step->output->columns);
    sql_add(sql, " FROM (SELECT *, row_number() OVER () AS {name} FROM {name}) WHERE {sql}",
            ROW_NUMBER, step->output->name, condition);
    return step_define_rows(step, sql, error);
}

static bool sample_by_chance(Step *step, GError **error)
{
    g_autofree char *fraction = json_scalar_to_text(json_member(step->node, "fraction"));
    g_autofree char *condition = sql_format("random() < {text}::DOUBLE", fraction);
    step->is_unsteady = true;
    return rows_filter(step, condition, error);
}

static bool compile_sample(Step *step, GError **error)
{
    bool must_repeat = json_member(step->node, "seed") != NULL;
    if (step_is_remote(step)) {
        return must_repeat
                   ? step_refuse(step, "seed", "a sample with a seed. Remove the seed", error)
                   : sample_by_chance(step, error);
    }
    return must_repeat && step->is_unsteady ? sample_by_values(step, error)
                                            : sample_by_position(step, error);
}

const NodeType sample_node = {.op = "sample", .compile = compile_sample};
