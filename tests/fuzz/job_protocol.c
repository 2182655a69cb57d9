/* What a worker sends, as the server follows a run that writes two datasources. Whatever it is, the
 * run must end or pause, with a record that can be shown. */
#include <sys/socket.h>
#include <unistd.h>

#include "server/runs/execution.h"
#include "server/runs/launch.h"
#include "server/runs/records.h"
#include "support/target.h"

enum {
    SOCKET_HOLDS = 64 << 10
};

static const char plan_text[] =
    "{\"audit\": {\"action\": \"flow.run\"},"
    " \"nodes\": [], \"params\": {}, \"zone\": \"UTC\", \"sinks\": ["
    "{\"type\": \"datasource\", \"node\": \"a\", \"datasource\": \"Out/a\", \"writer\": 0,"
    " \"overwrite\": true},"
    "{\"type\": \"datasource\", \"node\": \"b\", \"datasource\": \"Out/b\", \"writer\": 0,"
    " \"overwrite\": true}]}";

static Input sent;

/* The catalog need not outlive a crash, and is many times as fast without. */
int fdatasync(int descriptor) // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    return 0;
}

STAND_IN(Worker *, worker_start)(Workers *workers, const json_t *request, GError **error)
{
    int ends[2];
    g_assert_cmpint(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), ==, 0);
    g_auto(Descriptor) theirs = ends[1];
    TRY(descriptor_write(theirs, sent.next, MIN(sent.end - sent.next, SOCKET_HOLDS), "it", error));
    return (Worker *)channel_new(ends[0]);
}

STAND_IN(json_t *, worker_receive)(Worker *worker, int64_t deadline, GError **error)
{
    return channel_receive((Channel *)worker, deadline, error);
}

STAND_IN(bool, worker_reply)(Worker *worker, const json_t *reply, GError **error)
{
    return true;
}

STAND_IN(void, worker_free)(Worker *worker)
{
    channel_free((Channel *)worker);
}

/* No path of the input's may be moved or removed. */
STAND_IN(bool, store_take_files)(Store *store, json_t *files, GError **error)
{
    JSON_EACH (file, files) {
        g_assert_nonnull(json_text_or(file, "path", json_text(file, "key")));
        json_set_text(file, "name", "file.parquet");
    }
    return true;
}

STAND_IN(void, store_discard_files)(Store *store, const json_t *files)
{
}

static bool open_services(Services *services, GError **error)
{
    g_autofree char *jobs = g_build_filename(scratch_folder(), JOBS_AREA, NULL);
    g_mkdir_with_parents(jobs, 0700);
    TRY(services->catalog = catalog_open(scratch_folder(), error));
    TRY(services->vault = vault_open(services->catalog, error));
    services->leases = leases_new();
    TRY(services->store = store_open(services->catalog, services->leases, error));
    return true;
}

static bool launch(const Services *services, int64_t *run_id, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_begin(services->catalog, error);
    TRY(transaction != NULL && catalog_run(transaction, SQL("DELETE FROM runs"), error) &&
        catalog_run(transaction, SQL("DELETE FROM changes"), error));
    g_autoptr(Actor) actor = actor_load(transaction, FIRST_ADMINISTRATOR, error);
    TRY(actor);
    g_autoptr(json_t) plan = json_loads(plan_text, 0, NULL);
    Launch launch = {transaction, services->vault, actor, "manual"};
    return run_launch_plan(launch, plan, run_id, error) && catalog_commit(transaction, error);
}

static json_t *perform(const Services *services, GError **error)
{
    int64_t run_id = 0;
    TRY(launch(services, &run_id, error));
    g_autoptr(Execution) execution = execution_start(services, run_id, error);
    TRY(execution);
    g_assert_no_error(execution->failure);
    execution_perform(execution);
    execution_record(execution);
    g_autoptr(Transaction) transaction = catalog_read(services->catalog, error);
    TRY(transaction);
    return run_describe(transaction, execution->actor, run_id, error);
}

bool fuzz_one(const char *bytes, size_t length)
{
    static Services services;
    g_autoptr(GError) error = NULL;
    sent = (Input){bytes, bytes + length};
    bool is_open = services.catalog != NULL || open_services(&services, &error);
    g_autoptr(json_t) run = is_open ? perform(&services, &error) : NULL;
    g_assert_no_error(error);
    g_assert_cmpstr(json_text(run, "status"), !=, "STARTED");
    return json_member(run, "error") == NULL;
}
