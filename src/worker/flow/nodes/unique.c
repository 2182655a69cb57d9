#include "worker/flow/columns.h"
#include "worker/flow/node.h"
#include "worker/flow/rows.h"
#include "worker/flow/ties.h"

static bool compile_unique(Step *step, GError **error)
{
    g_autoptr(json_t) columns = columns_find_or_all(step, error);
    TRY(columns);
    g_autofree char *ordering = rows_ordering(step, "order_by", error);
    TRY(ordering);
    bool are_alike = json_array_size(columns) == json_array_size(step->output->columns);
    TRY(are_alike || ties_refuse(step, columns, ordering, 1, "order_by",
                                 "Say by `order_by` which row stays", error));
    g_autoptr(Sql) is_first = step_sql(step);
    sql_add(is_first, "row_number() OVER (PARTITION BY ");
    columns_add_names(is_first, columns);
    sql_add(is_first, " ORDER BY {sql}) = 1", ordering);
    return rows_qualify(step, sql_text(is_first), error);
}

const NodeType unique_node = {.op = "unique", .compile = compile_unique};
