#include "worker/flow/step.h"

#include "worker/engine/types.h"
#include "worker/flow/lineage.h"
#include "worker/remote/fetch.h"
#include "worker/remote/remote.h"

/* The engine binds every view under the one that it reads, each time. Storing the rows after
 * this many keeps a long flow's cost linear, and its depth within the engine's limit. */
enum {
    MOST_WEIGHT = 48,
    MOST_WEIGHT_WITHOUT_ROWS = 12, /* where storing costs next to nothing */
};

static void probe_free(Probe *probe)
{
    g_free(probe->field);
    g_free(probe->query);
    g_free(probe);
}

Step *step_new(Job *job, const json_t *node, const NodeType *type)
{
    Step *step = g_new0(Step, 1);
    *step = (Step){
        .job = job,
        .node = node,
        .type = type,
        .inputs = g_ptr_array_new(),
        .probes = g_ptr_array_new_with_free_func((GDestroyNotify)probe_free),
        .made = g_ptr_array_new_with_free_func((GDestroyNotify)relation_free),
    };
    return step;
}

void step_free(Step *step)
{
    g_ptr_array_unref(step->inputs);
    g_ptr_array_unref(step->probes);
    g_ptr_array_unref(step->made);
    g_free(step);
}

const char *step_id(const Step *step)
{
    return json_text_or(step->node, "id", "");
}

Step *step_input(const Step *step, size_t index)
{
    return step->inputs->pdata[index];
}

Sql *step_sql(const Step *step)
{
    return sql_new(&duckdb_dialect);
}

bool step_is_remote(const Step *step)
{
    return step->job->remote != NULL;
}

const Casts *step_casts(const Step *step)
{
    return step_is_remote(step) ? &portable_casts : &exact_casts;
}

bool step_adopt(Step *step, Relation *relation)
{
    TRY(relation);
    g_ptr_array_add(step->made, relation);
    step->output = relation;
    return true;
}

static bool reads_stream(const Step *step)
{
    if (step->made->len > 0) {
        return step->output->is_stream;
    }
    for (guint i = 0; i < step->inputs->len; i++) {
        if (step_input(step, i)->output->is_stream) {
            return true;
        }
    }
    return false;
}

static void trace(Step *step, const Sql *query, Relation *result)
{
    g_autoptr(GPtrArray) readable = g_ptr_array_new();
    for (guint i = 0; i <= step->inputs->len; i++) {
        Relation *each = i < step->inputs->len ? step_input(step, i)->output : step->output;
        if (each != NULL && !g_ptr_array_find(readable, each, NULL)) {
            g_ptr_array_add(readable, each);
        }
    }
    lineage_trace(step->job, sql_text(query), readable, result, step->examined);
}

/* What the engine refuses of the whole query it refuses of some field's part, if any is at fault.
 */
static Relation *define_remotely(Step *step, const char *query, GError **error)
{
    Remote *remote = step->job->remote;
    Relation *result = remote_define(remote, query, step_id(step), step->needs_order, error);
    for (guint i = 0; result == NULL && i < step->probes->len; i++) {
        const Probe *probe = step->probes->pdata[i];
        g_autoptr(GError) cause = NULL;
        g_autoptr(Relation) part = remote_define(remote, probe->query, NULL, false, &cause);
        if (part == NULL && g_str_equal(cause->message, (*error)->message)) {
            fail_in_field(error, "%s", probe->field);
            break;
        }
    }
    return result;
}

/* `columns` is NULL unless they are known. */
static bool define(Step *step, const Sql *query, const json_t *columns, GError **error)
{
    Relation *result = step_is_remote(step)
                           ? define_remotely(step, sql_text(query), error)
                           : relation_new_known(step->job, sql_text(query), columns, error);
    TRY(result);
    result->is_stream = reads_stream(step);
    if (step->examined != NULL) {
        trace(step, query, result);
    }
    step_adopt(step, result);
    int most_weight = step->has_rows ? MOST_WEIGHT : MOST_WEIGHT_WITHOUT_ROWS;
    return ++step->weight < most_weight || step_keep(step, error);
}

