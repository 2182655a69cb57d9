#include "server/runs/execution.h"

#include "common/faults.h"
#include "common/settings.h"
#include "server/access/audit.h"
#include "server/catalog/snapshots.h"
#include "server/items/bind.h"
#include "server/items/destinations/destination.h"
#include "server/runs/ending.h"
#include "server/runs/events.h"
#include "server/runs/launch.h"
#include "server/runs/logs.h"
#include "server/runs/pauses.h"

/* How long a worker may take to stop its queries, before it is hung up on. */
#define STOPPING_TIME (7 * G_TIME_SPAN_SECOND)
#define WATCH_INTERVAL G_TIME_SPAN_SECOND

void execution_free(Execution *execution)
{
    json_decref(execution->plan);
    json_decref(execution->request);
    json_decref(execution->outputs);
    json_decref(execution->warnings);
    json_decref(execution->engine);
    json_decref(execution->pause);
    json_decref(execution->progress);
    g_clear_pointer(&execution->actor, actor_free);
    g_clear_pointer(&execution->lease, lease_end);
    g_clear_error(&execution->failure);
    g_clear_error(&execution->stop_reason);
    g_mutex_clear(&execution->lock);
    g_free(execution);
}

/* It may have been deleted, or moved out of its user's sight, while the run waited. */
static bool require_item(Transaction *transaction, const Actor *actor, int64_t id, GError **error)
{
    g_autoptr(Item) item = NULL;
    TRY(item_find(transaction, id, &item, error));
    if (item == NULL) {
        return fail(error, ERROR_CONFLICT, "What it runs was deleted while the run waited.");
    }
    return actor_may(actor, item->folder, RIGHT_VIEW) ||
           fail(error, ERROR_FORBIDDEN,
                "Its user, %s, lost the right to run it while the run waited.", actor->name);
}

static bool bind_plan(Execution *execution, Transaction *transaction, const json_t *run,
                      GError **error)
{
    const Services *services = execution->services;
    const Actor *actor = execution->actor =
        actor_load(transaction, json_int(run, "user_id"), error);
    TRY(actor);
    int64_t item_id = json_int(run, "item_id");
    TRY(item_id == 0 || require_item(transaction, actor, item_id, error));
    TRY(run_require_rights(transaction, actor, item_id, execution->plan, error));
    execution->request =
        plan_bind((Binder){transaction, services->vault, actor}, execution->plan, error);
    TRY(execution->request);
    json_set_int(execution->request, "run_id", execution->id);
    return true;
}

Execution *execution_start(const Services *services, int64_t run_id, GError **error)
{
    g_autoptr(Execution) execution = g_new0(Execution, 1);
    g_mutex_init(&execution->lock);
    execution->services = services;
    execution->id = run_id;
    execution->lease = lease_begin(services->leases);

    g_autoptr(Transaction) transaction = catalog_begin(services->catalog, error);
    TRY(transaction);
    g_autoptr(json_t) run =
        catalog_row(transaction, SQL("SELECT * FROM runs WHERE id = ?1", run_id), error);
    TRY(run);
    execution->plan = json_share(json_member(run, "plan"));
    execution->outputs = json_share(json_member(run, "outputs"));
    execution->warnings = json_share(json_member(run, "warnings"));
    bind_plan(execution, transaction, run, &execution->failure);
    lease_narrow(execution->lease, execution->request);

    execution->write_order = json_int(execution->plan, "write_order");
    TRY(execution->write_order != 0 ||
        write_order_next(transaction, &execution->write_order, error));
    TRY(catalog_run(
        transaction,
        SQL("UPDATE runs SET status = 'STARTED', started_at = coalesce(started_at, now(0)),"
            " inputs = coalesce(?2, inputs) WHERE id = ?1",
            run_id, json_member(execution->request, "inputs")),
        error));
    TRY(catalog_commit(transaction, error));
    return g_steal_pointer(&execution);
}

void execution_stop(Execution *execution, GError *reason)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&execution->lock);
    if (execution->stop_reason != NULL) {
        g_error_free(reason);
        return;
    }
    execution->stop_reason = reason;
    if (execution->worker != NULL) {
        worker_cancel(execution->worker);
    }
}

