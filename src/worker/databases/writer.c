#include "worker/databases/writer.h"

#include "common/text.h"
#include "worker/databases/fitting.h"
#include "worker/databases/literal.h"
#include "worker/databases/statement.h"
#include "worker/engine/types.h"
#include "worker/sql/computing.h"

typedef struct {
    Target *target;
    Change *change;
    bool is_new;        /* {into} starts empty */
    bool is_beside;     /* and is {work} */
    bool is_rebuilt;    /* so the rows that stay must be carried over */
    GPtrArray *columns; /* the table's, for each of the rows' */
    Relation *fitted;
    char *query; /* for those, if the database holds them */
} Writer;

static void writer_clear(Writer *writer)
{
    g_clear_pointer(&writer->columns, g_ptr_array_unref);
    g_clear_pointer(&writer->fitted, relation_free);
    g_free(writer->query);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_clear)

bool writer_check_names(const Dialect *dialect, const json_t *columns, GError **error)
{
    JSON_EACH (column, columns) {
        TRY(name_check_length(dialect, json_text(column, "name"), error));
    }
    return true;
}

static void add_definition(Sql *sql, const json_t *column, const char *zone)
{
    g_autofree char *created = name_to_create(sql->dialect, json_text(column, "name"));
    g_autoptr(DataType) type = type_parse(json_text(column, "type"));
    g_autofree char *precision = g_strdup_printf("%d", type->whole_digits + type->scale);
    g_autofree char *scale = g_strdup_printf("%d", type->scale);
    g_autofree char *zone_text = sql_string(sql->dialect, zone);
    g_autofree char *own_type =
        sql_fill(dialect_type(sql->dialect, type->text)->column,
                 SQL_PARTS("precision", precision, "scale", scale, "zone", zone_text));
    sql_add(sql, "{name} {sql}", created, own_type);
}

/* Refuses if the query finds something, whose words then stand in `message`. */
static bool refuse_any(Target *target, const char *query, const char *message, Advice advice,
                       GError **error)
{
    g_autoptr(json_t) rows = target_texts(target, query, error);
    TRY(rows);
    const char *found = json_string_value(json_array_get(json_array_get(rows, 0), 0));
    g_autofree char *words = found != NULL ? sql_fill(message, SQL_PARTS("it", found)) : NULL;
    return found == NULL || session_fail(target->session, words, advice, error);
}

static void write_beside(Writer *writer)
{
    writer->is_beside = true;
    target_set_mark(writer->target, "into", target_mark(writer->target, "work"));
    target_set_mark(writer->target, "into_text", target_mark(writer->target, "work_text"));
}

static bool create_table(Writer *writer, GError **error)
{
    Target *target = writer->target;
    const char *zone = json_text_or(target->session->job->request, "zone", "UTC");
    g_autoptr(Sql) definitions = sql_new(target->session->dialect);
    JSON_EACH (column, writer->change->rows->columns) {
        sql_separate(definitions, column_index, ", ");
        add_definition(definitions, column, zone);
    }
    target_set_mark(target, "definitions", sql_text(definitions));

    TRY(target->columns == NULL ||
        refuse_any(target, target->writing->dependents,
                   "cannot drop the table, because {it} depends on it", ADVICE_DEPENDENTS, error));
    if (!target->writing->has_transactional_ddl) {
        write_beside(writer);
    } else if (target->columns != NULL) {
        TRY(target_execute(target, "DROP TABLE {table}", error));
    }
    writer->is_new = true;
    return target_execute(target, target->writing->create, error) && target_describe(target, error);
}

static bool can_delete(Target *target)
{
    const char *probe = target->writing->delete_probe;
    return target->writing->clone == NULL ||
           (probe != NULL &&
            (target_execute(target, probe, NULL) || target->session->advice != ADVICE_UNSUPPORTED));
}

/* Makes {into} a table that the rows can go to. */
static bool prepare_table(Writer *writer, GError **error)
{
    WriteMode mode = writer->change->mode;
    if (writer->target->columns == NULL || mode == WRITE_RECREATE) {
        return create_table(writer, error);
    }
    if (mode == WRITE_APPEND || can_delete(writer->target)) {
        return true;
    }
    TRY(refuse_any(writer->target, writer->target->writing->uncloneable,
                   "rows cannot be replaced in a table with {it}, only appended", ADVICE_NONE,
                   error));
    writer->is_new = writer->is_rebuilt = true;
    write_beside(writer);
    return target_execute(writer->target, writer->target->writing->clone, error);
}

