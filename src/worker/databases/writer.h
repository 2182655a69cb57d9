/* Changes a table of any database, so that a reader sees all of the change or none of it, as far
 * as the database can. docs/databases.md says how far that is. */
#pragma once

#include "worker/databases/target.h"

typedef enum {
    WRITE_APPEND,
    WRITE_REPLACE,
    WRITE_RECREATE,
    WRITE_UPSERT,
} WriteMode;

/* How to get at rows that the database itself holds. */
typedef struct {
    /* Its query for them, or for a view on them. ERROR_INVALID if it cannot compute that view. */
    char *(*select)(Job *job, const Relation *rows, GError **error);
    Relation *(*fetch)(Job *job, const Relation *rows, GError **error);
} HeldRows;

typedef struct {
    WriteMode mode;
    const Relation *rows;
    const HeldRows *held; /* needed if they are remote */
    const json_t *keys;   /* of an upsert: unique, and as `rows` spells them */
    const char *slice;    /* of a replace, or NULL: a condition in the database's SQL */
    const char *post_sql; /* or NULL */
    int64_t count;        /* of `rows`; afterwards, of those that were written */
} Change;

/* Refuses a column's name that the dialect would change. */
bool writer_check_names(const Dialect *dialect, const json_t *columns, GError **error);

/* Creates the table if it is missing, makes the change and commits it. */
bool writer_apply(Target *target, Change *change, GError **error);
