/* A table as it passes from a source through nodes to a sink. */
#pragma once

#include "worker/engine/job.h"

/* A column that counts rows from 0, while a query needs their order. */
#define ROW_NUMBER "millrace row/"

typedef struct {
    char *name;       /* a view in the job's engine; quote it with {name} */
    json_t *columns;  /* [{"name", "type"}] */
    bool is_stream;   /* it can be read only once: see relation_keep */
    bool is_one_scan; /* one thread reads it, in order, as it does a stream */
    bool is_kept;     /* its rows are stored, so reading it again is cheap and gives the same */
    bool is_remote;   /* another engine has its rows: see remote/remote.h */
    char *query;      /* that it is a view of */
    char *numbered;   /* a quick query for relation_numbered, if the source has one */
    bool has_gaps;    /* its numbers are those from before a filter */
    json_t *origins;  /* of each column, where a flow is traced: see bound_plan.h */
} Relation;

/* A view of `query`, which is computed whenever it is read. Refuses more than
 * MILLRACE_MAX_COLUMNS columns. */
Relation *relation_new(Job *job, const char *query, GError **error);

/* The same, and quicker, where `columns` is not NULL but just what the engine would describe. */
Relation *relation_new_known(Job *job, const char *query, const json_t *columns, GError **error);

/* One with these [{"name", "type"}] and no rows. The types must be the engine's own spelling. */
Relation *relation_new_empty(Job *job, const json_t *columns, GError **error);

/* A query of one row of nulls in such columns. */
char *relation_null_row(const json_t *columns);

void relation_free(Relation *relation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Relation, relation_free)

/* Computes it now, once, in its order, into a table that spills. Does nothing a second time. */
bool relation_keep(Job *job, Relation *relation, GError **error);

/* Reads it, to count its rows. */
bool relation_count(Job *job, const Relation *relation, int64_t *rows, GError **error);

/* A query of its rows with ROW_NUMBER as a last column. The numbers rise, and skip none unless it
 * `has_gaps`. */
char *relation_numbered(const Relation *relation);

/* A query of `limit` of its rows from `offset` on. Over a snapshot it is quick at any offset. */
char *relation_page(const Relation *relation, int64_t offset, int64_t limit);

/* The names of its columns, as an array. */
json_t *relation_names(const Relation *relation);

/* The column of this name, in any case, or NULL. Borrowed. */
const json_t *relation_find_column(const Relation *relation, const char *name);

/* The same, but it fails with ERROR_INVALID, suggesting the nearest. */
const json_t *relation_column(const Relation *relation, const char *name, GError **error);
