#include "worker/sinks/merge.h"

#include "worker/sinks/draft.h"
#include "worker/sinks/keys.h"
#include "worker/sinks/widening.h"

enum {
    SMALL_FILE_BYTES = 32 << 20,
    FILES_TO_COMPACT = 8,
    SIZE_STEP = 4,
};

typedef struct {
    Job *job;
    const json_t *held;
    const json_t *batch;
    Replaced replaced;
    json_t *draft;
    Relation *added; /* the batch, in the draft's columns */
} Merge;

static void merge_clear(Merge *merge)
{
    json_decref(merge->draft);
    g_clear_pointer(&merge->added, relation_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merge, merge_clear)

static bool has_same(const json_t *one, const json_t *other, const char *key)
{
    return json_equal(json_member(one, key), json_member(other, key));
}

/* The rows of `held` that the batch does not replace, in the draft's columns and in any order. */
static Relation *open_staying(const Merge *merge, const Relation *held, GError **error)
{
    g_autoptr(Relation) widened =
        widening_apply(merge->job, held, json_member(merge->draft, "columns"), error);
    TRY(widened);
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    sql_add(query, "FROM {name}", widened->name);
    if (merge->replaced.keys != NULL) {
        sql_add(query, " ANTI JOIN {name} ON ", merge->added->name);
        keys_add_match(query, merge->replaced.keys, widened->name, merge->added->name);
    }
    if (merge->replaced.range != NULL) {
        sql_add(query, " WHERE ({sql}) IS NOT TRUE", merge->replaced.range);
    }
    return relation_new(merge->job, sql_text(query), error);
}

/* Whether no row that stays sorts after the batch's first. */
static bool check_order(const Merge *merge, const Relation *staying, bool *follows, GError **error)
{
    const json_t *sort_keys = json_member(merge->draft, "sort_keys");
    *follows = json_array_size(sort_keys) == 0 || json_int(merge->held, "rows") == 0;
    if (*follows || !has_same(merge->held, merge->draft, "sort_keys")) {
        return true;
    }
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    sql_add(query,
            "SELECT \"is new/\" FROM (SELECT *, 0 AS \"is new/\" FROM {name} UNION ALL "
            "(SELECT *, 1 FROM {name} LIMIT 1)) ORDER BY ",
            staying->name, merge->added->name);
    draft_add_order(query, sort_keys, true);
    sql_add(query, ", \"is new/\" DESC LIMIT 1");
    int64_t last_is_new = 0;
    TRY(engine_count(merge->job->engine, sql_text(query), &last_is_new, error));
    *follows = last_is_new == 1 || json_int(merge->batch, "rows") == 0;
    return true;
}

static bool carry_held_file(Merge *merge, size_t index, GError **error)
{
    const json_t *file = json_array_get(json_member(merge->held, "files"), index);
    bool replaces = merge->replaced.keys != NULL || merge->replaced.range != NULL;
    bool is_retyped = !has_same(merge->held, merge->draft, "columns");
    int64_t rows = json_int(file, "rows");
    if (replaces || is_retyped) {
        g_autoptr(Relation) held = draft_open_files(merge->job, merge->held, index, 1, error);
        TRY(held);
        g_autoptr(Relation) staying = open_staying(merge, held, error);
        TRY(staying);
        TRY(!replaces || relation_count(merge->job, staying, &rows, error));
        if (rows > 0 && (is_retyped || rows < json_int(file, "rows"))) {
            return draft_write_file(merge->job, merge->draft, staying, true, error);
        }
    }
    if (rows > 0) {
        draft_add_file(merge->draft, file);
    }
    return true;
}

static bool carry_files(Merge *merge, GError **error)
{
    for (size_t i = 0; i < json_array_size(json_member(merge->held, "files")); i++) {
        TRY(carry_held_file(merge, i, error));
    }
    if (json_int(merge->batch, "rows") == 0 && json_int(merge->draft, "rows") > 0) {
        return true;
    }
    if (!has_same(merge->batch, merge->draft, "columns")) {
        return draft_write_file(merge->job, merge->draft, merge->added, true, error);
    }
    JSON_EACH (file, json_member(merge->batch, "files")) {
        draft_add_file(merge->draft, file);
    }
    return true;
}

static bool sort_all(Merge *merge, const Relation *staying, GError **error)
{
    g_autofree char *query =
        sql_format("FROM {name} UNION ALL FROM {name}", staying->name, merge->added->name);
    g_autoptr(Relation) all = relation_new(merge->job, query, error);
    return all != NULL && draft_write_file(merge->job, merge->draft, all, true, error);
}

/* How many files at the end to make one of. A file joins only once those after it are near its
 * size, so a row is rewritten a few times in all, however many appends follow it. */
static size_t count_files_to_compact(const json_t *files)
{
    size_t count = 0;
    int64_t bytes_after = 0;
    for (size_t i = json_array_size(files); i-- > 0; count++) {
        int64_t bytes = json_int(json_array_get(files, i), "bytes");
        if (bytes >= SMALL_FILE_BYTES || (count > 0 && bytes > SIZE_STEP * bytes_after)) {
            break;
        }
        bytes_after += bytes;
    }
    return count >= FILES_TO_COMPACT ? count : 0;
}

static json_t *compact(Job *job, const json_t *draft, GError **error)
{
    const json_t *files = json_member(draft, "files");
    size_t count = count_files_to_compact(files);
    if (count == 0) {
        return json_share(draft);
    }
    size_t first = json_array_size(files) - count;
    g_autoptr(json_t) compacted =
        draft_new(json_member(draft, "columns"), json_member(draft, "sort_keys"));
    for (size_t i = 0; i < first; i++) {
        draft_add_file(compacted, json_array_get(files, i));
    }
    g_autoptr(Relation) tail = draft_open_files(job, draft, first, count, error);
    TRY(tail);
    TRY(draft_write_file(job, compacted, tail, false, error));
    return g_steal_pointer(&compacted);
}

/* With the same columns and no order to keep, only the held rows' types count here, and files that
 * are in a bucket need not be fetched. */
static Relation *open_held(Job *job, const json_t *held, const json_t *batch, GError **error)
{
    bool is_unread =
        has_same(held, batch, "columns") && json_array_size(json_member(batch, "sort_keys")) == 0;
    return is_unread ? draft_open_files(job, held, 0, 0, error) : draft_open(job, held, error);
}

json_t *merge_batch(Job *job, const json_t *held, const json_t *batch, Replaced replaced,
                    GError **error)
{
    g_autoptr(Relation) held_rows = open_held(job, held, batch, error);
    TRY(held_rows);
    g_autoptr(Relation) batch_rows = draft_open(job, batch, error);
    TRY(batch_rows);
    g_autoptr(json_t) columns = widening_choose_columns(job, held_rows, batch_rows, error);
    TRY(columns);

    g_auto(Merge) merge = {job, held, batch, replaced};
    merge.draft = draft_new(columns, json_member(batch, "sort_keys"));
    merge.added = widening_apply(job, batch_rows, columns, error);
    TRY(merge.added);
    g_autoptr(Relation) staying = open_staying(&merge, held_rows, error);
    TRY(staying);
    bool follows = false;
    TRY(check_order(&merge, staying, &follows, error));
    TRY(follows ? carry_files(&merge, error) : sort_all(&merge, staying, error));
    return compact(job, merge.draft, error);
}
