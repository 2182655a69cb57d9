#include "worker/sinks/widening.h"

#include "worker/engine/cast.h"
#include "worker/sql/builder.h"

static bool count_values(Job *job, const Relation *relation, const char *name, int64_t *count,
                         GError **error)
{
    g_autofree char *query = sql_format("SELECT count({name}) FROM {name}", name, relation->name);
    return engine_count(job->engine, query, count, error);
}

/* The type of a column of nulls says nothing: a bare NULL is an INTEGER. */
static char *choose_type(Job *job, const Relation *held, const Relation *added, const char *name,
                         GError **error)
{
    const char *held_type = json_text(relation_column(held, name, NULL), "type");
    const char *added_type = json_text(relation_column(added, name, NULL), "type");
    int64_t values = 0;
    TRY(g_str_equal(held_type, added_type) || count_values(job, added, name, &values, error));
    char *type = values == 0 ? g_strdup(held_type) : cast_wider_type(held_type, added_type);
    if (type != NULL) {
        return type;
    }
    TRY(count_values(job, held, name, &values, error));
    if (values == 0) {
        return g_strdup(added_type);
    }
    return fail_null(
        error, ERROR_INVALID,
        "The column \"%s\" is %s in the datasource and %s in the new rows, and no type "
        "holds both. Cast it to %s, or replace the datasource's rows.",
        name, held_type, added_type, held_type);
}

static json_t *choose_held_column(Job *job, const Relation *held, const Relation *added,
                                  const json_t *column, GError **error)
{
    const char *name = json_text(column, "name");
    if (relation_column(added, name, NULL) == NULL) {
        job_warn(job, name, 0, "The new rows have no column \"%s\", so it is NULL in them.", name);
        return json_share(column);
    }
    g_autofree char *type = choose_type(job, held, added, name, error);
    TRY(type);
    if (!json_text_is(column, "type", type)) {
        job_warn(job, name, 0, "The new rows widen the column \"%s\" from %s to %s.", name,
                 json_text(column, "type"), type);
    }
    return json_pack("{ss ss}", "name", name, "type", type);
}

json_t *widening_choose_columns(Job *job, const Relation *held, const Relation *added,
                                GError **error)
{
    g_autoptr(json_t) columns = json_array();
    JSON_EACH (column, held->columns) {
        json_t *chosen = choose_held_column(job, held, added, column, error);
        TRY(chosen);
        json_array_append_new(columns, chosen);
    }
    JSON_EACH (column, added->columns) {
        const char *name = json_text(column, "name");
        if (relation_column(held, name, NULL) == NULL) {
            job_warn(job, name, 0, "The column \"%s\" is new, so it is NULL in the earlier rows.",
                     name);
            json_array_append(columns, column);
        }
    }
    return g_steal_pointer(&columns);
}

Relation *widening_apply(Job *job, const Relation *relation, const json_t *columns, GError **error)
{
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    JSON_EACH (column, columns) {
        const char *name = json_text(column, "name");
        const char *type = json_text(column, "type");
        const json_t *own = relation_column(relation, name, NULL);
        g_autofree char *quoted = sql_format("{name}", name);
        g_autofree char *value = own != NULL
                                     ? cast_or_fail(quoted, json_text(own, "type"), type, name)
                                     : sql_format("NULL::{sql}", type);
        sql_add(query, column_index == 0 ? "SELECT " : ", ");
        sql_add(query, "{sql} AS {name}", value, name);
    }
    sql_add(query, " FROM {name}", relation->name);
    return relation_new(job, sql_text(query), error);
}
