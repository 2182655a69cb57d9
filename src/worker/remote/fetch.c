#include "worker/remote/fetch.h"

#include "worker/databases/reader.h"
#include "worker/engine/cast.h"
#include "worker/remote/remote.h"

/* The engine has fewer types than DuckDB, and may have none for a time with no zone. */
static char *in_own_type(const json_t *sent, const json_t *column)
{
    g_autofree char *value = sql_format("{name}", json_text(sent, "name"));
    const char *from = json_text(sent, "type");
    const char *to = json_text(column, "type");
    if (kind_of(from) == 'z' && kind_of(to) == 's') {
        return sql_format("timezone('UTC', {sql})", value);
    }
    return cast_or_fail(value, from, to, json_text(column, "name"));
}

static Relation *as_columns(Job *job, const Relation *sent, const json_t *columns, GError **error)
{
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    JSON_EACH (column, columns) {
        g_autofree char *value = in_own_type(json_array_get(sent->columns, column_index), column);
        sql_add(sql, "{sql} {sql} AS {name}", column_index == 0 ? "SELECT" : ",", value,
                json_text(column, "name"));
    }
    sql_add(sql, " FROM {name}", sent->name);
    Relation *relation = relation_new(job, sql_text(sql), error);
    TRY(relation);
    relation->is_stream = sent->is_stream;
    relation->is_one_scan = sent->is_one_scan;
    return relation;
}

Relation *fetch_relation(Job *job, const Relation *relation, bool as_stream, GError **error)
{
    Remote *remote = job->remote;
    Statement statement;
    TRY(remote_statement(remote, relation, STATEMENT_FETCH, NULL, &statement, error));
    Session *session = remote_session(remote, error);
    TRY(session);
    g_autofree char *query =
        sql_fill(session->dialect->subquery, SQL_PARTS("query", statement.query));
    g_autoptr(Relation) sent = reader_open(session, query, &(ReadOptions){statement.order}, error);
    g_autoptr(Relation) rows =
        sent != NULL ? as_columns(job, sent, relation->columns, error) : NULL;
    TRY((rows != NULL && (as_stream || relation_keep(job, rows, error))) ||
        remote_blame(remote, error));
    return g_steal_pointer(&rows);
}

char *fetch_query(Job *job, const Relation *read, const char *query, GError **error)
{
    if (!read->is_remote) {
        return g_strdup(query);
    }
    g_autoptr(Relation) asked = relation_new(job, query, error);
    TRY(asked);
    g_autoptr(Relation) answer = fetch_relation(job, asked, false, error);
    return answer != NULL ? sql_format("FROM {name}", answer->name) : NULL;
}

char *fetch_first_rows(Job *job, const Relation *read, const char *query, int64_t limit,
                       GError **error)
{
    g_autofree char *first = sql_format("FROM ({sql}\n) LIMIT {int}", query, limit);
    return fetch_query(job, read, first, error);
}

json_t *fetch_rows(Job *job, const Relation *read, const char *query, GError **error)
{
    g_autofree char *here = fetch_query(job, read, query, error);
    return here != NULL ? engine_rows(job->engine, here, error) : NULL;
}

bool fetch_count(Job *job, const Relation *read, const char *query, int64_t *count, GError **error)
{
    g_autofree char *counting = query != NULL
                                    ? sql_format("SELECT count(*) FROM ({sql}\n)", query)
                                    : sql_format("SELECT count(*) FROM {name}", read->name);
    g_autofree char *here = fetch_query(job, read, counting, error);
    return here != NULL && engine_count(job->engine, here, count, error);
}
