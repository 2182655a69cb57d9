/* A table that is about to be written: its session, and the statements of its dialect's Writing. */
#pragma once

#include "worker/databases/session.h"
#include "worker/databases/table_name.h"

typedef struct {
    Session *session;
    Session *own_session; /* the same, unless that is borrowed */
    const Writing *writing;
    TableName *table;
    GPtrArray *columns; /* NULL if the table is missing */
    GPtrArray *marks;   /* for sql_fill */
    bool is_in_transaction;
    bool has_stage;
} Target;

/* Connects, unless it is lent a `session`. Waits for other writers, drops what an interrupted write
 * left, and describes the table. The job frees the target. */
Target *target_open(Job *job, const json_t *connection, Session *session, const char *table,
                    GError **error);

/* Undoes what was not committed, drops what the write made on its way, and disconnects. */
void target_close(Target *target);

/* Gives a {mark} its SQL. */
void target_set_mark(Target *target, const char *mark, const char *sql);
const char *target_mark(const Target *target, const char *mark);

/* Each takes a template of the dialect's, and does nothing for NULL. */
bool target_execute(Target *target, const char *pattern, GError **error);
bool target_execute_all(Target *target, const char *const *patterns, GError **error);

/* A small result, whose columns are all text, as an array of arrays. */
json_t *target_texts(Target *target, const char *pattern, GError **error);

/* A result of any size, kept in the engine. */
Relation *target_query(Target *target, const char *pattern, GError **error);

/* Makes `columns` those of {into}. */
bool target_describe(Target *target, GError **error);

/* Begins a transaction, unless there is one, or ends it. */
bool target_begin(Target *target, GError **error);
bool target_commit(Target *target, GError **error);

/* Gives the table at one mark the name at another. */
bool target_rename(Target *target, const char *from, const char *to, GError **error);
