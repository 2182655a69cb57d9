#include "server/jobs/workers.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORKER_PROGRAM "millrace-worker"
#define LINGERING_TIME (6 * G_TIME_SPAN_SECOND)

struct Workers {
    char *program;
    char *folder;
    char **environment;
    bool keeps_spare;
    GThreadPool *burials;
    GThreadPool *spawns;
    GAsyncQueue *spares;
};

struct Worker {
    Workers *workers;
    GPid process; /* 0 once it is reaped */
    Channel *channel;
    char *folder;
};

/* A worker sees none of the server's other variables, which may hold credentials. */
static char **worker_environment(void)
{
    g_autoptr(GRegex) wanted =
        g_regex_new("^(MILLRACE_(?!TOKEN=|STORE_)|(PATH|LD_LIBRARY_PATH|TZDIR|SSL_CERT_(FILE|DIR)|"
                    "ODBC[A-Z]*|[A-Z]+SAN_OPTIONS|G_SLICE|G_DEBUG)=)",
                    0, 0, NULL);
    g_auto(GStrv) all = g_get_environ();
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **variable = all; *variable != NULL; variable++) {
        if (g_utf8_validate(*variable, -1, NULL) && g_regex_match(wanted, *variable, 0, NULL)) {
            g_strv_builder_add(kept, *variable);
        }
    }
    return g_strv_builder_end(kept);
}

