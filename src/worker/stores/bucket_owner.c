#include "worker/stores/bucket_owner.h"

#include "worker/stores/bucket.h"
#include "worker/stores/driver.h"

#define MARK_NAME "millrace-owner.json"

static char *mark_key(const Store *store)
{
    return store_join(json_text(store->connection, "prefix"), MARK_NAME);
}

/* JSON null if there is none. One that is no JSON is nobody's. */
static json_t *read_mark(Store *store, GError **error)
{
    g_autofree char *key = mark_key(store);
    g_autofree char *path = job_new_path(store->job, ".json");
    g_autoptr(GError) problem = NULL;
    if (store_get(store, key, path, &problem)) {
        return json_load_file(path, 0, NULL) ?: json_object();
    }
    if (error_code(problem) == ERROR_NOT_FOUND) {
        return json_null();
    }
    g_propagate_error(error, g_steal_pointer(&problem));
    bucket_blame(error);
    return NULL;
}

/* The host is for whoever wonders which installation this is. */
static bool write_mark(Store *store, const char *seal, StoreMode mode, GError **error)
{
    g_autoptr(json_t) mark =
        json_pack("{ss ss* so}", "owner", json_text(store->connection, "owner"), "seal", seal,
                  "host", json_from_text(g_get_host_name()));
    g_autofree char *text = json_to_text(mark);
    g_autofree char *key = mark_key(store);
    g_autofree char *path = job_new_path(store->job, ".json");
    TRY(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error));
    g_autoptr(GError) problem = NULL;
    if (store_put(store, key, path, mode, &problem) || error_code(problem) == ERROR_CONFLICT) {
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&problem));
    return bucket_blame(error);
}

static bool refuse(const Store *store, GError **error)
{
    g_autofree char *address = store_locate(store, json_text(store->connection, "prefix"));
    return fail(error, ERROR_CONFLICT,
                "%s belongs to another data folder, so this one writes and removes nothing there. "
                "Give it a prefix of its own in MILLRACE_STORE_URL; or, if it has taken the "
                "other's place for good, run `millrace store claim`.",
                address);
}

static bool is_own(const Store *store, const json_t *mark)
{
    return json_text_is(mark, "owner", json_text(store->connection, "owner"));
}

static bool note_file(void *has_files, const StoreEntry *entry, GError **error)
{
    *(bool *)has_files = true;
    return true;
}

/* Another job may be doing the same, so the mark that counts is the one that is read back. */
static json_t *take_if_unused(Store *store, GError **error)
{
    bool has_files = false;
    TRY(store_list(store, json_text(store->connection, "area"), STORE_ANY_DEPTH, note_file,
                   &has_files, error) ||
        bucket_blame(error));
    TRY(has_files || write_mark(store, NULL, STORE_NEW, error));
    return read_mark(store, error);
}

static json_t *require_own_mark(Store *store, GError **error)
{
    g_autoptr(json_t) mark = read_mark(store, error);
    mark = json_is_null(mark) ? take_if_unused(store, error) : mark;
    TRY(mark != NULL && (is_own(store, mark) || refuse(store, error)));
    return g_steal_pointer(&mark);
}

bool owner_check(Store *store, GError **error)
{
    g_autoptr(json_t) mark = read_mark(store, error);
    return mark != NULL && (json_is_null(mark) || is_own(store, mark) || refuse(store, error));
}

bool owner_require(Store *store, GError **error)
{
    g_autoptr(json_t) mark = require_own_mark(store, error);
    return mark != NULL;
}

bool owner_reseal(Store *store, const char *last, const char *next, GError **error)
{
    g_autoptr(json_t) mark = require_own_mark(store, error);
    TRY(mark);
    const char *seal = json_text(mark, "seal");
    if (seal != NULL && g_strcmp0(seal, last) != 0 && g_strcmp0(seal, next) != 0) {
        refuse(store, error);
        error_attach(error, "overtaken", json_true());
        return false;
    }
    return g_strcmp0(seal, next) == 0 || write_mark(store, next, STORE_REPLACE, error);
}

bool owner_claim(Store *store, GError **error)
{
    return write_mark(store, NULL, STORE_REPLACE, error);
}
