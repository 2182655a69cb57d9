#include "job.h"

#include <sys/socket.h>
#include <unistd.h>

#include "target.h"

/* An engine takes long to open, but keeps something of every input. */
enum {
    INPUTS_OF_AN_ENGINE = 500
};

static struct {
    Channel *channel;
    json_t *request;
    Engine *engine;
    Job *job;
    int inputs;
} current;

/* The job's control thread ends when it finds the socket shut. */
static Descriptor server_end = -1;

static void end_job(void)
{
    job_release_between(current.job, 0, job_mark(current.job));
    descriptor_close(&server_end);
    job_free(current.job);
    engine_close(current.engine);
    channel_free(current.channel);
    json_decref(current.request);
}

static void start_job(const char *folder)
{
    int ends[2];
    g_assert_cmpint(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), ==, 0);
    server_end = ends[1];
    current.channel = channel_new(ends[0]);
    current.request = json_pack("{ss ss}", "folder", folder, "zone", "UTC");
    current.engine = engine_open(NULL);
    g_assert_true(engine_execute(current.engine, "SET threads = 1", NULL));
    g_assert_true(engine_confine(current.engine, folder, NULL, "UTC", NULL));
    current.job = job_start(current.channel, current.engine, current.request);
}

Job *job_for_input(void)
{
    g_autofree char *folder = g_build_filename(scratch_folder(), "job", NULL);
    file_remove_tree(folder);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    if (current.job == NULL) {
        start_job(folder);
        (void)atexit(end_job);
    } else if (++current.inputs % INPUTS_OF_AN_ENGINE == 0) {
        end_job();
        start_job(folder);
    }
    job_release_between(current.job, 0, job_mark(current.job));
    json_array_clear(current.job->warnings);
    return current.job;
}
