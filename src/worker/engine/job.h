/* What every part of a worker knows of the job at hand. docs/architecture.md has the messages. */
#pragma once

#include "common/channel.h"
#include "worker/engine/engine.h"

typedef struct JobControl JobControl;
typedef struct Remote Remote;

typedef struct {
    const json_t *request; /* the server's first message */
    const char *folder;    /* the job's own; the server removes it afterwards */
    Engine *engine;
    json_t *warnings;
    json_t *params;   /* their names, once params_define was called */
    json_t *detected; /* what a source guessed of how to read its file, or NULL; the job frees it */
    Remote *remote;   /* the engine that computes the flow, unless DuckDB does */
    json_t *computed_by; /* its {"name", "version"}, for the run's record */
    JobControl *control;
} Job;

/* A path in the job's folder that was not given out before, ending in `suffix`. */
char *job_new_path(Job *job, const char *suffix);

/* The file that the server sends to whoever asked for an interactive job. */
char *job_result_path(Job *job);

/* Adds to the run's warnings. `column` may be NULL, and `count` 0. Any thread. */
void job_warn(Job *job, const char *column, int64_t count, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Takes back all but the first `count`, for what is computed a second time. */
void job_drop_warnings_after(Job *job, size_t count);

/* Progress, which the control thread reports a few times a second. `phase` is a literal, such as
 * "saving". Counting rows makes it "N rows received". Any thread. */
void job_set_phase(Job *job, const char *phase);
void job_set_percent(Job *job, int percent); /* of another engine's query; 0 if unknown */
void job_count_rows(Job *job, int64_t more_rows);
int64_t job_rows_received(Job *job);

/* Sends an event that has no reply. Any thread. */
void job_tell(Job *job, const json_t *event);

/* Sends an event and waits for the server's reply. */
json_t *job_ask(Job *job, const json_t *event, GError **error);

/* Fails with ERROR_CANCELLED once the server has cancelled the job or gone away. */
bool job_check(Job *job, GError **error);

/* Until it is removed, the control thread calls `cancel(data)` when that happens. */
typedef void (*JobCanceller)(void *data);
void job_add_canceller(Job *job, JobCanceller cancel, void *data);
void job_remove_canceller(Job *job, JobCanceller cancel, void *data);

/* Runs `release(data)` when the job ends, the latest first, before the engine closes. */
void job_defer(Job *job, GDestroyNotify release, void *data);
void job_defer_json(Job *job, json_t *json);

/* A point among what was deferred. What lies between two can be released before the job ends. */
typedef size_t JobMark;
JobMark job_mark(Job *job);
void job_release_between(Job *job, JobMark first, JobMark end);

/* Starts the control thread, which alone reads `channel` from now on. Borrows its arguments. */
Job *job_start(Channel *channel, Engine *engine, const json_t *request);

/* Runs what was deferred, and stops the control thread. */
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)
