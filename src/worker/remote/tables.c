#include "worker/remote/tables.h"

#include "worker/databases/reader.h"
#include "worker/remote/fetch.h"
#include "worker/translate/spelling.h"

/* Gives it the type that an import would. Leaves it none if the database cannot say. */
static bool measure_column(Session *session, const TableName *table, json_t *column, bool has_rows,
                           GError **error)
{
    const char *template = session->dialect->computing->extremes;
    if (template == NULL) {
        return true;
    }
    g_autofree char *name = sql_name(session->dialect, json_text(column, "name"));
    g_autofree char *rows = g_strdup_printf("%s WHERE %s", table->sql, has_rows ? "true" : "false");
    g_autofree char *query = sql_fill(template, SQL_PARTS("column", name, "table", rows));
    size_t warnings = json_array_size(session->job->warnings);
    g_autoptr(Relation) extremes = reader_read_all(session, query, error);
    TRY(extremes);
    job_drop_warnings_after(session->job, warnings);
    const char *type = json_text(json_array_get(extremes->columns, 0), "type");
    json_set_text(column, "type", kind_of(type) == 'n' ? type : NULL);
    return true;
}

static void set_value(Remote *remote, json_t *entry, const Column *column)
{
    Translator *translator = remote->translator;
    g_autoptr(Sql) value = sql_new(translator->dialect);
    sql_add(value, "t.{name}", column->name);
    if (json_text(entry, "type") == NULL) {
        json_set_text(entry, "type", "VARCHAR");
        json_set_text(entry, "lack", "holds numbers that no DECIMAL can");
    } else if (!column->is_opaque) {
        json_set_text(entry, "value", sql_text(value));
    } else if (json_text_is(entry, "type", "VARCHAR") && has_clause(translator, "opaque column")) {
        json_set_text(
            entry, "value",
            spell_clause(translator, "opaque column", SQL_PARTS("column", sql_text(value))));
    } else {
        json_set_text(entry, "lack", "has a type that DuckDB lacks");
    }
}

Relation *remote_open_table(Remote *remote, const char *table, const char *label, bool has_rows,
                            GError **error)
{
    Session *session = remote_session(remote, error);
    TRY(session);
    g_autoptr(TableName) name =
        table_name_parse(session->dialect, remote->connection, table, error);
    TRY(name);
    g_autoptr(GPtrArray) described = session_describe(session, name->sql, error);
    TRY(described);
    g_autoptr(json_t) columns = json_array();
    for (guint i = 0; i < described->len; i++) {
        const Column *column = described->pdata[i];
        json_t *entry = json_pack("{ss ss?}", "name", column->name, "type", column->type);
        json_array_append_new(columns, entry);
        TRY(column->type != NULL || measure_column(session, name, entry, has_rows, error));
        set_value(remote, entry, column);
    }
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_ptr_array_add(tables, name->sql);
    Definition *definition = translate_tables(remote->translator, tables, columns, label, error);
    return remote_stand_in(remote, definition, columns, error);
}

static json_t *column_names(const Relation *relation, const Dialect *dialect)
{
    json_t *names = json_array();
    JSON_EACH (column, relation->columns) {
        g_autofree char *name = dialect != NULL ? name_to_create(dialect, json_text(column, "name"))
                                                : g_strdup_printf("c%zu", column_index + 1);
        json_array_append_new(names, json_string(name));
    }
    return names;
}

static char *select_held(Job *job, const Relation *rows, GError **error)
{
    g_autoptr(json_t) names = column_names(rows, NULL);
    Statement statement;
    TRY(remote_statement(job->remote, rows, STATEMENT_RESULT, names, &statement, error));
    return g_strdup(statement.query);
}

static Relation *fetch_held(Job *job, const Relation *rows, GError **error)
{
    return fetch_relation(job, rows, false, error);
}

const HeldRows remote_held_rows = {.select = select_held, .fetch = fetch_held};

char *remote_view_statement(Remote *remote, const Relation *relation, const char *view,
                            GError **error)
{
    const Dialect *dialect = remote->translator->dialect;
    g_autoptr(TableName) name = table_name_parse(dialect, remote->connection, view, error);
    TRY(name != NULL && writer_check_names(dialect, relation->columns, error));
    g_autoptr(json_t) names = column_names(relation, dialect);
    Statement statement;
    TRY(remote_statement(remote, relation, STATEMENT_VIEW, names, &statement, error));
    return sql_fill(dialect->computing->view,
                    SQL_PARTS("view", name->sql, "query", statement.query));
}

/* A view that reads itself, even through others, is refused only once it is read. */
static bool create_readable(Session *session, const TableName *view, const char *create,
                            GError **error)
{
    TRY(session_execute(session, create, error));
    g_autoptr(GPtrArray) columns = session_describe(session, view->sql, error);
    return columns != NULL;
}

static bool recreate_view(Session *session, const TableName *view, const char *create,
                          GError **error)
{
    g_autofree char *text = sql_string(session->dialect, view->sql);
    g_autofree char *query =
        sql_fill(session->dialect->computing->view_grants, SQL_PARTS("view_text", text));
    g_autofree char *drop = g_strconcat("DROP VIEW IF EXISTS ", view->sql, NULL);
    g_autoptr(json_t) grants = session_rows(session, query, error);
    TRY(grants != NULL && session_execute(session, drop, error));
    TRY(session_execute(session, create, error));
    JSON_EACH (grant, grants) {
        TRY(session_execute(session, json_string_value(json_array_get(grant, 0)), error));
    }
    return true;
}

/* For a database that replaces a view only by one that starts with the same columns. */
static bool replace_or_recreate(Session *session, const TableName *view, const char *create,
                                GError **error)
{
    g_autoptr(GError) refusal = NULL;
    if (create_readable(session, view, create, &refusal)) {
        return true;
    }
    TRY(session_transact(session, TRANSACTION_ROLL_BACK, error));
    TRY(session_transact(session, TRANSACTION_BEGIN, error));
    if (recreate_view(session, view, create, error)) {
        return true;
    }
    /* Unless another view is in the way, the first refusal says more. */
    if (session->advice != ADVICE_DEPENDENTS) {
        g_clear_error(error);
        g_propagate_error(error, g_steal_pointer(&refusal));
    }
    return false;
}

bool remote_replace_view(Remote *remote, const Relation *relation, const char *view, GError **error)
{
    g_autofree char *create = remote_view_statement(remote, relation, view, error);
    TRY(create);
    Session *session = remote_session(remote, error);
    TRY(session);
    if (session->dialect->computing->view_grants == NULL) {
        return session_execute(session, create, error);
    }
    g_autoptr(TableName) name = table_name_parse(session->dialect, remote->connection, view, NULL);
    TRY(session_transact(session, TRANSACTION_BEGIN, error));
    TRY(replace_or_recreate(session, name, create, error));
    return session_transact(session, TRANSACTION_COMMIT, error);
}
