#include "worker/databases/reader.h"

#include "common/text.h"
#include "worker/databases/measure.h"

enum {
    BATCH_BYTES = 4 << 20,
    AHEAD_BYTES = 16 << 20,     /* about what a row group holds */
    VECTOR_BYTES_PER_VALUE = 8, /* on average */
};

typedef struct {
    duckdb_data_chunk chunk;
    size_t bytes;
} Batch;

typedef struct {
    Session *session;
    GPtrArray *columns;
    GPtrArray *types;
    Backlog *backlog; /* where the rows come from, if they had to be measured */
    int64_t rows_wanted;
    GThread *thread;
    Batch *lent; /* the engine's chunk refers to it */

    GMutex lock; /* for the rest */
    GCond changed;
    GQueue batches;
    size_t queued_bytes;
    bool has_ended;
    bool is_stopping;
    GError *failure;
} Reader;

static void batch_free(void *data)
{
    Batch *batch = data;
    duckdb_destroy_data_chunk(&batch->chunk);
    g_free(batch);
}

static bool fetch_row(Reader *reader, const Cell **row, GError **error)
{
    Session *session = reader->session;
    if (reader->rows_wanted-- == 0) {
        *row = NULL;
        session_cancel(session);
        return true;
    }
    return reader->backlog != NULL ? backlog_fetch(reader->backlog, row, error)
                                   : session->driver->fetch(session, row, error);
}

/* Returns the bytes that the row had. */
static size_t decode_row(const GPtrArray *columns, const Cell *row, idx_t index)
{
    size_t bytes = 0;
    for (guint i = 0; i < columns->len; i++) {
        Column *column = columns->pdata[i];
        if (row[i].bytes == NULL || !column->decode(column, index, row[i])) {
            column->misfit_count += row[i].bytes != NULL;
            vector_set_null(column->vector, index);
        } else {
            bytes += row[i].length;
        }
    }
    return bytes;
}

static bool fill_batch(Reader *reader, Batch *batch, bool *is_last, GError **error)
{
    for (guint i = 0; i < reader->columns->len; i++) {
        Column *column = reader->columns->pdata[i];
        column->vector = duckdb_data_chunk_get_vector(batch->chunk, i);
        column->values = duckdb_vector_get_data(column->vector);
    }
    idx_t capacity = duckdb_vector_size();
    idx_t count = 0;
    for (; count < capacity && batch->bytes < BATCH_BYTES; count++) {
        const Cell *row = NULL;
        TRY(fetch_row(reader, &row, error));
        if (row == NULL) {
            *is_last = true;
            break;
        }
        batch->bytes += decode_row(reader->columns, row, count);
    }
    duckdb_data_chunk_set_size(batch->chunk, count);
    batch->bytes = MAX(batch->bytes, capacity * reader->columns->len * VECTOR_BYTES_PER_VALUE);
    if (reader->backlog == NULL) {
        job_count_rows(reader->session->job, (int64_t)count);
    }
    return true;
}

static void warn_of_misfits(const Reader *reader)
{
    for (guint i = 0; i < reader->columns->len; i++) {
        const Column *column = reader->columns->pdata[i];
        if (column->misfit_count > 0) {
            g_autofree char *count = text_count(column->misfit_count, "value");
            job_warn(reader->session->job, column->name, column->misfit_count,
                     "%s of the column \"%s\" became NULL, being %s.", count, column->name,
                     column->misfit != NULL ? column->misfit : "beyond what its type can hold");
        }
        if (column->cut_count > 0) {
            g_autofree char *count = text_count(column->cut_count, "value");
            job_warn(reader->session->job, column->name, column->cut_count,
                     "%s of the column \"%s\" lost the digits after the microseconds. To keep "
                     "them, cast it to text in a query.",
                     count, column->name);
        }
    }
}

static void *read_ahead(void *data)
{
    Reader *reader = data;
    for (bool is_last = false; !is_last;) {
        Batch *batch = g_new0(Batch, 1);
        batch->chunk = duckdb_create_data_chunk((duckdb_logical_type *)reader->types->pdata,
                                                reader->types->len);
        GError *failure = NULL;
        if (fill_batch(reader, batch, &is_last, &failure) && is_last) {
            warn_of_misfits(reader);
        }
        g_mutex_lock(&reader->lock);
        g_queue_push_tail(&reader->batches, batch);
        reader->queued_bytes += batch->bytes;
        reader->failure = failure;
        reader->has_ended = is_last || failure != NULL;
        g_cond_broadcast(&reader->changed);
        while (!reader->has_ended && !reader->is_stopping && reader->queued_bytes > AHEAD_BYTES) {
            g_cond_wait(&reader->changed, &reader->lock);
        }
        is_last = reader->has_ended || reader->is_stopping;
        g_mutex_unlock(&reader->lock);
    }
    return NULL;
}

/* Leaves the next batch in `lent`, or NULL after the last. */
static bool take_batch(Reader *reader, GError **error)
{
    g_clear_pointer(&reader->lent, batch_free);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->lock);
    while (g_queue_is_empty(&reader->batches) && !reader->has_ended) {
        g_cond_wait(&reader->changed, &reader->lock);
    }
    if (reader->failure != NULL) {
        g_propagate_error(error, g_error_copy(reader->failure));
        return false;
    }
    reader->lent = g_queue_pop_head(&reader->batches);
    reader->queued_bytes -= reader->lent != NULL ? reader->lent->bytes : 0;
    g_cond_broadcast(&reader->changed);
    return true;
}

