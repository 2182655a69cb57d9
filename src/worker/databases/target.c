#include "worker/databases/target.h"

#include "worker/databases/reader.h"
#include "worker/databases/text_decoders.h"

void target_set_mark(Target *target, const char *mark, const char *sql)
{
    /* sql_fill takes the first of a name. */
    g_ptr_array_insert(target->marks, 0, g_strdup(sql));
    g_ptr_array_insert(target->marks, 0, g_strdup(mark));
}

const char *target_mark(const Target *target, const char *mark)
{
    const char *const *marks = (const char *const *)target->marks->pdata;
    while (!g_str_equal(*marks, mark)) {
        marks += 2;
    }
    return marks[1];
}

static char *fill(const Target *target, const char *pattern)
{
    return sql_fill(pattern, (const char *const *)target->marks->pdata);
}

bool target_execute(Target *target, const char *pattern, GError **error)
{
    g_autofree char *sql = pattern != NULL ? fill(target, pattern) : NULL;
    return session_execute(target->session, sql, error);
}

bool target_execute_all(Target *target, const char *const *patterns, GError **error)
{
    for (; patterns != NULL && *patterns != NULL; patterns++) {
        TRY(target_execute(target, *patterns, error));
    }
    return true;
}

json_t *target_texts(Target *target, const char *pattern, GError **error)
{
    g_autofree char *query = pattern != NULL ? fill(target, pattern) : NULL;
    return query != NULL ? session_rows(target->session, query, error) : json_array();
}

Relation *target_query(Target *target, const char *pattern, GError **error)
{
    g_autofree char *query = fill(target, pattern);
    return reader_read_all(target->session, query, error);
}

/* A driver may report an instant as a plain timestamp, which would be written in the wrong zone. */
static bool find_instants(Target *target, GPtrArray *columns, GError **error)
{
    g_autoptr(json_t) rows = target_texts(target, target->writing->zoned, error);
    TRY(rows);
    JSON_EACH (row, rows) {
        for (guint i = 0; i < columns->len; i++) {
            Column *column = columns->pdata[i];
            if (json_has_text(row, column->name)) {
                column_set_from_text(column, INSTANT_TYPE);
            }
        }
    }
    return true;
}

bool target_describe(Target *target, GError **error)
{
    g_clear_pointer(&target->columns, g_ptr_array_unref);
    g_autoptr(GPtrArray) columns =
        session_describe(target->session, target_mark(target, "into"), error);
    TRY(columns != NULL && find_instants(target, columns, error));
    const Driver *driver = target->session->driver;
    TRY(driver->find_rules == NULL ||
        driver->find_rules(target->session, target_mark(target, "into"), columns, error));
    target->columns = g_steal_pointer(&columns);
    return true;
}

bool target_begin(Target *target, GError **error)
{
    if (target->is_in_transaction) {
        return true;
    }
    target->is_in_transaction = true;
    TRY(session_transact(target->session, TRANSACTION_BEGIN, error));
    bool locks = target->columns != NULL &&
                 g_str_equal(target_mark(target, "into"), target_mark(target, "table"));
    return !locks || target_execute(target, target->writing->lock_table, error);
}

bool target_commit(Target *target, GError **error)
{
    TRY(session_transact(target->session, TRANSACTION_COMMIT, error));
    target->is_in_transaction = false;
    return true;
}

bool target_rename(Target *target, const char *from, const char *to, GError **error)
{
    g_autofree char *to_name = g_strconcat(to, "_name", NULL);
    target_set_mark(target, "from", target_mark(target, from));
    target_set_mark(target, "to", target_mark(target, to));
    target_set_mark(target, "to_name", target_mark(target, to_name));
    return target_execute(target, target->writing->rename, error);
}

/* Sets {mark} and {mark_name} for a table beside the target. */
static void name_table(Target *target, const char *mark, const char *name)
{
    g_autofree char *quoted = sql_name(target->session->dialect, name);
    g_autofree char *whole = g_strconcat(target->table->qualifier, quoted, NULL);
    g_autofree char *name_mark = g_strconcat(mark, "_name", NULL);
    target_set_mark(target, mark, whole);
    target_set_mark(target, name_mark, quoted);
}

static void set_text_mark(Target *target, const char *mark, const char *text)
{
    g_autofree char *string = sql_string(target->session->dialect, text);
    target_set_mark(target, mark, string);
}

