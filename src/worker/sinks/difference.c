#include "worker/sinks/difference.h"

#include "worker/engine/cast.h"
#include "worker/sinks/examples.h"
#include "worker/sinks/keys.h"
#include "worker/sinks/sink.h"
#include "worker/sources/source.h"

/* How many more times a row comes after than before. */
#define GAIN "\"gain/\""

typedef struct {
    Job *job;
    json_t *report;
    json_t *shared;  /* the columns that both have */
    json_t *keys;    /* NULL without any */
    Relation *delta; /* the distinct rows whose GAIN is not 0 */
} Comparison;

static void comparison_clear(Comparison *comparison)
{
    json_decref(comparison->report);
    json_decref(comparison->shared);
    json_decref(comparison->keys);
    g_clear_pointer(&comparison->delta, relation_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

static void compare_columns(Comparison *comparison, const Relation *before, const Relation *after)
{
    const json_t *report = comparison->report;
    JSON_EACH (column, after->columns) {
        const char *name = json_text(column, "name");
        const json_t *old = before != NULL ? relation_column(before, name, NULL) : NULL;
        json_array_append(old ? comparison->shared : json_member(report, "columns_added"), column);
        if (old != NULL && !json_text_is(old, "type", json_text(column, "type"))) {
            json_array_append_new(json_member(report, "columns_retyped"),
                                  json_pack("{ss ss ss}", "name", name, "from",
                                            json_text(old, "type"), "to",
                                            json_text(column, "type")));
        }
    }
    JSON_EACH (column, before != NULL ? before->columns : NULL) {
        if (relation_column(after, json_text(column, "name"), NULL) == NULL) {
            json_array_append(json_member(report, "columns_dropped"), column);
        }
    }
}

/* A retyped column is compared as text, after a cast to a type for both wherever that is exact. */
static void add_side(Sql *sql, const Comparison *comparison, const Relation *side,
                     const Relation *other)
{
    sql_add(sql, "SELECT ");
    JSON_EACH (column, comparison->shared) {
        const char *name = json_text(column, "name");
        const char *type = json_text(relation_column(side, name, NULL), "type");
        const char *other_type = json_text(relation_column(other, name, NULL), "type");
        if (g_str_equal(type, other_type)) {
            sql_add(sql, "{name} AS {name}, ", name, name);
            continue;
        }
        g_autofree char *wider = cast_wider_type(type, other_type);
        g_autofree char *quoted = sql_format("{name}", name);
        g_autofree char *widened = cast_or_null(quoted, type, wider != NULL ? wider : type);
        sql_add(sql, "coalesce(({sql})::VARCHAR, {name}::VARCHAR) AS {name}, ", widened, name,
                name);
    }
}

static bool find_delta(Comparison *comparison, const Relation *before, const Relation *after,
                       GError **error)
{
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    sql_add(query, "SELECT * EXCLUDE (\"side/\"), sum(\"side/\")::BIGINT AS " GAIN " FROM (");
    add_side(query, comparison, before, after);
    sql_add(query, "-1 AS \"side/\" FROM {name} UNION ALL ", before->name);
    add_side(query, comparison, after, before);
    sql_add(query, "1 FROM {name}) GROUP BY ALL HAVING " GAIN " <> 0", after->name);
    comparison->delta = relation_new(comparison->job, sql_text(query), error);
    return comparison->delta != NULL && relation_keep(comparison->job, comparison->delta, error);
}

static bool report_count(Comparison *comparison, const char *member, const char *query,
                         int64_t less, GError **error)
{
    int64_t count = 0;
    TRY(engine_count(comparison->job->engine, query, &count, error));
    json_set_int(comparison->report, member, count - less);
    return true;
}

static bool report_examples(Comparison *comparison, const char *kind, const char *query,
                            const json_t *columns, GError **error)
{
    g_autoptr(json_t) names = examples_choose_columns(comparison->keys, columns);
    json_t *examples = examples_fetch(comparison->job, query, names, error);
    TRY(examples);
    json_object_set_new(json_member(comparison->report, "examples"), kind, examples);
    return true;
}

/* Each example is one cell: the row's keys, the column, and its value before and after. */
static bool report_changed_cells(Comparison *comparison, GError **error)
{
    const json_t *keys = comparison->keys;
    g_autoptr(Sql) pairs = sql_new(&duckdb_dialect);
    g_autoptr(Sql) cells = sql_new(&duckdb_dialect);
    JSON_EACH (column, comparison->shared) {
        const char *name = json_text(column, "name");
        sql_separate(cells, column_index, ", ");
        sql_add(cells,
                "{'place': {int}, 'name': {text}, 'old': old.{name}::VARCHAR, "
                "'new': new.{name}::VARCHAR}",
                (int64_t)column_index, name, name, name);
    }
    sql_add(pairs, "SELECT ");
    JSON_EACH (key, keys) {
        sql_add(pairs, "new.{name}, ", json_string_value(key));
    }
    sql_add(pairs,
            "[{sql}] AS \"cells/\" FROM (FROM {name} WHERE " GAIN " < 0) AS old "
            "JOIN (FROM {name} WHERE " GAIN " > 0) AS new ON ",
            sql_text(cells), comparison->delta->name, comparison->delta->name);
    keys_add_match(pairs, keys, "old", "new");

    g_autofree char *query = sql_format(
        "SELECT {names}, \"cell/\".name AS \"column/\", \"cell/\".old AS \"before/\", "
        "\"cell/\".new AS \"after/\" FROM (SELECT {names}, unnest(\"cells/\") AS \"cell/\" FROM "
        "({sql} LIMIT {int})) WHERE \"cell/\".old IS DISTINCT FROM \"cell/\".new "
        "ORDER BY {names}, \"cell/\".place",
        keys, keys, sql_text(pairs), (int64_t)EXAMPLE_ROWS, keys);
    g_autoptr(json_t) names = json_deep_copy(keys);
    g_autoptr(json_t) inner = json_pack("[sss]", "column/", "before/", "after/");
    json_array_extend(names, inner);
    json_t *examples = examples_fetch(comparison->job, query, names, error);
    TRY(examples);
    json_t *headings = json_deep_copy(keys);
    g_autoptr(json_t) outer = json_pack("[sss]", "column", "before", "after");
    json_array_extend(headings, outer);
    json_object_set_new(examples, "columns", headings);
    json_object_set_new(json_member(comparison->report, "examples"), "changed", examples);
    return true;
}

static bool report_changed(Comparison *comparison, GError **error)
{
    g_autofree char *count =
        sql_format("SELECT coalesce(sum(changed), 0) FROM (SELECT least(sum(greatest(" GAIN
                   ", 0)), sum(greatest(-" GAIN ", 0))) AS changed FROM {name} GROUP BY {names})",
                   comparison->delta->name, comparison->keys);
    TRY(report_count(comparison, "rows_changed", count, 0, error));
    return report_changed_cells(comparison, error);
}

/* `sign` is that of GAIN in the rows of this `kind`. */
static bool report_unmatched(Comparison *comparison, const char *kind, int64_t sign, GError **error)
{
    const char *delta = comparison->delta->name;
    g_autofree char *member = g_strconcat("rows_", kind, NULL);
    g_autofree char *count = sql_format(
        "SELECT coalesce(sum(greatest(" GAIN " * {int}, 0)), 0) FROM {name}", sign, delta);
    TRY(report_count(comparison, member, count, json_int(comparison->report, "rows_changed"),
                     error));

    g_autoptr(Sql) rows = sql_new(&duckdb_dialect);
    sql_add(rows, "FROM (FROM {name} WHERE " GAIN " * {int} > 0) AS own", delta, sign);
    if (comparison->keys != NULL) {
        sql_add(rows, " ANTI JOIN (FROM {name} WHERE " GAIN " * {int} < 0) AS other ON ", delta,
                sign);
        keys_add_match(rows, comparison->keys, "own", "other");
    }
    sql_add(rows, " ORDER BY 1");
    return report_examples(comparison, kind, sql_text(rows), comparison->shared, error);
}

/* For tables with no column in common. */
static bool report_whole(Comparison *comparison, const char *kind, const Relation *relation,
                         GError **error)
{
    g_autofree char *query = sql_format("FROM {name}", relation->name);
    return report_examples(comparison, kind, query, relation->columns, error);
}

static bool compare_rows(Comparison *comparison, const Relation *before, const Relation *after,
                         GError **error)
{
    json_t *report = comparison->report;
    if (before == NULL || json_array_size(comparison->shared) == 0) {
        json_set_int(report, "rows_added", json_int(report, "rows_after"));
        json_set_int(report, "rows_removed", json_int(report, "rows_before"));
        TRY(before == NULL || report_whole(comparison, "removed", before, error));
        return report_whole(comparison, "added", after, error);
    }
    TRY(find_delta(comparison, before, after, error));
    TRY(comparison->keys == NULL || report_changed(comparison, error));
    TRY(report_unmatched(comparison, "added", 1, error));
    return report_unmatched(comparison, "removed", -1, error);
}

static bool resolve_keys(Comparison *comparison, const Relation *before, const Relation *after,
                         const json_t *keys, GError **error)
{
    if (json_array_size(keys) == 0) {
        return true;
    }
    g_autoptr(json_t) old_keys = before != NULL ? keys_resolve(before, keys, error) : json_array();
    comparison->keys = old_keys != NULL ? keys_resolve(after, keys, error) : NULL;
    json_set_int(comparison->report, "rows_changed", 0);
    return comparison->keys != NULL || fail_within(error, "A key must be in both snapshots. ");
}

json_t *difference_find(Job *job, const Relation *before, const Relation *after, const json_t *keys,
                        GError **error)
{
    int64_t rows_before = 0;
    int64_t rows_after = 0;
    TRY(before == NULL || relation_count(job, before, &rows_before, error));
    TRY(relation_count(job, after, &rows_after, error));
    g_autoptr(json_t) none = json_pack("{s[] s[]}", "columns", "rows");
    g_auto(Comparison) comparison = {.job = job, .shared = json_array()};
    comparison.report =
        json_pack("{s[] s[] s[] sI sI si si sn s{sO sO sO}}", "columns_added", "columns_dropped",
                  "columns_retyped", "rows_before", (json_int_t)rows_before, "rows_after",
                  (json_int_t)rows_after, "rows_added", 0, "rows_removed", 0, "rows_changed",
                  "examples", "added", none, "removed", none, "changed", none);
    compare_columns(&comparison, before, after);
    TRY(resolve_keys(&comparison, before, after, keys, error));
    TRY(compare_rows(&comparison, before, after, error));
    return g_steal_pointer(&comparison.report);
}

static bool prepare_compare(Job *job, Sink *sink, GError **error)
{
    const json_t *snapshot = json_member(sink->plan, "before");
    g_autoptr(Relation) before = NULL;
    if (json_array_size(json_member(snapshot, "columns")) > 0) {
        before = source_open(job, snapshot, error);
        TRY(before);
    }
    TRY(relation_keep(job, sink->input, error));
    g_autoptr(json_t) difference =
        difference_find(job, before, sink->input, json_member(sink->plan, "keys"), error);
    return difference != NULL && sink_write_result(job, difference, error);
}

/* How the input differs from an earlier snapshot: {before, keys}. */
const SinkType compare_sink = {.type = "compare", .prepare = prepare_compare};