bool step_define(Step *step, const Sql *query, GError **error)
{
    return define(step, query, NULL, error);
}

bool step_define_rows(Step *step, const Sql *query, GError **error)
{
    return define(step, query, step->output->columns, error);
}

static bool check_storable(const Relation *relation, GError **error)
{
    JSON_EACH (column, relation->columns) {
        g_autoptr(DataType) type = type_parse(json_text(column, "type"));
        if (type_has_unnamed_members(type)) {
            return fail(
                error, ERROR_INVALID,
                "The column \"%s\" is a struct whose members have no names, which cannot be "
                "stored. Name them, as in {'x': 1, 'y': 2}.",
                json_text(column, "name"));
        }
    }
    return true;
}

bool step_keep(Step *step, GError **error)
{
    step->weight = 0;
    if (step->output->is_kept || step_is_remote(step)) {
        return true;
    }
    TRY(check_storable(step->output, error));
    if (step->has_rows) {
        return relation_keep(step->job, step->output, error);
    }
    const Relation *former = step->output;
    TRY(step_adopt(step, relation_new_empty(step->job, former->columns, error)));
    step->output->origins = json_incref(former->origins);
    g_free(step->output->query);
    step->output->query = sql_format("FROM {name}", former->name);
    return true;
}

bool step_settle(Step *step, GError **error)
{
    return !(step->is_unsteady || step->output->is_stream) || step_keep(step, error);
}

bool step_count(Step *step, const char *condition, int64_t *count, GError **error)
{
    *count = 0;
    if (!step->has_rows) {
        return true;
    }
    TRY(step_settle(step, error));
    g_autofree char *query =
        sql_format("SELECT 1 FROM {name} WHERE {sql}", step->output->name, condition);
    return fetch_count(step->job, step->output, query, count, error);
}

bool step_refuse(const Step *step, const char *field, const char *what, GError **error)
{
    translator_refuse(step->job->remote->translator, what, error);
    return fail_in_field(error, "%s", field);
}

void step_warn(Step *step, const char *column, int64_t count, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    if (json_flag(step->node, "unnamed")) {
        job_warn(step->job, column, count, "%s", message);
    } else {
        job_warn(step->job, column, count, "Node \"%s\": %s", step_id(step), message);
    }
}

void step_probe_query(Step *step, const char *field, const char *query)
{
    if (!reads_stream(step)) {
        Probe *probe = g_new0(Probe, 1);
        *probe = (Probe){g_strdup(field), g_strdup(query)};
        g_ptr_array_add(step->probes, probe);
    }
}

void step_probe(Step *step, const char *field, const char *expression)
{
    g_autofree char *query = sql_format("SELECT {sql} FROM {name}", expression, step->output->name);
    step_probe_query(step, field, query);
}

bool fail_in_field(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *field = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_attach(error, "field", json_from_text(field));
    return false;
}

bool fail_in_expression(GError **error, const char *field)
{
    if (strstr((*error)->message, "must appear in the GROUP BY clause") != NULL) {
        g_clear_error(error);
        error_set(error, ERROR_INVALID, NULL,
                  "An aggregate needs a window here, as in sum(total) OVER (). To make one row of "
                  "each group, use a group_by node.");
    }
    return fail_in_field(error, "%s", field);
}

bool fail_in_node(GError **error, const char *id)
{
    ErrorCode code = error_code(*error);
    if (code == ERROR_CANCELLED || code == ERROR_DISK || error_attachment(*error, "node")) {
        return false;
    }
    const char *field = json_string_value(error_attachment(*error, "field"));
    if (id != NULL && field != NULL) {
        g_prefix_error(error, "Node \"%s\", field \"%s\": ", id, field);
    } else if (id != NULL) {
        g_prefix_error(error, "Node \"%s\": ", id);
    }
    error_attach(error, "node", id != NULL ? json_from_text(id) : NULL);
    return false;
}

bool fail_in_step(GError **error, const Step *step)
{
    return fail_in_node(error, json_flag(step->node, "unnamed") ? NULL : step_id(step));
}
