#include "worker/flow/ties.h"

#include "worker/flow/columns.h"
#include "worker/remote/fetch.h"

bool ties_refuse(Step *step, const json_t *columns, const char *ordering, int64_t count,
                 const char *field, const char *advice, GError **error)
{
    if (!step_is_remote(step) || step->is_unsteady || !step->has_rows) {
        return true;
    }
    g_autoptr(Sql) group = step_sql(step);
    columns_add_names(group, columns);
    const char *partition = group->text->len > 0 ? sql_text(group) : "true";
    g_autofree char *numbered = relation_numbered(step->output);
    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT 1 FROM (SELECT DISTINCT ");
    columns_add_names(sql, step->output->columns);
    sql_add(
        sql,
        " FROM ({sql}) WINDOW places AS (PARTITION BY {sql} ORDER BY {sql}) QUALIFY rank() OVER "
        "places <= {int} AND count(*) OVER places > {int}) GROUP BY {sql} HAVING count(*) > 1",
        numbered, partition, ordering, count, count, partition);
    int64_t undecided = 0;
    TRY(fetch_count(step->job, step->output, sql_text(sql), &undecided, error));
    g_autofree char *what = g_strconcat("rows that differ but tie, of which DuckDB keeps the first "
                                        "as they are stored. ",
                                        advice, NULL);
    return undecided == 0 || step_refuse(step, field, what, error);
}
