#include "worker/engine/job.h"

#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/text.h"

#define REPORT_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)

/* How long a cancelled job may take to unwind. With the server gone, nobody else would end it. */
#define UNWINDING_TIME (5 * G_TIME_SPAN_SECOND)

typedef struct {
    void (*call)(void *data);
    void *data;
} Callback;

struct JobControl {
    Channel *channel;
    GThread *thread;
    GAsyncQueue *replies; /* JSON null stands for "none will come" */
    atomic_bool cancelled;
    atomic_int percent;
    atomic_bool finished;
    atomic_int paths_given;
    const char *_Atomic phase; /* NULL while rows are being counted */
    _Atomic int64_t rows;
    GArray *deferred;

    GMutex lock; /* for the job's warnings and for: */
    GArray *cancellers;
};

char *job_new_path(Job *job, const char *suffix)
{
    return g_strdup_printf("%s/%d%s", job->folder, ++job->control->paths_given, suffix);
}

char *job_result_path(Job *job)
{
    return g_build_filename(job->folder, "result", NULL);
}

void job_warn(Job *job, const char *column, int64_t count, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    json_t *warning = json_object();
    json_set_text(warning, "column", column);
    json_object_set_new(warning, "count", count > 0 ? json_integer(count) : json_null());
    json_set_text(warning, "message", message);

    g_mutex_lock(&job->control->lock);
    json_array_append_new(job->warnings, warning);
    g_mutex_unlock(&job->control->lock);
}

void job_drop_warnings_after(Job *job, size_t count)
{
    while (json_array_size(job->warnings) > count) {
        json_array_remove(job->warnings, count);
    }
}

void job_set_percent(Job *job, int percent)
{
    job->control->percent = percent;
}

void job_set_phase(Job *job, const char *phase)
{
    job->control->phase = phase;
}

void job_count_rows(Job *job, int64_t more_rows)
{
    job->control->rows += more_rows;
    job->control->phase = NULL;
}

int64_t job_rows_received(Job *job)
{
    return job->control->rows;
}

bool job_check(Job *job, GError **error)
{
    return !job->control->cancelled || fail(error, ERROR_CANCELLED, "The job was cancelled.");
}

void job_tell(Job *job, const json_t *event)
{
    channel_send(job->control->channel, event, NULL);
}

json_t *job_ask(Job *job, const json_t *event, GError **error)
{
    TRY(job_check(job, error));
    TRY(channel_send(job->control->channel, event, error));
    json_t *reply = g_async_queue_pop(job->control->replies);
    if (json_is_null(reply)) {
        return fail_null(error, ERROR_CANCELLED, "The job was cancelled.");
    }
    return reply;
}

void job_add_canceller(Job *job, JobCanceller cancel, void *data)
{
    g_mutex_lock(&job->control->lock);
    g_array_append_vals(job->control->cancellers, &(Callback){cancel, data}, 1);
    g_mutex_unlock(&job->control->lock);
}

void job_remove_canceller(Job *job, JobCanceller cancel, void *data)
{
    GArray *cancellers = job->control->cancellers;
    g_mutex_lock(&job->control->lock);
    for (guint i = 0; i < cancellers->len; i++) {
        const Callback *each = &g_array_index(cancellers, Callback, i);
        if (each->call == cancel && each->data == data) {
            g_array_remove_index(cancellers, i);
            break;
        }
    }
    g_mutex_unlock(&job->control->lock);
}

void job_defer(Job *job, GDestroyNotify release, void *data)
{
    g_array_append_vals(job->control->deferred, &(Callback){release, data}, 1);
}

JobMark job_mark(Job *job)
{
    return job->control->deferred->len;
}

void job_release_between(Job *job, JobMark first, JobMark end)
{
    while (end-- > first) {
        Callback *each = &g_array_index(job->control->deferred, Callback, end);
        void (*release)(void *) = each->call;
        each->call = NULL;
        if (release != NULL) {
            release(each->data);
        }
    }
}

static void call_all(const GArray *callbacks)
{
    for (guint i = 0; i < callbacks->len; i++) {
        const Callback *each = &g_array_index(callbacks, Callback, i);
        each->call(each->data);
    }
}

static void report_progress(Job *job)
{
    const char *phase = job->control->phase;
    int64_t rows = job->control->rows;
    int told = job->control->percent;
    double percent = told > 0 ? told : engine_progress(job->engine);
    g_autofree char *count = text_count(rows, "row");
    g_autofree char *message = phase ? g_strdup(phase) : g_strconcat(count, " received", NULL);
    g_autoptr(json_t) event = json_pack("{ss ss sI so}", "event", "progress", "message", message,
                                        "rows", (json_int_t)rows, "percent",
                                        percent > 0 ? json_integer((int)percent) : json_null());
    channel_send(job->control->channel, event, NULL);
}

/* Returns once the server cancels or hangs up, or job_free shuts the socket. */
static void follow_server(Job *job)
{
    for (;;) {
        g_autoptr(GError) error = NULL;
        int64_t deadline = g_get_monotonic_time() + REPORT_INTERVAL;
        g_autoptr(json_t) message = channel_receive(job->control->channel, deadline, &error);
        if (message == NULL && error_code(error) == ERROR_TIMEOUT) {
            report_progress(job);
        } else if (message == NULL || json_flag(message, "cancel")) {
            return;
        } else {
            g_async_queue_push(job->control->replies, g_steal_pointer(&message));
        }
    }
}

static void *control_job(void *data)
{
    Job *job = data;
    JobControl *control = job->control;
    follow_server(job);
    if (control->finished) {
        return NULL;
    }

    control->cancelled = true;
    g_async_queue_push(control->replies, json_null());
    engine_interrupt(job->engine);
    g_mutex_lock(&control->lock);
    call_all(control->cancellers);
    g_mutex_unlock(&control->lock);

    /* An interrupt that comes just before a statement starts is lost, so it is repeated. */
    int64_t deadline = g_get_monotonic_time() + UNWINDING_TIME;
    while (!control->finished) {
        if (g_get_monotonic_time() > deadline) {
            _exit(EXIT_FAILURE);
        }
        engine_interrupt(job->engine);
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    }
    return NULL;
}

Job *job_start(Channel *channel, Engine *engine, const json_t *request)
{
    JobControl *control = g_new0(JobControl, 1);
    control->channel = channel;
    control->replies = g_async_queue_new();
    control->phase = "computing";
    control->deferred = g_array_new(FALSE, FALSE, sizeof(Callback));
    control->cancellers = g_array_new(FALSE, FALSE, sizeof(Callback));
    g_mutex_init(&control->lock);

    Job *job = g_new0(Job, 1);
    *job = (Job){
        .request = request,
        .folder = json_text(request, "folder"),
        .engine = engine,
        .warnings = json_array(),
        .control = control,
    };
    control->thread = g_thread_new("control", control_job, job);
    return job;
}

void job_free(Job *job)
{
    JobControl *control = job->control;
    job_release_between(job, 0, job_mark(job));
    control->finished = true;
    shutdown(CHANNEL_DESCRIPTOR, SHUT_RD);
    g_thread_join(control->thread);

    g_async_queue_unref(control->replies);
    g_array_unref(control->deferred);
    g_array_unref(control->cancellers);
    g_mutex_clear(&control->lock);
    g_free(control);
    json_decref(job->warnings);
    json_decref(job->detected);
    json_decref(job->params);
    json_decref(job->computed_by);
    g_free(job);
}

static void release_json(void *json)
{
    json_decref(json);
}

void job_defer_json(Job *job, json_t *json)
{
    job_defer(job, release_json, json);
}
