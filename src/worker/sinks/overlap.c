#include "worker/sinks/overlap.h"

#include "worker/sinks/draft.h"
#include "worker/sinks/keys.h"

/* The held rows that the batch replaces, kept. */
static Relation *open_overlap(Job *job, const json_t *held, const Relation *batch,
                              Replaced replaced, GError **error)
{
    g_autoptr(Relation) rows = draft_open(job, held, error);
    TRY(rows);
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    if (replaced.keys != NULL) {
        sql_add(query, "FROM {name} SEMI JOIN {name} USING ({names})", rows->name, batch->name,
                replaced.keys);
    } else {
        sql_add(query, "FROM {name} WHERE {sql}", rows->name, replaced.range);
    }
    g_autoptr(Relation) overlap = relation_new(job, sql_text(query), error);
    TRY(overlap != NULL && relation_keep(job, overlap, error));
    return g_steal_pointer(&overlap);
}

/* Equal values can differ, as 0.0 and -0.0 do, or a month and 30 days. Their texts tell. */
static bool count_changes(Job *job, const Relation *overlap, const Relation *batch,
                          const json_t *names, const char *match, int64_t *changes, GError **error)
{
    g_autofree char *query = sql_format(
        "SELECT count(*) FROM (SELECT 1 FROM (SELECT COLUMNS(*)::VARCHAR, 1 AS \"gain/\" FROM "
        "{name}"
        " SEMI JOIN {name} ON {sql} UNION ALL SELECT COLUMNS(*)::VARCHAR, -1 FROM {name})"
        " GROUP BY {names} HAVING sum(\"gain/\") <> 0)",
        batch->name, overlap->name, match, overlap->name, names);
    return engine_count(job->engine, query, changes, error);
}

bool overlap_remove(Job *job, const json_t *held, const json_t *batch, Replaced replaced,
                    json_t **fresh, GError **error)
{
    if (!json_equal(json_member(held, "columns"), json_member(batch, "columns"))) {
        return true;
    }
    g_autoptr(Relation) rows = draft_open(job, batch, error);
    TRY(rows);
    g_autoptr(Relation) overlap = open_overlap(job, held, rows, replaced, error);
    TRY(overlap);
    g_autoptr(json_t) names = relation_names(rows);
    g_autoptr(Sql) match = sql_new(&duckdb_dialect);
    keys_add_match(match, names, rows->name, overlap->name);
    int64_t changes = 0;
    TRY(count_changes(job, overlap, rows, names, sql_text(match), &changes, error));
    if (changes > 0) {
        return true;
    }

    g_autofree char *numbered = relation_numbered(rows);
    g_autofree char *query = sql_format(
        "SELECT {names} FROM ({sql}) AS {name} ANTI JOIN {name} ON {sql} ORDER BY {name}", names,
        numbered, rows->name, overlap->name, sql_text(match), ROW_NUMBER);
    g_autoptr(Relation) others = relation_new(job, query, error);
    TRY(others);
    *fresh = draft_new(json_member(batch, "columns"), json_member(batch, "sort_keys"));
    return draft_write_file(job, *fresh, others, false, error);
}