static bool check_not_stopped(Execution *execution, GError **error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&execution->lock);
    if (execution->stop_reason != NULL) {
        g_propagate_error(error, g_error_copy(execution->stop_reason));
    }
    return execution->stop_reason == NULL;
}

json_t *execution_progress(Execution *execution)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&execution->lock);
    if (execution->progress == NULL) {
        return json_pack("{ss si sn}", "message", "starting", "rows", 0, "percent");
    }
    return json_deep_copy(execution->progress);
}

static void replace(json_t **kept, const json_t *value)
{
    if (value != NULL) {
        json_decref(*kept);
        *kept = json_deep_copy(value);
    }
}

/* A worker sends all of its warnings each time. */
static void add_new_warnings(Execution *execution, const json_t *warnings)
{
    for (; execution->worker_warnings < json_array_size(warnings); execution->worker_warnings++) {
        json_array_append(execution->warnings,
                          json_array_get(warnings, execution->worker_warnings));
    }
}

static void note_progress(Execution *execution, json_t *event)
{
    json_object_del(event, "event");
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&execution->lock);
    replace(&execution->progress, event);
}

static json_t *answer_prepared(Execution *execution, const json_t *event, GError **error)
{
    TRY(check_not_stopped(execution, error));
    TRY(execution_commit(execution, json_member(event, "outputs"), error));
    json_t *nodes = json_array();
    JSON_EACH (output, execution->outputs) {
        bool has_copy = json_text_is(output, "status", "written") && json_member(output, "copy");
        if (json_text_is(output, "status", "pending") || has_copy) {
            json_array_append(nodes, json_member(output, "node"));
        }
    }
    return json_pack("{so}", "deliver", nodes);
}

static bool audit_delivery(const Execution *execution, Transaction *transaction, const char *type,
                           const json_t *delivery, GError **error)
{
    const DestinationType *destination = destination_type(type);
    if (destination == NULL || destination->audit_action == NULL ||
        !json_text_is(delivery, "status", "written")) {
        return true;
    }
    g_autoptr(json_t) run =
        catalog_row(transaction,
                    SQL("SELECT item_id, item_path FROM runs WHERE id = ?1", execution->id), error);
    TRY(run);
    g_autoptr(json_t) detail = json_deep_copy(delivery);
    json_object_del(detail, "contract");
    json_set_int(detail, "run_id", execution->id);
    AuditEntry entry = {destination->audit_action, json_text(run, "item_path"),
                        json_int(run, "item_id"), detail};
    return audit_record(transaction, execution->actor, entry, error);
}

/* Between the two events the record says "unknown", which is what a crash leaves. A datasource is
 * written by then, and what it delivers is its `copy`. */
static json_t *answer_delivery(Execution *execution, const json_t *event, GError **error)
{
    json_t *output = json_find(execution->outputs, "node", json_text(event, "node"));
    json_t *delivery = json_member(output, "copy") ?: output;
    if (json_text_is(event, "event", "delivering")) {
        TRY(check_not_stopped(execution, error) && fault_point("delivery.announced", error));
        json_set_text(delivery, "status", "unknown");
    } else {
        json_t *told = json_member(event, "output");
        json_object_update(delivery, json_member(told, "copy") ?: told);
        if (json_text_is(delivery, "status", "prepared")) {
            json_set_text(delivery, "status", "written");
        }
        TRY(fault_point("delivery.reported", error));
    }
    g_autoptr(Transaction) transaction = catalog_begin(execution->services->catalog, error);
    TRY(transaction);
    TRY(catalog_run(transaction,
                    SQL("UPDATE runs SET outputs = ?2, warnings = ?3 WHERE id = ?1", execution->id,
                        execution->outputs, execution->warnings),
                    error));
    TRY(audit_delivery(execution, transaction, json_text(output, "type"), delivery, error));
    return catalog_commit(transaction, error) ? json_object() : NULL;
}

