/* Tells ThreadSanitizer of GLib's locks, which are futexes inside a library that it cannot see
 * into. The linker sends our calls of each WRAPPED function here. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define WRAPPED(result, name)                                                                      \
    typeof(name) __real_##name, __wrap_##name;                                                     \
    result __wrap_##name

/* Mutexes are declared as such, so that their order is checked too. */

static void note_locked(GMutex *mutex)
{
    __tsan_mutex_pre_lock(mutex, 0);
    __tsan_mutex_post_lock(mutex, 0, 0);
}

static void note_unlocking(GMutex *mutex)
{
    __tsan_mutex_pre_unlock(mutex, 0);
    __tsan_mutex_post_unlock(mutex, 0);
}

WRAPPED(void, g_mutex_lock)(GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    note_locked(mutex);
}

WRAPPED(void, g_mutex_unlock)(GMutex *mutex)
{
    note_unlocking(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAPPED(void, g_mutex_clear)(GMutex *mutex)
{
    __tsan_mutex_destroy(mutex, 0);
    __real_g_mutex_clear(mutex);
}

WRAPPED(void, g_cond_wait)(GCond *condition, GMutex *mutex)
{
    note_unlocking(mutex);
    __real_g_cond_wait(condition, mutex);
    note_locked(mutex);
}

WRAPPED(gboolean, g_cond_wait_until)(GCond *condition, GMutex *mutex, gint64 deadline)
{
    note_unlocking(mutex);
    gboolean is_signalled = __real_g_cond_wait_until(condition, mutex, deadline);
    note_locked(mutex);
    return is_signalled;
}

/* What precedes a push precedes what follows a later pop. */

WRAPPED(void, g_async_queue_push)(GAsyncQueue *queue, void *data)
{
    __tsan_release(queue);
    __real_g_async_queue_push(queue, data);
}

WRAPPED(void, g_async_queue_push_front)(GAsyncQueue *queue, void *data)
{
    __tsan_release(queue);
    __real_g_async_queue_push_front(queue, data);
}

static void *note_popped(GAsyncQueue *queue, void *data)
{
    if (data != NULL) {
        __tsan_acquire(queue);
    }
    return data;
}

WRAPPED(void *, g_async_queue_try_pop)(GAsyncQueue *queue)
{
    return note_popped(queue, __real_g_async_queue_try_pop(queue));
}

WRAPPED(void *, g_async_queue_timeout_pop)(GAsyncQueue *queue, guint64 timeout)
{
    return note_popped(queue, __real_g_async_queue_timeout_pop(queue, timeout));
}

/* A pool's task follows its push, and precedes the pool's end. Tasks do not order each other. */

typedef struct {
    GFunc perform;
    void *context;
} Pool;

/* GLib frees `threads` under a lock of its own. */
__attribute__((no_sanitize("thread"))) static Pool *pool_of(const GThreadPool *threads)
{
    return threads->user_data;
}

static void perform_task(void *task, void *data)
{
    Pool *pool = data;
    __tsan_acquire(&pool->perform);
    pool->perform(task, pool->context);
    __tsan_release(&pool->context);
}

WRAPPED(GThreadPool *, g_thread_pool_new)
(GFunc perform, void *context, int threads, gboolean is_exclusive, GError **error)
{
    Pool *pool = g_memdup2(&(Pool){perform, context}, sizeof(Pool));
    return __real_g_thread_pool_new(perform_task, pool, threads, is_exclusive, error);
}

WRAPPED(gboolean, g_thread_pool_push)(GThreadPool *threads, void *task, GError **error)
{
    __tsan_release(&pool_of(threads)->perform);
    return __real_g_thread_pool_push(threads, task, error);
}

WRAPPED(void, g_thread_pool_free)(GThreadPool *threads, gboolean drops_tasks, gboolean waits)
{
    Pool *pool = pool_of(threads);
    __real_g_thread_pool_free(threads, drops_tasks, waits);
    if (waits) {
        __tsan_acquire(&pool->context);
        g_free(pool);
    }
}

WRAPPED(gboolean, g_once_init_enter)(volatile void *location)
{
    gboolean is_first = (__real_g_once_init_enter)(location);
    __tsan_acquire((void *)location);
    return is_first;
}

WRAPPED(void, g_once_init_leave)(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    (__real_g_once_init_leave)(location, result);
}
