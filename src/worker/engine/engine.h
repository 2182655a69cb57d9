/* DuckDB, in memory, for one job. */
#pragma once

#include <duckdb.h>

#include "common/error.h"
#include "common/json.h"

typedef struct Engine Engine;

/* Opens it with the installation's memory limit. A spare worker does this before it has a job. */
Engine *engine_open(GError **error);
void engine_close(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_close)

/* Sets its time zone and spill folder, and locks it to `folder` and the array of paths `files`. */
bool engine_confine(Engine *engine, const char *folder, const json_t *files, const char *zone,
                    GError **error);

/* For registering functions and streaming results. */
duckdb_connection engine_connection(Engine *engine);

/* Each runs one statement. A failure is ERROR_QUERY, ERROR_DISK or ERROR_CANCELLED, in DuckDB's
 * words but with none of the statement's text; or it is the error given to `engine_blame`. */
bool engine_execute(Engine *engine, const char *sql, GError **error);

/* `count` is the one number that it returns: a count(*), or the rows of a COPY or CREATE TABLE. */
bool engine_count(Engine *engine, const char *sql, int64_t *count, GError **error);

/* A small result as an array of arrays, each value as its exact text or null. */
json_t *engine_rows(Engine *engine, const char *query, GError **error);

/* The first value of a query as its exact text, or NULL if it is null or there is no row. */
bool engine_value(Engine *engine, const char *query, char **value, GError **error);

/* The tree that a `call` of json_serialize_sql or json_serialize_plan gives. Its numbers are reals,
 * but a constant's value is its exact text. Fails with ERROR_LIMIT if it is too deep. */
json_t *engine_tree(Engine *engine, const char *call, GError **error);

/* A result of any size, a chunk at a time, in order. The engine is in use until it is freed. */
typedef struct Cursor Cursor;
Cursor *cursor_open(Engine *engine, const char *query, GError **error);

/* `chunk` is borrowed until the next call, and NULL after the last. */
bool cursor_next(Cursor *cursor, duckdb_data_chunk *chunk, GError **error);
void cursor_free(Cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cursor, cursor_free)

/* Shows `visit` each chunk of a result of any size, in order. It may not use the engine. */
typedef bool (*ChunkVisitor)(void *state, duckdb_data_chunk chunk, GError **error);
bool engine_each_chunk(Engine *engine, const char *query, ChunkVisitor visit, void *state,
                       GError **error);

/* The query's columns as [{"name", "type"}], without running it. */
json_t *engine_describe(Engine *engine, const char *query, GError **error);

/* The engine's own spelling of a type that a user wrote, safe to put in SQL. */
char *engine_type(Engine *engine, const char *type, GError **error);

/* Fails as those do, for a statement that was run on the connection itself. Returns false. */
bool engine_fail(Engine *engine, const char *message, GError **error);

/* From a callback that is about to fail the running statement: this is why. Any thread. */
void engine_blame(Engine *engine, const GError *cause);

/* Stops the running statement and fails all later ones. Any thread. */
void engine_interrupt(Engine *engine);

/* How far the running statement is, from 0 to 100, or -1. Any thread. */
double engine_progress(Engine *engine);

/* {"name", "version"}, for a run's record. */
json_t *engine_identity(void);
