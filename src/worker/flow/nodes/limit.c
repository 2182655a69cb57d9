#include "worker/flow/node.h"
#include "worker/flow/ties.h"

static bool compile_limit(Step *step, GError **error)
{
    int64_t rows = json_int(step->node, "rows");
    TRY(ties_refuse(step, NULL, "\"" ROW_NUMBER "\"", rows, "rows",
                    "Sort the rows first, by columns that tell them apart", error));
    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT * FROM {name} LIMIT {int}", step->output->name, rows);
    return step_define_rows(step, sql, error);
}

const NodeType limit_node = {.op = "limit", .compile = compile_limit};
