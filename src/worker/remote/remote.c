#include "worker/remote/remote.h"

#include "common/settings.h"
#include "worker/engine/stream.h"

/* The second at which a table may be dropped follows this in its name. */
#define TABLE_PREFIX "millrace_until_"

enum {
    SPARE_SECONDS = 600, /* for the clocks of two installations that share a database */
};

static const Computing *computing_of(const Remote *remote)
{
    return remote->translator->dialect->computing;
}

static void drop_table(Session *session, const char *name)
{
    g_autoptr(Sql) drop = sql_new(session->dialect);
    sql_add(drop, "DROP TABLE IF EXISTS {name}", name);
    session_execute(session, sql_text(drop), NULL);
}

static void remote_free(void *data)
{
    Remote *remote = data;
    g_clear_pointer(&remote->session, session_close);
    g_autoptr(Session) session =
        remote->made_tables->len > 0 ? session_open_to_tidy(remote->job, remote->connection) : NULL;
    for (guint i = 0; session != NULL && i < remote->made_tables->len; i++) {
        drop_table(session, remote->made_tables->pdata[i]);
    }
    remote->job->remote = NULL;
    g_ptr_array_unref(remote->made_tables);
    translator_free(remote->translator);
    g_free(remote);
}

bool remote_begin(Job *job, const json_t *plan, bool may_store, GError **error)
{
    const json_t *connection = json_member(json_member(plan, "engine"), "connection");
    job->remote = NULL;
    if (connection == NULL) {
        return true;
    }
    const Database *database = database_of(connection, NULL);
    if (database == NULL || database->dialect->computing == NULL) {
        return fail_field(error, ERROR_INVALID, "engine",
                          "A connection of the type %s cannot compute a flow. Choose a postgresql, "
                          "trino, clickhouse or snowflake one.",
                          json_text_or(connection, "type", ""));
    }
    job->remote = g_new(Remote, 1);
    *job->remote = (Remote){
        .job = job,
        .connection = connection,
        .translator = translator_new(job, database->dialect, json_text_or(plan, "zone", "UTC")),
        .may_store = may_store,
        .is_for_view = json_flag(json_member(plan, "engine"), "is_for_view"),
        .made_tables = g_ptr_array_new_with_free_func(g_free),
    };
    job_defer(job, remote_free, job->remote);
    json_decref(job->computed_by);
    job->computed_by = json_pack("{ss ss}", "name", database->type, "version", "");
    return true;
}

bool remote_is_connection(const Job *job, const json_t *connection)
{
    return job->remote != NULL && connection != NULL &&
           json_equal(connection, job->remote->connection);
}

static bool note_version(Session *session, GError **error)
{
    g_autoptr(json_t) rows = session_rows(session, session->dialect->version_query, error);
    TRY(rows);
    const char *text = json_string_value(json_array_get(json_array_get(rows, 0), 0)) ?: "";
    const char *number = strchr(text, ' ');
    json_set_text(session->job->computed_by, "version", number != NULL ? number + 1 : text);
    return session->dialect->computing != NULL ||
           fail_field(error, ERROR_INVALID, "engine",
                      "%s is too old to compute a flow. Upgrade it, or run the flow on DuckDB.",
                      text);
}

Session *remote_session(Remote *remote, GError **error)
{
    if (remote->session != NULL) {
        return remote->session;
    }
    Job *job = remote->job;
    g_autoptr(Session) session = session_open(job, remote->connection, error);
    TRY(session != NULL && note_version(session, error));
    if (computing_of(remote)->isolation != NULL) {
        TRY(session_transact(session, TRANSACTION_BEGIN, error));
        TRY(session_execute(session, computing_of(remote)->isolation, error));
        TRY(remote->may_store || session_execute(session, session->dialect->read_only, error));
        remote->is_reading = true;
    }
    return remote->session = g_steal_pointer(&session);
}

void remote_stop_reading(Remote *remote)
{
    /* If this fails, so does the session's next statement, and if there is none it is no matter. */
    if (remote->is_reading) {
        session_transact(remote->session, TRANSACTION_COMMIT, NULL);
    }
    remote->is_reading = false;
}

bool remote_execute(Remote *remote, const char *template, const char *const *parts, GError **error)
{
    Session *session = remote_session(remote, error);
    TRY(session);
    g_autofree char *sql = sql_fill(template, parts);
    return session_execute(session, sql, error) || remote_blame(remote, error);
}

bool remote_blame(const Remote *remote, GError **error)
{
    const char *node = translator_explain(remote->translator, error);
    if (node != NULL) {
        g_prefix_error(error, "Node \"%s\": ", node);
        error_attach(error, "node", json_from_text(node));
    }
    return false;
}

