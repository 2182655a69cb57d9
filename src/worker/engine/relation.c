#include "worker/engine/relation.h"

#include "common/settings.h"
#include "common/text.h"
#include "worker/sql/builder.h"

/* The slash at its end is in no datasource's name or path. */
static char *next_name(void)
{
    static int count;
    return g_strdup_printf("step %d/", ++count);
}

static json_t *describe(Job *job, const Relation *relation, GError **error)
{
    g_autofree char *select = sql_format("FROM {name}", relation->name);
    return engine_describe(job->engine, select, error);
}

Relation *relation_new(Job *job, const char *query, GError **error)
{
    return relation_new_known(job, query, NULL, error);
}

Relation *relation_new_known(Job *job, const char *query, const json_t *columns, GError **error)
{
    g_autoptr(Relation) relation = g_new0(Relation, 1);
    relation->name = next_name();
    relation->query = g_strdup(query);
    g_autofree char *create = sql_format("CREATE TEMP VIEW {name} AS {sql}", relation->name, query);
    TRY(engine_execute(job->engine, create, error));

    relation->columns = columns != NULL ? json_deep_copy(columns) : describe(job, relation, error);
    TRY(relation->columns);
    if ((int64_t)json_array_size(relation->columns) > settings()->max_columns) {
        g_autofree char *count = text_count((int64_t)json_array_size(relation->columns), "column");
        g_autofree char *limit = text_number(settings()->max_columns);
        return fail_null(error, ERROR_LIMIT,
                         "There are %s; the limit is %s (MILLRACE_MAX_COLUMNS).", count, limit);
    }
    return g_steal_pointer(&relation);
}

char *relation_null_row(const json_t *columns)
{
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    sql_add(sql, "SELECT ");
    JSON_EACH (column, columns) {
        sql_separate(sql, column_index, ", ");
        sql_add(sql, "CAST(NULL AS {sql}) AS {name}", json_text(column, "type"),
                json_text(column, "name"));
    }
    return g_strdup(sql_text(sql));
}

Relation *relation_new_empty(Job *job, const json_t *columns, GError **error)
{
    g_autofree char *row = relation_null_row(columns);
    g_autofree char *query = sql_format("{sql} WHERE false", row);
    Relation *relation = relation_new(job, query, error);
    TRY(relation);
    relation->is_kept = true;
    return relation;
}

void relation_free(Relation *relation)
{
    g_free(relation->numbered);
    g_free(relation->name);
    g_free(relation->query);
    json_decref(relation->columns);
    json_decref(relation->origins);
    g_free(relation);
}

bool relation_keep(Job *job, Relation *relation, GError **error)
{
    if (relation->is_kept) {
        return true;
    }
    g_autofree char *table = next_name();
    g_autofree char *create =
        sql_format("CREATE TEMP TABLE {name} AS FROM {name}", table, relation->name);
    TRY(engine_execute(job->engine, create, error));

    /* The view keeps its name, so that views which read it read the table from now on. */
    g_autofree char *redirect =
        sql_format("CREATE OR REPLACE TEMP VIEW {name} AS FROM {name}", relation->name, table);
    TRY(engine_execute(job->engine, redirect, error));
    relation->is_kept = true;
    relation->is_stream = false;
    relation->has_gaps = false;
    g_clear_pointer(&relation->numbered, g_free);
    relation->is_one_scan = false;
    return true;
}

bool relation_count(Job *job, const Relation *relation, int64_t *rows, GError **error)
{
    g_autofree char *count = sql_format("SELECT count(*) FROM {name}", relation->name);
    return engine_count(job->engine, count, rows, error);
}

char *relation_numbered(const Relation *relation)
{
    if (relation->numbered != NULL) {
        return g_strdup(relation->numbered);
    }
    return sql_format("SELECT *, row_number() OVER () - 1 AS {name} FROM {name}", ROW_NUMBER,
                      relation->name);
}

char *relation_page(const Relation *relation, int64_t offset, int64_t limit)
{
    if (relation->numbered == NULL || relation->has_gaps) {
        return sql_format("FROM {name} LIMIT {int} OFFSET {int}", relation->name, limit, offset);
    }
    int64_t end = offset + MIN(limit, INT64_MAX - offset);
    return sql_format(
        "SELECT * EXCLUDE ({name}) FROM ({sql}) WHERE {name} >= {int} AND {name} < {int}",
        ROW_NUMBER, relation->numbered, ROW_NUMBER, offset, ROW_NUMBER, end);
}

json_t *relation_names(const Relation *relation)
{
    json_t *names = json_array();
    JSON_EACH (column, relation->columns) {
        json_array_append(names, json_member(column, "name"));
    }
    return names;
}

const json_t *relation_find_column(const Relation *relation, const char *name)
{
    /* DuckDB lets no two columns of a table differ only in ASCII case. */
    JSON_EACH (column, relation->columns) {
        if (g_ascii_strcasecmp(json_text(column, "name"), name) == 0) {
            return column;
        }
    }
    return NULL;
}

const json_t *relation_column(const Relation *relation, const char *name, GError **error)
{
    const json_t *column = relation_find_column(relation, name);
    if (column != NULL) {
        return column;
    }
    g_autofree const char **names = json_texts(relation->columns, "name");
    g_autofree char *advice = text_suggestion(name, names);
    return fail_null(error, ERROR_INVALID, "There is no column \"%s\".%s", name, advice);
}
