#include "server/care/keeper.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>

#include "common/log.h"
#include "common/settings.h"
#include "server/care/move.h"
#include "server/care/sweep.h"
#include "server/catalog/cache.h"

enum {
    PAUSE_MILLISECONDS = 1000,
};

struct Keeper {
    BucketCaller caller;
    Descriptor leash; /* the peer of the caller's client: closing it stops all */
    GThread *sweeper;
    GThread *trimmer;
    atomic_bool has_swept;
};

static bool pause_unless_stopped(const Keeper *keeper)
{
    struct pollfd leash = {.fd = keeper->caller.client, .events = POLLRDHUP};
    return poll(&leash, 1, PAUSE_MILLISECONDS) <= 0;
}

static void *keep_sweeping(void *data)
{
    Keeper *keeper = data;
    do {
        g_autoptr(GError) error = NULL;
        if (!sweep_if_due(keeper->caller, &error)) {
            log_event(LEVEL_WARNING, "store.sweep",
                      json_pack("{so}", "message", json_from_text(error->message)));
        }
        keeper->has_swept = true;
    } while (pause_unless_stopped(keeper));
    return NULL;
}

/* The folder is only read again once a file has come into it since it last fitted. */
static void *keep_trimming(void *data)
{
    const Keeper *keeper = data;
    const Services *services = keeper->caller.services;
    g_autofree char *folder = catalog_path(services->catalog, CACHE_AREA, NULL);
    time_t fitted_at = 0;
    for (bool goes_on = true; goes_on;) {
        goes_on = pause_unless_stopped(keeper);
        time_t now = time(NULL);
        struct stat status;
        if (stat(folder, &status) == 0 && status.st_mtime >= fitted_at) {
            fitted_at = cache_trim(services->catalog, services->leases) ? now : 0;
        }
    }
    return NULL;
}

static bool log_misplaced(Catalog *catalog, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(catalog, error);
    g_autoptr(json_t) advice = transaction != NULL ? move_advise(transaction, error) : NULL;
    JSON_EACH (message, advice) {
        log_event(LEVEL_WARNING, "store.misplaced", json_pack("{sO}", "message", message));
    }
    return advice != NULL;
}

Keeper *keeper_start(const Services *services, bool is_serving, GError **error)
{
    if (settings()->store.url == NULL) {
        return g_new0(Keeper, 1);
    }
    TRY(log_misplaced(services->catalog, error));
    Descriptor ends[2];
    TRY(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ||
        fail_errno(error, "Cannot start the sweeper of the bucket"));
    Keeper *keeper = g_new0(Keeper, 1);
    keeper->caller = (BucketCaller){services, ends[0], .is_hurried = !is_serving};
    keeper->leash = ends[1];
    keeper->sweeper = g_thread_new("sweeper", keep_sweeping, keeper);
    keeper->trimmer = g_thread_new("trimmer", keep_trimming, keeper);
    return keeper;
}

void keeper_await_first_sweep(Keeper *keeper)
{
    while (keeper->sweeper != NULL && !keeper->has_swept) {
        g_usleep(2 * G_TIME_SPAN_MILLISECOND);
    }
}

void keeper_stop(Keeper *keeper)
{
    if (keeper->sweeper != NULL) {
        descriptor_close(&keeper->leash);
        g_thread_join(keeper->sweeper);
        g_thread_join(keeper->trimmer);
        descriptor_close(&keeper->caller.client);
    }
    g_free(keeper);
}