/* The start of a name says whose it is, and the random rest keeps two writers apart. */
static void name_tables(Target *target)
{
    const TableName *table = target->table;
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, table->name, -1);
    g_autofree char *prefix = g_strdup_printf("millrace_%.8s_", hash);
    g_autofree char *stage = g_strdup_printf("%s%08x_new", prefix, g_random_int());
    g_autofree char *work = g_strdup_printf("%s%08x_all", prefix, g_random_int());
    g_autofree char *old = g_strdup_printf("%s%08x_old", prefix, g_random_int());
    name_table(target, "table", table->name);
    name_table(target, "into", table->name);
    name_table(target, "stage", stage);
    name_table(target, "work", work);
    name_table(target, "old", old);
    if (target->writing->temporary_prefix != NULL) {
        g_autofree char *name = g_strconcat(target->writing->temporary_prefix, stage, NULL);
        g_autofree char *quoted = sql_name(target->session->dialect, name);
        target_set_mark(target, "stage", quoted);
    }
    target_set_mark(target, "qualifier", table->qualifier);
    target_set_mark(target, "catalog", table->catalog_qualifier);
    set_text_mark(target, "table_text", table->name);
    set_text_mark(target, "whole_text", table->sql);
    set_text_mark(target, "into_text", table->name);
    set_text_mark(target, "work_text", work);
    set_text_mark(target, "schema_text", table->schema);
    set_text_mark(target, "prefix_text", prefix);
}

static bool describe_if_there(Target *target, GError **error)
{
    g_autoptr(GError) problem = NULL;
    target->session->advice = ADVICE_NONE;
    if (!target_describe(target, &problem) && target->session->advice != ADVICE_TABLE) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
    return true;
}

/* A write that was killed between two renames has left the table's rows under another name. */
static bool clear_leftovers(Target *target, GError **error)
{
    g_autoptr(json_t) rows = target_texts(target, target->writing->leftovers, error);
    TRY(rows);
    JSON_EACH (row, rows) {
        const char *name = json_string_value(json_array_get(row, 0));
        name_table(target, "leftover", name);
        if (target->columns == NULL && g_str_has_suffix(name, "_old")) {
            TRY(target_rename(target, "leftover", "table", error));
            TRY(target_describe(target, error));
        } else {
            TRY(target_execute(target, "DROP TABLE {leftover}", error));
        }
    }
    return true;
}

/* The writer whose lock was waited for may have created it. */
static bool describe_if_created(Target *target, GError **error)
{
    if (target->writing->lock == NULL) {
        return true;
    }
    TRY(target_execute(target, "SAVEPOINT looking", error));
    TRY(describe_if_there(target, error));
    return target->columns != NULL ||
           target_execute(target, "ROLLBACK TO SAVEPOINT looking", error);
}

/* The table may change until it is locked, and an error would end the transaction. */
static bool lock_and_describe(Target *target, GError **error)
{
    if (!target->writing->has_transactional_ddl) {
        TRY(target_execute(target, target->writing->lock, error));
        return describe_if_there(target, error) && clear_leftovers(target, error);
    }
    TRY(describe_if_there(target, error));
    TRY(target_begin(target, error));
    TRY(target_execute(target, target->writing->lock, error));
    return target->columns != NULL ? target_describe(target, error)
                                   : describe_if_created(target, error);
}

static void target_free(void *data)
{
    Target *target = data;
    g_clear_pointer(&target->own_session, session_close);
    g_clear_pointer(&target->table, table_name_free);
    g_clear_pointer(&target->columns, g_ptr_array_unref);
    g_ptr_array_unref(target->marks);
    g_free(target);
}

Target *target_open(Job *job, const json_t *connection, Session *session, const char *table,
                    GError **error)
{
    Target *target = g_new0(Target, 1);
    target->marks = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(target->marks, NULL);
    job_defer(job, target_free, target);

    target->own_session = session == NULL ? session_open(job, connection, error) : NULL;
    target->session = session != NULL ? session : target->own_session;
    TRY(target->session);
    target->writing = &target->session->dialect->writing;
    target->table = table_name_parse(target->session->dialect, connection, table, error);
    TRY(target->table);
    name_tables(target);
    TRY(lock_and_describe(target, error));
    return target;
}

void target_close(Target *target)
{
    /* Where DROP commits, it must not come before the rollback. */
    bool is_undone = !target->is_in_transaction ||
                     session_transact(target->session, TRANSACTION_ROLL_BACK, NULL);
    if (is_undone && target->writing->temporary_prefix == NULL) {
        target_execute(target, target->has_stage ? "DROP TABLE {stage}" : NULL, NULL);
        if (!g_str_equal(target_mark(target, "into"), target_mark(target, "table"))) {
            target_execute(target, "DROP TABLE {work}", NULL);
        }
    }
    g_clear_pointer(&target->own_session, session_close);
    target->session = NULL;
}
