/* Launching runs, following them, and cancelling them. */
#include "server/access/audit.h"
#include "server/api/answers.h"
#include "server/api/route.h"
#include "server/items/runnable.h"
#include "server/runs/launch.h"
#include "server/runs/records.h"

/* Long enough for a worker to stop its queries, so that the answer mostly says CANCELLED. */
#define CANCELLING_TIME (2 * G_TIME_SPAN_SECOND)

static const Shape run_options_shape = {
    .name = "RunOptions",
    .fields = FIELDS(
        {"dry_run", FIELD_BOOLEAN, "Computes and checks all, but writes nothing."},
        {"full", FIELD_BOOLEAN, "Reads all of an incremental import again."},
        {"params", FIELD_VALUE, "Values for its params.", FIELD_MAP},
        {"as_of", FIELD_INSTANT, "The instant to take for now."},
        {"send_to_me", FIELD_TEXT,
         "An email output to mail to the caller alone. Nothing is written."},
        {"engine", FIELD_CHOICE, "With `editor`, a flow leaves its production engine aside.",
         .choices = CHOICES("production", "editor")},
        {"publish_as", FIELD_TEXT, "A free path for the last step of a flow with no output."}),
};

const Shape launched_shape = {
    .name = "Launched",
    .fields = FIELDS({"run_id", FIELD_INTEGER, "The run to follow.", ALWAYS}),
};

static const Shape runs_query = {
    .fields = FIELDS({"item", FIELD_INTEGER,
                      "Only those of the item of this id, or that this automation started."},
                     {"status", FIELD_CHOICE, "Only these; `active` is any that has not ended.",
                      FIELD_LIST,
                      .choices = CHOICES("PENDING", "STARTED", "WAITING", "SUCCESS", "FAILURE",
                                         "CANCELLED", "active")}),
};

static const Shape run_query = {
    .fields = FIELDS({"wait", FIELD_NUMBER, "Seconds to wait for its end before answering.",
                      .least = 0, .most = 600}),
};

/* Returns the run as it was queued. */
static json_t *launch_item(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_begin(request, error);
    TRY(transaction);
    g_autoptr(Item) item = request_item(request, transaction, error);
    TRY(item);
    if (!json_flag(request->body, "dry_run")) {
        g_autoptr(Item) runnable =
            item_require(transaction, request->actor, NULL, item->id, RIGHT_RUN, error);
        TRY(runnable);
    }
    g_autoptr(json_t) options = json_copy(request->body);
    g_autoptr(Item) target = item_choose_to_run(transaction, request->actor, item, options, error);
    TRY(target);
    Launch launch = {transaction, request->core->services.vault, request->actor, "manual", target};
    int64_t run_id = 0;
    TRY(run_launch(launch, options, &run_id, error));
    json_t *run =
        commit_with(transaction, run_describe(transaction, request->actor, run_id, error), error);
    runner_wake(request->core->runner);
    return run;
}

static json_t *run_now(Request *request, GError **error)
{
    g_autoptr(json_t) run = launch_item(request, error);
    return run != NULL ? json_pack("{sO}", "run_id", json_member(run, "id")) : NULL;
}

static json_t *list_runs(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    json_t *list =
        runs_list(transaction, request->actor, request->query, request_page(request), error);
    JSON_EACH (run, json_member(list, "items")) {
        runner_add_progress(request->core->runner, run);
    }
    return list;
}

static json_t *await_run(const Request *request, int64_t patience, GError **error)
{
    return runner_await(request->core->runner, request->actor, request->id,
                        g_get_monotonic_time() + patience, error);
}

static json_t *get_run(Request *request, GError **error)
{
    double seconds = json_number_value(json_member(request->query, "wait"));
    return await_run(request, (int64_t)(seconds * G_USEC_PER_SEC), error);
}

static json_t *cancel_run(Request *request, GError **error)
{
    const Actor *actor = request->actor;
    g_autoptr(json_t) run = await_run(request, 0, error);
    TRY(run);
    const json_t *item = json_member(run, "item");
    TRY(json_text_is(run, "user", actor->name) ||
        actor_require_on(actor, json_text(item, "path"), RIGHT_RUN, "whose run this is", error));
    if (run_has_ended(run)) {
        return fail_null(error, ERROR_CONFLICT, "Run %" G_GINT64_FORMAT " has already ended: %s.",
                         request->id, json_text(run, "status"));
    }
    TRY(runner_cancel(request->core->runner, request->id, actor, error));
    g_autoptr(json_t) detail = json_pack("{sI}", "run_id", (json_int_t)request->id);
    AuditEntry entry = {"run.cancel", json_text(item, "path"), json_int(item, "id"), detail};
    TRY(audit_record_alone(request->core->services.catalog, actor, entry, error));
    return await_run(request, CANCELLING_TIME, error);
}

const Route run_routes[] = {
    {"GET", "/api/runs/{id}", get_run, "One run.", .query = &run_query, .answer = &run_shape},
    {"GET", "/api/runs", list_runs, "Lists runs, newest first.", .query = &runs_query,
     .answer = &run_shape, .is_list = true},
    {"POST", "/api/runs/{id}/cancel", cancel_run, "Cancels a run.", .answer = &run_shape},
    {"POST", "/api/{items}/{id}/run-now", run_now, "Runs an item, or what an automation runs.",
     .suits = kind_can_run, .body = &run_options_shape, .status = 202, .answer = &launched_shape},
    {"POST", "/api/{items}/{id}/refresh", launch_item, "Refreshes a datasource.",
     .kind = &datasource_kind, .body = &run_options_shape, .status = 202, .answer = &run_shape},
    {0},
};