/* Sets a mark to `pattern` for each {column} among the `keys`, the `others`, or both. */
static void mark_columns(Writer *writer, const char *mark, const char *pattern,
                         const char *separator, bool keys, bool others)
{
    g_autoptr(Sql) list = sql_new(writer->target->session->dialect);
    JSON_EACH (own, writer->change->rows->columns) {
        const Column *column = writer->columns->pdata[own_index];
        if (json_has_text(writer->change->keys, json_text(own, "name")) ? keys : others) {
            g_autofree char *name = sql_name(list->dialect, column->name);
            g_autofree char *selected = column_selected(column, name);
            g_autofree char *prefix = g_strdup_printf("(%d)", INDEXED_CHARACTERS);
            g_autofree char *term =
                sql_fill(pattern, SQL_PARTS("column", name, "selected", selected, "prefix",
                                            column->is_long ? prefix : ""));
            sql_separate(list, list->text->len, separator);
            sql_add(list, "{sql}", term);
        }
    }
    target_set_mark(writer->target, mark, sql_text(list));
}

/* Rows that the database cannot fit to the table with DuckDB's care are fetched and loaded. */
static bool fit_held_rows(Writer *writer, GError **error)
{
    Session *session = writer->target->session;
    const Change *change = writer->change;
    g_autoptr(GError) obstacle = NULL;
    g_autoptr(Relation) fitted = fitting_apply(session, change->rows, writer->columns, &obstacle);
    writer->query = fitted != NULL ? change->held->select(session->job, fitted, &obstacle) : NULL;
    if (writer->query != NULL) {
        return true;
    }
    job_warn(session->job, NULL, 0,
             "The rows passed through Millrace, because %s cannot check them against the types of "
             "the table %s. To avoid that, give both the same types.",
             session->dialect->name, writer->target->table->sql);
    g_autoptr(Relation) rows = change->held->fetch(session->job, change->rows, error);
    TRY(rows);
    writer->fitted = fitting_apply(session, rows, writer->columns, error);
    return writer->fitted != NULL;
}

static bool fit_rows(Writer *writer, GError **error)
{
    Target *target = writer->target;
    const Change *change = writer->change;
    g_autoptr(json_t) names = relation_names(change->rows);
    writer->columns = fitting_find_columns(target->columns, names, target->table->sql, error);
    TRY(writer->columns);
    const char *assignment = target->writing->assignment;
    mark_columns(writer, "columns", "{column}", ", ", true, true);
    mark_columns(writer, "selected", "{selected} AS {column}", ", ", true, true);
    mark_columns(writer, "values", "s.{column}", ", ", true, true);
    mark_columns(writer, "keys", "{column}", ", ", true, false);
    mark_columns(writer, "key_prefixes", "{column}{prefix}", ", ", true, false);
    mark_columns(writer, "match", "t.{column} = s.{column}", " AND ", true, false);
    mark_columns(writer, "assignments", assignment != NULL ? assignment : "{column} = s.{column}",
                 ", ", false, true);
    target_set_mark(target, "slice", change->slice != NULL ? change->slice : "1 = 1");
    if (change->rows->is_remote) {
        return fit_held_rows(writer, error);
    }
    writer->fitted = fitting_apply(target->session, change->rows, writer->columns, error);
    return writer->fitted != NULL;
}

static bool load_rows(const Writer *writer, const char *mark, GError **error)
{
    Session *session = writer->target->session;
    const Load load = {target_mark(writer->target, mark), target_mark(writer->target, "columns"),
                       writer->columns, writer->fitted};
    job_set_phase(session->job, "writing the table");
    if (writer->query != NULL) {
        g_autofree char *insert =
            sql_fill(session->dialect->computing->insert,
                     SQL_PARTS("table", load.table, "columns", load.names, "query", writer->query));
        return session_execute(session, insert, error);
    }
    return writer->change->count == 0 || session->driver->load(session, &load, error);
}

static bool count_rows(Target *target, const char *query, int64_t *count, GError **error)
{
    g_autoptr(Relation) counted = target_query(target, query, error);
    TRY(counted);
    g_autofree char *select = sql_format("SELECT COLUMNS(*)::BIGINT FROM {name}", counted->name);
    return engine_count(target->session->job->engine, select, count, error);
}

/* Two texts may be one key to the database, as "a" and "A" are in many a collation. */
static bool refuse_equal_keys(const Writer *writer, GError **error)
{
    bool has_text = false;
    JSON_EACH (key, writer->change->keys) {
        const json_t *own =
            json_find(writer->change->rows->columns, "name", json_string_value(key));
        has_text |= type_family(json_text(own, "type")) == TYPE_TEXT;
    }
    if (!has_text) {
        return true;
    }
    g_autoptr(Relation) keys = target_query(
        writer->target, "SELECT {keys} FROM {stage} GROUP BY {keys} HAVING count(*) > 1", error);
    TRY(keys);
    g_autofree char *first =
        sql_format("SELECT concat_ws(', ', *COLUMNS(*)) FROM {name} LIMIT 1", keys->name);
    g_autofree char *key = NULL;
    TRY(engine_value(writer->target->session->job->engine, first, &key, error));
    return key == NULL ||
           fail_field(error, ERROR_CONTRACT, "keys",
                      "The key \"%s\" comes more than once in the rows to upsert, as %s compares "
                      "it. Keep one row for each key.",
                      key, writer->target->session->dialect->name);
}

