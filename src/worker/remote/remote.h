/* The database that computes a job's flow in DuckDB's place: the plan's `engine`.
 *
 * A relation with `is_remote` has no rows here. DuckDB knows its columns, so that queries on it can
 * be bound; reading it fails. Whoever needs its rows, or an answer from them, asks through this. */
#pragma once

#include "worker/databases/session.h"
#include "worker/translate/translate.h"

struct Remote {
    Job *job;
    const json_t *connection;
    Translator *translator;
    bool may_store;         /* it may make tables to hold rows; else it only reads */
    bool is_for_view;       /* the flow has no engine but its view's database */
    Session *session;       /* NULL until it is needed */
    bool is_reading;        /* in the transaction that all its queries share */
    GPtrArray *made_tables; /* the names of those that outlive the session */
};

/* Sets the job's `remote`, to NULL if the plan has no engine. Connects to nothing yet. What is
 * deferred drops the tables that it made. */
bool remote_begin(Job *job, const json_t *plan, bool may_store, GError **error);

/* Whether `connection`, which may be NULL, is the engine's own. */
bool remote_is_connection(const Job *job, const json_t *connection);

/* Borrowed. */
Session *remote_session(Remote *remote, GError **error);

/* Ends its transaction, whose locks would stop a delivery to a table that was read. */
void remote_stop_reading(Remote *remote);

/* Runs one of the dialect's templates, with each {mark} filled as by sql_fill. */
bool remote_execute(Remote *remote, const char *template, const char *const *parts, GError **error);

/* Says which node a failure on the engine belongs to, if it can. Returns false. */
bool remote_blame(const Remote *remote, GError **error);

/* A relation of `columns` that stands for a definition. */
Relation *remote_stand_in(Remote *remote, Definition *definition, const json_t *columns,
                          GError **error);

/* DuckDB's `query` on remote relations, as another one. `label` is its node's id, or NULL. */
Relation *remote_define(Remote *remote, const char *query, const char *label, bool keeps_order,
                        GError **error);

/* The whole statement for a remote relation, or for a view of DuckDB's on such. */
bool remote_statement(Remote *remote, const Relation *relation, StatementUse use,
                      const json_t *names, Statement *statement, GError **error);

/* Has the engine compute it now into a table that later queries read, if it may and can. */
bool remote_store(Remote *remote, const Relation *relation, GError **error);

/* The quoted name for a table of this job. Whatever gets it is dropped when the job ends, or if
 * that is killed, by a job after its time limit. */
char *remote_name_table(Remote *remote, GError **error);
