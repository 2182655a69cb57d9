#include "server/catalog/cache.h"

#include <sys/stat.h>

#include "common/settings.h"
#include "server/catalog/store.h"

typedef struct {
    char *path;
    int64_t bytes;
    int64_t used_at;
} Copy;

static void copy_clear(void *copy)
{
    g_free(((Copy *)copy)->path);
}

static int compare_use(const void *one, const void *other)
{
    int64_t first = ((const Copy *)one)->used_at;
    int64_t second = ((const Copy *)other)->used_at;
    return (first > second) - (first < second);
}

static GArray *list_copies(const Catalog *catalog, int64_t *bytes)
{
    GArray *copies = g_array_new(FALSE, FALSE, sizeof(Copy));
    g_array_set_clear_func(copies, copy_clear);
    g_autofree char *folder = catalog_path(catalog, CACHE_AREA, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    *bytes = 0;
    for (const char *name = NULL; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat file;
        if (stat(path, &file) == 0) {
            Copy copy = {g_steal_pointer(&path), file.st_size,
                         file.st_atim.tv_sec * G_USEC_PER_SEC + file.st_atim.tv_nsec / 1000};
            g_array_append_val(copies, copy);
            *bytes += copy.bytes;
        }
    }
    return copies;
}

int64_t cache_bytes(const Catalog *catalog)
{
    int64_t bytes = 0;
    g_array_unref(list_copies(catalog, &bytes));
    return bytes;
}

bool cache_trim(const Catalog *catalog, Leases *leases)
{
    int64_t bytes = 0;
    g_autoptr(GArray) copies = list_copies(catalog, &bytes);
    g_array_sort(copies, compare_use);
    for (guint i = 0; i < copies->len && bytes > settings()->store.cache; i++) {
        const Copy *copy = &g_array_index(copies, Copy, i);
        bytes -= leases_evict(leases, copy->path) ? copy->bytes : 0;
    }
    return bytes <= settings()->store.cache;
}
