#include "server/jobs/interactive.h"

#include <fcntl.h>
#include <poll.h>

#include "common/settings.h"

#define WATCH_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)

struct Desk {
    Workers *workers;
    GAsyncQueue *free_seats;
};

Desk *desk_new(Workers *workers)
{
    Desk *desk = g_new0(Desk, 1);
    desk->workers = workers;
    desk->free_seats = g_async_queue_new();
    for (int64_t i = 0; i < settings()->interactive_workers; i++) {
        g_async_queue_push(desk->free_seats, desk);
    }
    return desk;
}

void desk_free(Desk *desk)
{
    g_async_queue_unref(desk->free_seats);
    g_free(desk);
}

static int64_t time_limit(Errand errand)
{
    if (errand.time_limit > 0) {
        return errand.time_limit;
    }
    return errand.is_export ? settings()->run_time_limit : settings()->query_time_limit;
}

static bool check_still_wanted(Errand errand, int64_t deadline, GError **error)
{
    struct pollfd client = {.fd = errand.client, .events = POLLRDHUP};
    if (poll(&client, 1, 0) > 0) {
        return fail(error, ERROR_CANCELLED, "The client went away.");
    }
    if (g_get_monotonic_time() > deadline) {
        return fail(error, ERROR_TIMEOUT,
                    "It was stopped at the time limit of %" G_GINT64_FORMAT
                    " s (%s). Ask for less, "
                    "or publish the result with a run.",
                    time_limit(errand),
                    errand.is_export ? "MILLRACE_RUN_TIME_LIMIT" : "MILLRACE_QUERY_TIME_LIMIT");
    }
    return true;
}

static json_t *await_result(Worker *worker, Errand errand, int64_t deadline, GError **error)
{
    for (;;) {
        TRY(check_still_wanted(errand, deadline, error));
        g_autoptr(GError) problem = NULL;
        g_autoptr(json_t) event =
            worker_receive(worker, g_get_monotonic_time() + WATCH_INTERVAL, &problem);
        if (event == NULL && error_code(problem) != ERROR_TIMEOUT) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return NULL;
        }
        if (json_text_is(event, "event", "done")) {
            return json_incref(json_object_get(event, "result"));
        }
        if (json_text_is(event, "event", "failed")) {
            error_from_json(json_member(event, "error"), error);
            return NULL;
        }
    }
}

static json_t *perform(Desk *desk, Errand errand, int64_t deadline, Descriptor *file,
                       GError **error)
{
    g_autoptr(Worker) worker = worker_start(desk->workers, errand.request, error);
    TRY(worker);
    g_autoptr(json_t) result = await_result(worker, errand, deadline, error);
    TRY(result);
    if (file != NULL) {
        g_autofree char *path = g_build_filename(worker_folder(worker), "result", NULL);
        *file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
        TRY(*file >= 0 || fail_errno(error, "Cannot open the job's result"));
    }
    return g_steal_pointer(&result);
}

json_t *desk_ask(Desk *desk, Errand errand, Descriptor *file, GError **error)
{
    int64_t deadline = g_get_monotonic_time() + time_limit(errand) * G_USEC_PER_SEC;
    while (g_async_queue_timeout_pop(desk->free_seats, WATCH_INTERVAL) == NULL) {
        TRY(check_still_wanted(errand, deadline, error));
    }
    json_t *result = perform(desk, errand, deadline, file, error);
    g_async_queue_push(desk->free_seats, desk);
    return result;
}