static bool handle_event(Execution *execution, json_t *event, GError **error)
{
    TRY(event_check(event, execution->outputs, error));
    add_new_warnings(execution, json_member(event, "warnings"));
    replace(&execution->engine, json_member(event, "engine"));
    if (json_text_is(event, "event", "progress")) {
        note_progress(execution, event);
        return true;
    }
    if (json_text_is(event, "event", "log")) {
        return run_log_append(execution->services->catalog, execution->id, json_text(event, "text"),
                              error);
    }
    if (json_text_is(event, "event", "done")) {
        replace(&execution->pause, json_member(json_member(event, "result"), "pause"));
        return true;
    }
    if (json_text_is(event, "event", "failed")) {
        return check_not_stopped(execution, error) &&
               error_from_json(json_member(event, "error"), error);
    }
    g_autoptr(json_t) reply = json_text_is(event, "event", "prepared")
                                  ? answer_prepared(execution, event, error)
                                  : answer_delivery(execution, event, error);
    return reply != NULL && worker_reply(execution->worker, reply, error);
}

static void stop_for_time(Execution *execution)
{
    GError *reason = NULL;
    error_set(&reason, ERROR_TIMEOUT, NULL,
              "The run was stopped at its time limit of %" G_GINT64_FORMAT
              " s. Make it do less, or raise MILLRACE_RUN_TIME_LIMIT.",
              settings()->run_time_limit);
    execution_stop(execution, reason);
}

static bool follow_worker(Execution *execution, GError **error)
{
    int64_t now = g_get_monotonic_time();
    int64_t limit = now + settings()->run_time_limit * G_USEC_PER_SEC;
    for (int64_t last_wanted = now;; now = g_get_monotonic_time()) {
        if (now > limit) {
            stop_for_time(execution);
        }
        last_wanted = check_not_stopped(execution, NULL) ? now : last_wanted;
        TRY(now - last_wanted < STOPPING_TIME || check_not_stopped(execution, error));

        g_autoptr(GError) problem = NULL;
        g_autoptr(json_t) event = worker_receive(execution->worker, now + WATCH_INTERVAL, &problem);
        if (event == NULL && error_code(problem) != ERROR_TIMEOUT) {
            TRY(check_not_stopped(execution, error));
            g_propagate_error(error, g_steal_pointer(&problem));
            return false;
        }
        TRY(event == NULL || handle_event(execution, event, error));
        if (json_text_is(event, "event", "done")) {
            return true;
        }
    }
}

static void set_worker(Execution *execution, Worker *worker)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&execution->lock);
    execution->worker = worker;
    if (worker != NULL && execution->stop_reason != NULL) {
        worker_cancel(worker);
    }
}

static bool work(Execution *execution, GError **error)
{
    g_autofree char *jobs = catalog_path(execution->services->catalog, JOBS_AREA, NULL);
    TRY(disk_require_room(jobs, 1, error) && fault_point("run.started", error));
    g_autoptr(Worker) worker =
        worker_start(execution->services->workers, execution->request, error);
    TRY(worker);
    set_worker(execution, worker);
    bool succeeded = follow_worker(execution, error);
    set_worker(execution, NULL);
    return succeeded;
}

void execution_perform(Execution *execution)
{
    if (execution->failure == NULL) {
        work(execution, &execution->failure);
    }
    g_clear_pointer(&execution->lease, lease_end);
    crash_point("run.ending");
}

/* A pause outlives the server's stopping, and no other reason to stop. */
static bool may_pause(Execution *execution, GError **error)
{
    g_autoptr(GError) reason = NULL;
    return check_not_stopped(execution, &reason) || error_code(reason) == ERROR_INTERRUPTED ||
           check_not_stopped(execution, error);
}

void execution_record(Execution *execution)
{
    if (execution->pause != NULL && may_pause(execution, &execution->failure) &&
        pause_record(execution, &execution->failure)) {
        return;
    }
    /* Until this is recorded the run holds up others, so a full disk is waited out. */
    Ending ending = {execution->id, execution->failure, execution->outputs, execution->warnings,
                     execution->engine};
    g_autoptr(GError) error = NULL;
    while (!run_end(execution->services->catalog, ending, &error)) {
        g_warning("The end of run %" G_GINT64_FORMAT " is not recorded yet. %s", execution->id,
                  error->message);
        g_clear_error(&error);
        if (!check_not_stopped(execution, NULL)) {
            return;
        }
        g_usleep(5 * G_TIME_SPAN_SECOND);
    }
}
