#include "worker/flow/statements.h"

#include "worker/engine/params.h"
#include "worker/remote/remote.h"
#include "worker/sinks/sink.h"

static void collect_steps(const Step *step, GHashTable *needed)
{
    bool is_new = g_hash_table_add(needed, (Step *)step);
    for (guint i = 0; is_new && i < step->inputs->len; i++) {
        collect_steps(step_input(step, i), needed);
    }
}

/* A table of the WITH for each relation that the step made, called after its node. */
static void add_step(Sql *sql, const Step *step, json_t *names)
{
    const json_t *source = json_member(step->node, "source");
    for (guint i = 0; i < step->made->len; i++) {
        const Relation *relation = step->made->pdata[i];
        g_autofree char *name =
            g_strdup_printf("step_%zu_%s", json_object_size(names) + 1, step_id(step));
        g_autofree char *own = sql_format("{name}", relation->name);
        json_object_set_new(names, own, json_string(name));
        sql_add(sql, "{sql} {name} AS (\n  ", sql->text->len == 0 ? "WITH" : ",", name);
        if (source != NULL) {
            sql_add(sql, "FROM {name}", json_text_or(source, "path", json_text(source, "table")));
        } else {
            sql_add(sql, "{sql}", relation->query);
        }
        sql_add(sql, "\n)");
    }
}

static char *duckdb_query_of(const Flow *flow, const Step *last)
{
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    collect_steps(last, needed);
    g_autoptr(json_t) names = json_object();
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    const GPtrArray *steps = flow_steps(flow);
    for (guint i = 0; i < steps->len; i++) {
        if (g_hash_table_contains(needed, steps->pdata[i])) {
            add_step(sql, steps->pdata[i], names);
        }
    }
    sql_add(sql, "\nSELECT * FROM {name}", last->output->name);
    const char *own = NULL;
    json_t *name = NULL;
    json_object_foreach (names, own, name) {
        g_autofree char *quoted = sql_format("{name}", json_string_value(name));
        g_string_replace(sql->text, own, quoted, 0);
    }
    return params_as_written(sql_text(sql));
}

static char *remote_query_of(Remote *remote, const Relation *rows, GError **error)
{
    g_autoptr(json_t) names = relation_names(rows);
    Statement statement;
    TRY(remote_statement(remote, rows, STATEMENT_SORTED, names, &statement, error));
    return g_strdup(statement.query);
}

static char *statement_of(Job *job, Flow *flow, const json_t *plan, const Step *input,
                          GError **error)
{
    if (input == NULL || input->output == NULL) {
        return fail_null(error, ERROR_INVALID,
                         "The SQL depends on the columns of its sources, and one has no data yet. "
                         "Refresh or write it first.");
    }
    if (job->remote == NULL) {
        return duckdb_query_of(flow, input);
    }
    const SinkType *type = plan != NULL ? sink_type(plan, NULL) : NULL;
    const Sink sink = {.plan = plan, .input = input->output};
    return type != NULL && type->statement != NULL
               ? type->statement(job, &sink, error)
               : remote_query_of(job->remote, input->output, error);
}

json_t *flow_statements(Job *job, Flow *flow, const json_t *plan, GError **error)
{
    g_autoptr(json_t) statements = json_array();
    const json_t *sinks = json_member(plan, "sinks");
    const json_t *nodes = json_member(plan, "nodes");
    const json_t *last_node = json_array_get(nodes, json_array_size(nodes) - 1);
    const char *last = json_text_or(plan, "node", json_text(last_node, "id"));
    for (size_t i = 0; i < MAX(json_array_size(sinks), 1); i++) {
        const json_t *sink = json_array_get(sinks, i);
        const char *node = json_text_or(sink, "node", last);
        const Step *input = flow_step(flow, json_text_or(sink, "input", last));
        g_autofree char *sql = statement_of(job, flow, sink, input, error);
        TRY(sql != NULL || fail_in_node(error, node));
        json_array_append_new(statements, json_pack("{ss ss}", "node", node, "sql", sql));
    }
    return g_steal_pointer(&statements);
}