/* Ctrl-C at a terminal is for the server, which then stops its workers in good order. */
static void leave_process_group(void *data)
{
    setpgid(0, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static Worker *spawn(Workers *workers, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        error_set_errno(error, "Cannot make a socket for a worker");
        return NULL;
    }
    g_autoptr(Channel) channel = channel_new(ends[0]);
    g_auto(Descriptor) theirs = ends[1];
    const char *arguments[] = {workers->program, NULL};
    GPid process = 0;
    if (!g_spawn_async_with_pipes_and_fds(
            workers->folder, arguments, (const char *const *)workers->environment,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, leave_process_group, NULL, -1,
            -1, -1, &theirs, (const int[]){CHANNEL_DESCRIPTOR}, 1, &process, NULL, NULL, NULL,
            error)) {
        g_prefix_error(error, WORKER_PROGRAM " must be installed beside millrace. ");
        return NULL;
    }
    Worker *worker = g_new0(Worker, 1);
    worker->workers = workers;
    worker->process = process;
    worker->channel = g_steal_pointer(&channel);
    return worker;
}

/* Returns how the process ended, as waitpid tells it. */
static int reap(Worker *worker, int64_t patience)
{
    int64_t deadline = g_get_monotonic_time() + patience;
    int status = 0;
    while (worker->process != 0 && waitpid(worker->process, &status, WNOHANG) == 0) {
        if (g_get_monotonic_time() >= deadline) {
            kill(worker->process, SIGKILL);
        }
        g_usleep(2 * G_TIME_SPAN_MILLISECOND);
    }
    worker->process = 0;
    return status;
}

static void bury(void *data, void *context)
{
    Worker *worker = data;
    bool had_job = worker->folder != NULL;
    channel_free(worker->channel);
    reap(worker, had_job ? LINGERING_TIME : 0);
    if (had_job) {
        file_remove_tree(worker->folder);
    }
    g_free(worker->folder);
    g_free(worker);
}

static void replace_spare(void *data, void *context)
{
    Workers *workers = data;
    if (g_async_queue_length(workers->spares) > 0) {
        return;
    }
    /* A failure shows when a job needs the worker, and has to start one itself. */
    Worker *spare = spawn(workers, NULL);
    if (spare != NULL) {
        g_async_queue_push(workers->spares, spare);
    }
}

static void order_spare(Workers *workers)
{
    if (workers->keeps_spare) {
        g_thread_pool_push(workers->spawns, workers, NULL);
    }
}

Workers *workers_open(const Catalog *catalog, bool keeps_spare, GError **error)
{
    g_autofree char *own_program = g_file_read_link("/proc/self/exe", error);
    TRY(own_program);
    g_autofree char *own_folder = g_path_get_dirname(own_program);
    g_autofree char *folder = catalog_path(catalog, JOBS_AREA, NULL);
    file_remove_tree(folder);
    if (g_mkdir_with_parents(folder, 0700) != 0) {
        error_set_errno(error, "Cannot make the folder %s", folder);
        return NULL;
    }

    Workers *workers = g_new0(Workers, 1);
    workers->program = g_build_filename(own_folder, WORKER_PROGRAM, NULL);
    workers->folder = g_steal_pointer(&folder);
    workers->environment = worker_environment();
    workers->keeps_spare = keeps_spare;
    workers->burials = g_thread_pool_new(bury, NULL, -1, FALSE, NULL);
    workers->spawns = g_thread_pool_new(replace_spare, NULL, 1, FALSE, NULL);
    workers->spares = g_async_queue_new_full((GDestroyNotify)worker_free);
    order_spare(workers);
    return workers;
}

void workers_close(Workers *workers)
{
    g_thread_pool_free(workers->spawns, TRUE, TRUE);
    g_async_queue_unref(workers->spares);
    g_thread_pool_free(workers->burials, FALSE, TRUE);
    g_strfreev(workers->environment);
    g_free(workers->program);
    g_free(workers->folder);
    g_free(workers);
}

static Worker *take_spare(Workers *workers)
{
    g_autoptr(Worker) spare = g_async_queue_try_pop(workers->spares);
    if (spare != NULL && waitpid(spare->process, NULL, WNOHANG) != 0) {
        spare->process = 0; /* it died while it waited */
        return NULL;
    }
    return g_steal_pointer(&spare);
}

Worker *worker_start(Workers *workers, const json_t *request, GError **error)
{
    g_autoptr(Worker) worker = json_flag(request, "background") ? NULL : take_spare(workers);
    if (worker == NULL) {
        worker = spawn(workers, error);
        TRY(worker);
    }
    worker->folder = g_build_filename(workers->folder, "XXXXXX", NULL);
    if (g_mkdtemp(worker->folder) == NULL) {
        error_set_errno(error, "Cannot make a folder for the job");
        return NULL;
    }
    g_autoptr(json_t) message = json_copy((json_t *)request);
    json_set_text(message, "folder", worker->folder);
    TRY(worker_reply(worker, message, error));
    order_spare(workers);
    return g_steal_pointer(&worker);
}

void worker_free(Worker *worker)
{
    g_thread_pool_push(worker->workers->burials, worker, NULL);
}

const char *worker_folder(const Worker *worker)
{
    return worker->folder;
}

static bool fail_for_death(Worker *worker, GError **error)
{
    int status = reap(worker, G_TIME_SPAN_SECOND);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
        return fail(error, ERROR_INTERRUPTED,
                    "The worker was killed before it finished. If the machine ran out of memory, "
                    "lower MILLRACE_RUN_MEMORY or MILLRACE_WORKERS. Then run it again.");
    }
    g_autofree char *how = WIFSIGNALED(status)
                               ? g_strdup(g_strsignal(WTERMSIG(status)))
                               : g_strdup_printf("exit status %d", WEXITSTATUS(status));
    return fail(error, ERROR_INTERRUPTED,
                "The worker stopped before it finished (%s). The server's log may say more. "
                "Run it again.",
                how);
}

json_t *worker_receive(Worker *worker, int64_t deadline, GError **error)
{
    g_autoptr(GError) problem = NULL;
    json_t *event = channel_receive(worker->channel, deadline, &problem);
    if (event == NULL && error_code(problem) == ERROR_INTERRUPTED) {
        fail_for_death(worker, error);
    } else if (event == NULL) {
        g_propagate_error(error, g_steal_pointer(&problem));
    }
    return event;
}

bool worker_reply(Worker *worker, const json_t *reply, GError **error)
{
    return channel_send(worker->channel, reply, NULL) || fail_for_death(worker, error);
}

void worker_cancel(Worker *worker)
{
    g_autoptr(json_t) message = json_pack("{sb}", "cancel", true);
    channel_send(worker->channel, message, NULL);
}
