#include "worker/sources/source.h"
#include "worker/engine/stream.h"
#include "worker/flow/lineage.h"
#include "worker/flow/node.h"
#include "worker/remote/snapshots.h"
#include "worker/remote/tables.h"

/* The types of declared columns are as a user wrote them, so they are no SQL yet. */
static Relation *open_declared(Job *job, const json_t *declared, GError **error)
{
    g_autoptr(json_t) columns = json_deep_copy(declared);
    TRY(stream_check_names(columns, error) || fail_in_field(error, "source.columns"));
    JSON_EACH (column, columns) {
        g_autofree char *type = engine_type(job->engine, json_text(column, "type"), error);
        TRY(type != NULL || fail_in_field(error, "source.columns[%zu].type", column_index));
        json_set_text(column, "type", type);
    }
    return relation_new_empty(job, columns, error);
}

/* Leaves the step with no output where the columns are not known yet. */
static bool open_source(Step *step, const json_t *source, GError **error)
{
    const json_t *given = json_member(source, "columns");
    if (json_text_is(source, "type", "snapshot") && json_flag(source, "declared") &&
        json_array_size(given) > 0) {
        return step_adopt(step, open_declared(step->job, given, error));
    }
    if (step->has_rows) {
        return step_adopt(step, source_open(step->job, source, error));
    }
    g_autoptr(json_t) columns = source_columns(step->job, source, error);
    TRY(columns);
    return json_array_size(columns) == 0 ||
           step_adopt(step, relation_new_empty(step->job, columns, error));
}

static bool open_on_engine(Step *step, const json_t *source, GError **error)
{
    Remote *remote = step->job->remote;
    if (json_text_is(source, "type", "live_table")) {
        return step_adopt(step, remote_open_table(remote, json_text(source, "table"), step_id(step),
                                                  step->has_rows, error));
    }
    if (json_flag(source, "declared")) {
        TRY(open_source(step, source, error));
        const char *query = step->output != NULL ? step->output->query : NULL;
        return query == NULL ||
               step_adopt(step, remote_define(remote, query, step_id(step), false, error));
    }
    return step_adopt(step,
                      remote_open_snapshot(remote, source, step_id(step), step->has_rows, error));
}

/* This needs no data, so it is known when the flow is saved. */
static bool check_reach(const Step *step, GError **error)
{
    const Remote *remote = step->job->remote;
    const Dialect *dialect = remote->translator->dialect;
    const json_t *connection = json_member(step->node, "connection");
    if (connection != NULL ? remote_is_connection(step->job, connection)
                           : dialect->computing->reads_snapshots) {
        return true;
    }
    const char *field = connection != NULL ? "connection" : "datasource";
    const char *what =
        connection != NULL ? "a table of another connection" : "a datasource's snapshot";
    if (remote->is_for_view) {
        return fail_field(error, ERROR_INVALID, field,
                          "A view is a query that %s runs by itself, and this is %s, which it "
                          "cannot read. Read a live table of the view's connection, or write a "
                          "table instead.",
                          dialect->name, what);
    }
    return fail_field(error, ERROR_INVALID, field,
                      "The flow's engine is %s, and this is %s, which it cannot read. Read a live "
                      "table of the engine's connection, or run the flow on DuckDB.",
                      dialect->name, what);
}

static bool compile_source(Step *step, GError **error)
{
    const json_t *source = json_member(step->node, "source");
    if (step_is_remote(step)) {
        TRY(check_reach(step, error) && (source == NULL || open_on_engine(step, source, error)));
    } else {
        TRY(source == NULL || open_source(step, source, error));
    }
    step->is_unsteady = step->is_live;
    if (step->output != NULL && step->examined != NULL) {
        lineage_start(step->output, step_id(step));
    }
    return true;
}

const NodeType source_node = {.op = "source", .inputs = INPUTS_NONE, .compile = compile_source};
