#include "server/catalog/memo.h"

#include "common/clock.h"

enum {
    MOST_VALUES = 256,
};

struct Memo {
    GMutex lock; /* for: */
    Edition edition;
    bool is_changing;
    int64_t second;
    json_t *values; /* by their keys */
};

Memo *memo_new(void)
{
    Memo *memo = g_new0(Memo, 1);
    g_mutex_init(&memo->lock);
    memo->edition = NO_EDITION + 1;
    memo->values = json_object();
    return memo;
}

void memo_free(Memo *memo)
{
    json_decref(memo->values);
    g_mutex_clear(&memo->lock);
    g_free(memo);
}

static void start_edition(Memo *memo)
{
    memo->edition++;
    json_object_clear(memo->values);
}

/* A query may have read the clock, as that for a token does. */
Edition memo_edition(Memo *memo)
{
    int64_t second = clock_now() / G_USEC_PER_SEC;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&memo->lock);
    if (second != memo->second) {
        memo->second = second;
        start_edition(memo);
    }
    return memo->is_changing ? NO_EDITION : memo->edition;
}

void memo_begin_change(Memo *memo)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&memo->lock);
    memo->is_changing = true;
    start_edition(memo);
}

void memo_end_change(Memo *memo)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&memo->lock);
    memo->is_changing = false;
}

/* Copying is the slow part, so the lock is not held for it. */
json_t *memo_find(Memo *memo, Edition edition, const char *key)
{
    g_mutex_lock(&memo->lock);
    json_t *kept = edition == memo->edition ? json_share(json_object_get(memo->values, key)) : NULL;
    g_mutex_unlock(&memo->lock);
    json_t *copy = json_deep_copy(kept);
    g_mutex_lock(&memo->lock);
    json_decref(kept);
    g_mutex_unlock(&memo->lock);
    return copy;
}

void memo_keep(Memo *memo, Edition edition, const char *key, const json_t *value)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&memo->lock);
    if (edition == memo->edition && json_object_size(memo->values) < MOST_VALUES) {
        json_object_set_new(memo->values, key, json_deep_copy(value));
    }
}
