/* millrace-worker: does one job for the server that started it, and exits. */
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>

#include "common/settings.h"
#include "worker/jobs/jobs.h"

static void report_end(Channel *channel, const Job *job, json_t *result, const GError *error)
{
    g_autoptr(json_t) event = json_object();
    if (result != NULL) {
        json_set_text(event, "event", "done");
        json_object_set(event, "result", result);
    } else {
        json_set_text(event, "event", "failed");
        json_object_set_new(event, "error", error_to_json(error));
    }
    json_object_set(event, "warnings", job != NULL ? job->warnings : NULL);
    json_object_set_new(event, "engine",
                        job != NULL && job->computed_by != NULL ? json_incref(job->computed_by)
                                                                : engine_identity());
    channel_send(channel, event, NULL);
}

/* Rows pass in batches. Left to itself, the C library gives each one's memory back to the system,
 * and has the next one's faulted in page by page. */
static void keep_freed_memory(void)
{
    enum {
        LARGEST_REUSED_BLOCK = 2 << 20,
        KEPT_BYTES = 32 << 20,
    };
    mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED_BLOCK);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
}

int main(void)
{
    if (fcntl(CHANNEL_DESCRIPTOR, F_SETFD, FD_CLOEXEC) != 0) {
        g_printerr("millrace-worker is started by the server. Run `millrace serve`.\n");
        return 2;
    }
    (void)signal(SIGPIPE, SIG_IGN);
    keep_freed_memory();

    g_autoptr(GError) error = NULL;
    g_autoptr(Channel) channel = channel_new(CHANNEL_DESCRIPTOR);
    g_autoptr(Engine) engine = settings_load(&error) ? engine_open(&error) : NULL;
    g_autoptr(json_t) request = channel_receive(channel, CHANNEL_NO_DEADLINE, NULL);
    if (request == NULL) {
        return EXIT_SUCCESS; /* a spare that was not needed */
    }
    if (engine == NULL) {
        report_end(channel, NULL, NULL, error);
        return EXIT_FAILURE;
    }

    g_autoptr(Job) job = job_start(channel, engine, request);
    g_autoptr(json_t) result = job_perform(job, &error);
    report_end(channel, job, result, error);
    return EXIT_SUCCESS;
}
