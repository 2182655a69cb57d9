/* A database's query as a relation. A thread fetches and decodes a little ahead of the engine, so
 * that the database need not wait while Parquet is being written. */
#pragma once

#include "worker/databases/session.h"

typedef struct {
    const char *order;          /* an ORDER BY for the query, or NULL */
    const char *table;          /* if the query reads all of one in any order: see `start_table` */
    const json_t *held_columns; /* the previous snapshot's, whose types are kept while they fit */
    const json_t *column_types; /* text that these make a BLOB is read as bytes */
    int64_t limit;              /* the most rows that are wanted, or 0 for all */
} ReadOptions;

/* A stream. The session is in use until that has been read to its end, and must last until then or
 * to the end of the job. A query whose rows are not all read is cancelled, and the session too. */
Relation *reader_open(Session *session, const char *query, const ReadOptions *options,
                      GError **error);

/* A kept relation. The session is free again afterwards, and may be closed. */
Relation *reader_read_all(Session *session, const char *query, GError **error);