static bool refuse_reading(void *state, duckdb_data_chunk chunk, GError **error)
{
    return fail(error, ERROR_INTERNAL, "Rows that another engine holds were read here.");
}

Relation *remote_stand_in(Remote *remote, Definition *definition, const json_t *columns,
                          GError **error)
{
    TRY(definition);
    g_autoptr(Relation) relation = stream_open(remote->job, columns, refuse_reading, NULL, error);
    TRY(relation);
    relation->is_remote = true;
    relation->is_stream = relation->is_one_scan = false;
    TRY(translator_add_stand_in(remote->translator, definition, relation->name, error));
    return g_steal_pointer(&relation);
}

Relation *remote_define(Remote *remote, const char *query, const char *label, bool keeps_order,
                        GError **error)
{
    g_autofree char *select = sql_format("FROM ({sql}\n)", query);
    g_autoptr(json_t) columns = engine_describe(remote->job->engine, select, error);
    TRY(columns);
    Definition *definition =
        translate_query(remote->translator, query, columns, label, keeps_order, error);
    return remote_stand_in(remote, definition, columns, error);
}

bool remote_statement(Remote *remote, const Relation *relation, StatementUse use,
                      const json_t *names, Statement *statement, GError **error)
{
    const Definition *definition = translator_find(remote->translator, relation->name);
    if (definition == NULL) {
        g_autofree char *query = sql_format("FROM {name}", relation->name);
        definition =
            translate_query(remote->translator, query, relation->columns, NULL, true, error);
        TRY(definition);
    }
    return statement_make(remote->translator, definition, use, names, statement, error);
}

/* Drops the tables of jobs that were killed, once those cannot be running any more. */
static bool sweep_tables(Session *session, GError **error)
{
    g_autofree char *prefix = sql_string(session->dialect, TABLE_PREFIX);
    g_autofree char *query =
        sql_fill(session->dialect->computing->leftovers, SQL_PARTS("prefix", prefix));
    g_autoptr(json_t) rows = session_rows(session, query, error);
    TRY(rows);
    JSON_EACH (row, rows) {
        const char *name = json_string_value(json_array_get(row, 0));
        int64_t until = g_ascii_strtoll(name + strlen(TABLE_PREFIX), NULL, 10);
        if (until > 0 && until < g_get_real_time() / G_USEC_PER_SEC) {
            drop_table(session, name);
        }
    }
    return true;
}

char *remote_name_table(Remote *remote, GError **error)
{
    Session *session = remote_session(remote, error);
    TRY(session);
    int64_t until = g_get_real_time() / G_USEC_PER_SEC + settings()->run_time_limit + SPARE_SECONDS;
    g_autofree char *name = g_strdup_printf(TABLE_PREFIX "%" G_GINT64_FORMAT "_%08x%08x", until,
                                            g_random_int(), g_random_int());
    if (computing_of(remote)->leftovers != NULL) {
        TRY(remote->made_tables->len > 0 || sweep_tables(session, error));
        g_ptr_array_add(remote->made_tables, g_strdup(name));
    }
    return sql_name(session->dialect, name);
}

static bool can_store(const Remote *remote, const Definition *definition)
{
    const char *kinds = computing_of(remote)->stored_kinds;
    const Table *table = &definition->table;
    for (guint i = 0; kinds != NULL && i < table->columns->len + table->order->len; i++) {
        const Term *term =
            i < table->columns->len
                ? table->columns->pdata[i]
                : ((const SortKey *)table->order->pdata[i - table->columns->len])->term;
        TRY(term->lack != NULL || strchr(kinds, kind_of(term->type)) != NULL);
    }
    return remote->may_store && definition->stored == NULL;
}

bool remote_store(Remote *remote, const Relation *relation, GError **error)
{
    Translator *translator = remote->translator;
    Definition *definition = translator_find(translator, relation->name);
    if (!can_store(remote, definition)) {
        return true;
    }
    Statement statement;
    TRY(statement_make(translator, definition, STATEMENT_STORE, NULL, &statement, error));
    g_autofree char *table = remote_name_table(remote, error);
    TRY(table);
    job_set_phase(remote->job, PREPARING_PHASE);
    for (const char *const *each = computing_of(remote)->store; *each != NULL; each++) {
        TRY(remote_execute(remote, *each, SQL_PARTS("table", table, "query", statement.query),
                           error));
    }
    definition->stored = hold(translator, g_steal_pointer(&table));
    return true;
}
