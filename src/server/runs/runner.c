#include "server/runs/runner.h"

#include "common/settings.h"
#include "server/access/tokens.h"
#include "server/catalog/spool.h"
#include "server/runs/ending.h"
#include "server/runs/execution.h"
#include "server/runs/pauses.h"
#include "server/runs/records.h"
#include "server/runs/turns.h"

struct Runner {
    const Services *services;
    GThread *scheduler;
    GThreadPool *threads;
    GMutex starting; /* a queued run is either started or cancelled */

    GMutex lock; /* for: */
    GCond changed;
    GHashTable *active; /* Executions by their run's id */
    uint64_t changes;   /* counts launches and endings */
    bool is_draining;
    bool is_stopping;
};

static void announce_change(Runner *runner)
{
    runner->changes++;
    g_cond_broadcast(&runner->changed);
}

void runner_wake(Runner *runner)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
    announce_change(runner);
}

bool runner_await_change(Runner *runner, uint64_t *seen, int64_t deadline)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
    while (runner->changes == *seen && !runner->is_stopping && g_get_monotonic_time() < deadline) {
        g_cond_wait_until(&runner->changed, &runner->lock, deadline);
    }
    *seen = runner->changes;
    return !runner->is_stopping;
}

static void perform(void *data, void *context)
{
    Runner *runner = context;
    g_autoptr(Execution) execution = data;
    execution_perform(execution);
    /* A paused run must have left `active` before it is cancelled, or started again. */
    g_autoptr(GMutexLocker) starting =
        execution->pause != NULL ? g_mutex_locker_new(&runner->starting) : NULL;
    execution_record(execution);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
    g_hash_table_remove(runner->active, &execution->id);
    announce_change(runner);
}

static bool has_free_worker(Runner *runner)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
    return !runner->is_draining && !runner->is_stopping &&
           g_hash_table_size(runner->active) < settings()->workers;
}

static bool start_runs(Runner *runner, GError **error)
{
    while (true) {
        g_autoptr(GMutexLocker) starting = g_mutex_locker_new(&runner->starting);
        int64_t run_id = 0;
        TRY(!has_free_worker(runner) || turns_find_next(runner->services->catalog, &run_id, error));
        if (run_id == 0) {
            break;
        }
        Execution *execution = execution_start(runner->services, run_id, error);
        TRY(execution);
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
        g_hash_table_insert(runner->active, &execution->id, execution);
        g_thread_pool_push(runner->threads, execution, NULL);
    }
    return true;
}

static bool tidy_up(const Services *services, int64_t *next_expiry, GError **error)
{
    TRY(store_sweep(services->store, error));
    if (g_get_monotonic_time() < *next_expiry) {
        return true;
    }
    *next_expiry = g_get_monotonic_time() + G_TIME_SPAN_HOUR;
    spool_sweep(services->catalog);
    return runs_expire(services->catalog, error) && tokens_expire(services->catalog, error);
}

static void *schedule(void *data)
{
    Runner *runner = data;
    int64_t pause = CLAMP(settings()->grace_period, 1, 60) * G_TIME_SPAN_SECOND;
    int64_t next_expiry = 0;
    uint64_t seen = 0;
    int64_t deadline = 0;
    do {
        g_autoptr(GError) error = NULL;
        deadline = g_get_monotonic_time() + pause;
        if (!pauses_end_due(runner->services->catalog, &deadline, &error) ||
            !start_runs(runner, &error) || !tidy_up(runner->services, &next_expiry, &error)) {
            g_warning("The queue of runs is held up. %s", error->message);
        }
    } while (runner_await_change(runner, &seen, deadline));
    return NULL;
}

Runner *runner_start(const Services *services, GError **error)
{
    TRY(runs_recover(services->catalog, error));
    Runner *runner = g_new0(Runner, 1);
    runner->services = services;
    runner->active = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_mutex_init(&runner->starting);
    g_mutex_init(&runner->lock);
    g_cond_init(&runner->changed);
    runner->threads = g_thread_pool_new(perform, runner, -1, FALSE, NULL);
    runner->scheduler = g_thread_new("scheduler", schedule, runner);
    return runner;
}

void runner_drain(Runner *runner, int64_t deadline)
{
    g_mutex_lock(&runner->lock);
    runner->is_draining = true;
    g_mutex_unlock(&runner->lock);

    /* A run that was just being started is active once this lock has been free. */
    g_mutex_lock(&runner->starting);
    g_mutex_unlock(&runner->starting);

    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
    while (g_hash_table_size(runner->active) > 0 && g_get_monotonic_time() < deadline) {
        g_cond_wait_until(&runner->changed, &runner->lock, deadline);
    }
}

static void interrupt(void *id, void *execution, void *context)
{
    execution_stop(execution, run_interruption());
}

void runner_stop(Runner *runner)
{
    g_mutex_lock(&runner->lock);
    runner->is_stopping = true;
    announce_change(runner);
    g_mutex_unlock(&runner->lock);
    g_thread_join(runner->scheduler);

    g_mutex_lock(&runner->lock);
    g_hash_table_foreach(runner->active, interrupt, NULL);
    g_mutex_unlock(&runner->lock);
    g_thread_pool_free(runner->threads, FALSE, TRUE);
}

void runner_free(Runner *runner)
{
    g_hash_table_unref(runner->active);
    g_cond_clear(&runner->changed);
    g_mutex_clear(&runner->lock);
    g_mutex_clear(&runner->starting);
    g_free(runner);
}

static bool stop_if_active(Runner *runner, int64_t run_id, const GError *reason)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
    Execution *execution = g_hash_table_lookup(runner->active, &run_id);
    if (execution != NULL) {
        execution_stop(execution, g_error_copy(reason));
    }
    return execution != NULL;
}

bool runner_cancel(Runner *runner, int64_t run_id, const Actor *actor, GError **error)
{
    g_autoptr(GError) reason = NULL;
    error_set(&reason, ERROR_CANCELLED, NULL, "The run was cancelled by %s.", actor->name);
    return runner_abort(runner, run_id, reason, error);
}

bool runner_abort(Runner *runner, int64_t run_id, const GError *reason, GError **error)
{
    g_autoptr(GMutexLocker) starting = g_mutex_locker_new(&runner->starting);
    TRY(stop_if_active(runner, run_id, reason) ||
        run_end(runner->services->catalog, (Ending){run_id, reason}, error));
    runner_wake(runner);
    return true;
}

void runner_add_progress(Runner *runner, json_t *run)
{
    if (json_text_is(run, "status", "STARTED") && json_member(run, "steps") == NULL) {
        int64_t run_id = json_int(run, "id");
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
        Execution *execution = g_hash_table_lookup(runner->active, &run_id);
        json_put(run, "progress", execution != NULL ? execution_progress(execution) : json_null());
    }
}

static json_t *read_run(Runner *runner, const Actor *actor, int64_t run_id, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(runner->services->catalog, error);
    TRY(transaction);
    json_t *run = run_poll(transaction, actor, run_id, error);
    runner_add_progress(runner, run);
    return run;
}

json_t *runner_await(Runner *runner, const Actor *actor, int64_t run_id, int64_t deadline,
                     GError **error)
{
    uint64_t seen = 0;
    bool is_serving = runner_await_change(runner, &seen, 0);
    for (;;) {
        g_autoptr(json_t) run = read_run(runner, actor, run_id, error);
        if (run == NULL || run_has_ended(run) || !is_serving ||
            g_get_monotonic_time() >= deadline) {
            return g_steal_pointer(&run);
        }
        is_serving = runner_await_change(runner, &seen, deadline);
    }
}
