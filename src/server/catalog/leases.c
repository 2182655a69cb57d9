#include "server/catalog/leases.h"

#include <glib/gstdio.h>

struct Leases {
    GMutex lock; /* for the list and all that is in it */
    GList *all;
};

struct Lease {
    Leases *leases;
    json_t *names; /* as an object's keys; NULL: all */
    bool forgoes_cache;
    bool is_run;
    bool writes_to_bucket;
};

Leases *leases_new(void)
{
    Leases *leases = g_new0(Leases, 1);
    g_mutex_init(&leases->lock);
    return leases;
}

void leases_free(Leases *leases)
{
    g_mutex_clear(&leases->lock);
    g_free(leases);
}

Lease *lease_begin(Leases *leases)
{
    Lease *lease = g_new0(Lease, 1);
    lease->leases = leases;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leases->lock);
    leases->all = g_list_prepend(leases->all, lease);
    return lease;
}

void lease_narrow(Lease *lease, const json_t *request)
{
    json_t *names = json_object();
    JSON_EACH (path, json_member(request, "files")) {
        json_set_flag(names, json_string_value(path), true);
    }
    const json_t *store = json_member(request, "store");
    if (store != NULL) {
        json_set_flag(names, json_text(store, "folder"), true);
    }
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lease->leases->lock);
    lease->names = names;
    lease->is_run = json_member(request, "run_id") != NULL;
    lease->writes_to_bucket = json_flag(store, "takes_writes");
}

void lease_forgo_cache(Lease *lease)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lease->leases->lock);
    lease->forgoes_cache = true;
}

void lease_end(Lease *lease)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lease->leases->lock);
    lease->leases->all = g_list_remove(lease->leases->all, lease);
    json_decref(lease->names);
    g_free(lease);
}

static bool is_held(const Leases *leases, const char *name, bool is_copy)
{
    for (const GList *each = leases->all; each != NULL; each = each->next) {
        const Lease *lease = each->data;
        if (!(is_copy && lease->forgoes_cache) &&
            (lease->names == NULL || json_flag(lease->names, name))) {
            return true;
        }
    }
    return false;
}

bool leases_hold(Leases *leases, const char *name)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leases->lock);
    return is_held(leases, name, false);
}

bool leases_evict(Leases *leases, const char *path)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leases->lock);
    return !is_held(leases, path, true) && g_unlink(path) == 0;
}

int64_t leases_count_runs(Leases *leases, bool to_bucket)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leases->lock);
    int64_t count = 0;
    for (const GList *each = leases->all; each != NULL; each = each->next) {
        const Lease *lease = each->data;
        count += lease->names == NULL ? !lease->forgoes_cache
                                      : lease->is_run && lease->writes_to_bucket == to_bucket;
    }
    return count;
}