static bool fill_chunk(void *state, duckdb_data_chunk chunk, GError **error)
{
    Reader *reader = state;
    if (reader->thread == NULL) {
        if (reader->backlog == NULL) {
            job_set_phase(reader->session->job, PREPARING_PHASE);
        }
        reader->thread = g_thread_new("reader", read_ahead, reader);
    }
    TRY(take_batch(reader, error));
    if (reader->lent == NULL) {
        duckdb_data_chunk_set_size(chunk, 0);
        return true;
    }
    for (guint i = 0; i < reader->columns->len; i++) {
        duckdb_vector_reference_vector(duckdb_data_chunk_get_vector(chunk, i),
                                       duckdb_data_chunk_get_vector(reader->lent->chunk, i));
    }
    duckdb_data_chunk_set_size(chunk, duckdb_data_chunk_get_size(reader->lent->chunk));
    return true;
}

/* After this the reader does not use its session. */
static void reader_stop(Reader *reader)
{
    g_mutex_lock(&reader->lock);
    bool was_done = reader->has_ended || reader->is_stopping;
    reader->is_stopping = true;
    g_cond_broadcast(&reader->changed);
    g_mutex_unlock(&reader->lock);
    if (!was_done) {
        session_cancel(reader->session);
    }
    g_clear_pointer(&reader->thread, g_thread_join);
}

static void reader_free(void *data)
{
    Reader *reader = data;
    reader_stop(reader);
    g_queue_clear_full(&reader->batches, batch_free);
    g_clear_pointer(&reader->lent, batch_free);
    g_clear_pointer(&reader->backlog, backlog_free);
    g_clear_pointer(&reader->types, g_ptr_array_unref);
    g_ptr_array_unref(reader->columns);
    g_clear_error(&reader->failure);
    g_mutex_clear(&reader->lock);
    g_cond_clear(&reader->changed);
    g_free(reader);
}

static bool is_wanted_as_blob(const Column *column, const json_t *column_types)
{
    const char *name = NULL;
    json_t *type = NULL;
    json_object_foreach ((json_t *)column_types, name, type) {
        if (g_ascii_strcasecmp(name, column->name) == 0) {
            return g_ascii_strcasecmp(json_string_value(type), "BLOB") == 0;
        }
    }
    return false;
}

static bool settle_types(Reader *reader, const ReadOptions *options, GError **error)
{
    bool needs_measuring = false;
    for (guint i = 0; i < reader->columns->len; i++) {
        Column *column = reader->columns->pdata[i];
        needs_measuring |= column->type == NULL;
        if (g_strcmp0(column->type, "VARCHAR") == 0 &&
            is_wanted_as_blob(column, options->column_types)) {
            column_set_type(column, "BLOB", decode_bytes, NULL);
        }
    }
    if (needs_measuring) {
        reader->backlog = backlog_measure(reader->session, reader->columns, options->held_columns,
                                          reader->rows_wanted, error);
        TRY(reader->backlog);
    }
    return true;
}

/* The job frees it. */
static Reader *reader_new(Session *session, int64_t limit)
{
    Reader *reader = g_new0(Reader, 1);
    reader->session = session;
    reader->columns = columns_new();
    reader->rows_wanted = limit > 0 ? limit : INT64_MAX;
    g_mutex_init(&reader->lock);
    g_cond_init(&reader->changed);
    job_defer(session->job, reader_free, reader);
    return reader;
}

static Relation *reader_start(Reader *reader, const char *query, const ReadOptions *options,
                              GError **error)
{
    Session *session = reader->session;
    Job *job = session->job;
    job_set_phase(job, PREPARING_PHASE);
    const char *order = options->order != NULL ? options->order : "";
    const Driver *driver = session->driver;
    reader->has_ended =
        options->table != NULL && driver->start_table != NULL
            ? !driver->start_table(session, query, options->table, reader->columns, error)
            : !driver->start(session, query, order, reader->columns, error);
    TRY(!reader->has_ended);
    g_autoptr(json_t) described = columns_to_json(reader->columns);
    TRY(stream_check_names(described, error));
    TRY(settle_types(reader, options, error));

    g_autoptr(json_t) columns = columns_to_json(reader->columns);
    reader->types = stream_column_types(job, columns, error);
    TRY(reader->types);
    return stream_open(job, columns, fill_chunk, reader, error);
}

Relation *reader_open(Session *session, const char *query, const ReadOptions *options,
                      GError **error)
{
    return reader_start(reader_new(session, options->limit), query, options, error);
}

Relation *reader_read_all(Session *session, const char *query, GError **error)
{
    Reader *reader = reader_new(session, 0);
    g_autoptr(Relation) rows = reader_start(reader, query, &(ReadOptions){0}, error);
    bool is_kept = rows != NULL && relation_keep(session->job, rows, error);
    reader_stop(reader);
    return is_kept ? g_steal_pointer(&rows) : NULL;
}