/* For the first statement that holds the slice. A lost connection has its own advice. */
static bool blame_slice(const Session *session, GError **error)
{
    if (error_code(*error) != ERROR_REMOTE || session->advice != ADVICE_NONE) {
        return false;
    }
    g_autoptr(GError) refusal = g_steal_pointer(error);
    return fail_field(error, ERROR_REMOTE, "where",
                      "%s The database evaluates this condition: write it in its SQL, on columns "
                      "that the result has.",
                      refusal->message);
}

/* A row outside the slice would be added again by every run. */
static bool count_slice(const Writer *writer, GError **error)
{
    int64_t inside = 0;
    const char *query = "SELECT count(*) AS n FROM {stage} WHERE {slice}";
    TRY(count_rows(writer->target, query, &inside, error) ||
        blame_slice(writer->target->session, error));
    int64_t outside = writer->change->count - inside;
    if (outside > 0) {
        g_autofree char *count = text_count(outside, "row");
        job_warn(writer->target->session->job, NULL, outside,
                 "%s of the result did not match `where`, and stayed out of the table %s.", count,
                 writer->target->table->sql);
    }
    writer->change->count = inside;
    return true;
}

static bool fill_stage(const Writer *writer, GError **error)
{
    Target *target = writer->target;
    TRY(target_execute(target, target->writing->create_stage, error));
    target->has_stage = true;
    TRY(load_rows(writer, "stage", error));
    if (writer->change->mode == WRITE_UPSERT) {
        TRY(target_execute(target, target->writing->index_stage, error));
        TRY(refuse_equal_keys(writer, error));
    }
    return writer->change->slice == NULL || count_slice(writer, error);
}

static bool upsert_from_stage(Target *target, GError **error)
{
    bool assigns = target_mark(target, "assignments")[0] != '\0';
    g_autofree char *update =
        g_strconcat(" WHEN MATCHED THEN UPDATE SET ", target_mark(target, "assignments"), NULL);
    target_set_mark(target, "when_matched", assigns ? update : "");
    for (const char *const *each = target->writing->upsert; *each != NULL; each++) {
        if (assigns || strstr(*each, "{assignments}") == NULL) {
            TRY(target_execute(target, *each, error));
        }
    }
    return true;
}

static bool move_rows(const Writer *writer, GError **error)
{
    Target *target = writer->target;
    const Writing *writing = target->writing;
    const Change *change = writer->change;
    bool merges = change->mode == WRITE_UPSERT && !writer->is_new;
    bool is_staged = change->mode == WRITE_UPSERT || change->slice != NULL ||
                     target->session->driver->transact == NULL;
    TRY(!is_staged || fill_stage(writer, error));
    TRY(target_begin(target, error));
    if (change->mode == WRITE_REPLACE && !writer->is_new) {
        const char *delete =
            change->slice != NULL ? "DELETE FROM {into} WHERE {slice}" : "DELETE FROM {into}";
        TRY(target_execute(target, delete, error));
    }
    if (!is_staged) {
        return load_rows(writer, "into", error);
    }
    if (merges) {
        return upsert_from_stage(target, error);
    }
    const char *standard = "INSERT INTO {into} ({columns}) SELECT {columns} FROM {stage} "
                           "WHERE {slice}";
    TRY(target_execute(target, writing->insert != NULL ? writing->insert : standard, error));
    const char *carry = change->mode == WRITE_UPSERT ? writing->carry_other_keys
                        : change->slice != NULL      ? writing->carry_other_slices
                                                     : NULL;
    return !writer->is_rebuilt || target_execute(target, carry, error);
}

static bool put_in_place(Target *target, bool replaces, GError **error)
{
    if (!replaces) {
        return target_rename(target, "work", "table", error);
    }
    if (target->writing->swap != NULL) {
        return target_execute_all(target, target->writing->swap, error);
    }
    TRY(target_rename(target, "table", "old", error));
    if (!target_rename(target, "work", "table", error)) {
        target_rename(target, "old", "table", NULL);
        return false;
    }
    return target_execute(target, "DROP TABLE {old}", error);
}

bool writer_apply(Target *target, Change *change, GError **error)
{
    g_auto(Writer) writer = {target, change};
    bool existed = target->columns != NULL;
    TRY(writer_check_names(target->session->dialect, change->rows->columns, error));
    TRY(prepare_table(&writer, error));
    TRY(fit_rows(&writer, error));
    TRY(move_rows(&writer, error));
    if (writer.is_beside) {
        TRY(target_commit(target, error));
        TRY(put_in_place(target, existed, error));
        target_set_mark(target, "into", target_mark(target, "table"));
        TRY(target_begin(target, error));
    }
    if (change->post_sql != NULL &&
        !statement_run_script(target->session, change->post_sql, error)) {
        bool is_written = writer.is_beside || target->session->driver->transact == NULL;
        error_attach(error, "field", json_string("post_sql"));
        return fail_within(error, is_written ? "The rows were written, but `post_sql` failed. "
                                             : "`post_sql` failed. ");
    }
    return target_commit(target, error);
}
