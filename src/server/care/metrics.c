#include "server/care/metrics.h"

#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/clock.h"
#include "server/catalog/cache.h"

static const char *const latency_bounds[] = {"0.005", "0.025", "0.1", "0.5", "2.5", "10", "+Inf"};

enum {
    BUCKETS = G_N_ELEMENTS(latency_bounds),
    STATUS_CLASSES = 6,
};

struct Metrics {
    Instant started_at;
    atomic_int connections;
    atomic_llong evictions;

    GMutex lock; /* for: */
    int64_t answers[STATUS_CLASSES];
    int64_t answers_within[BUCKETS];
    double answering_seconds;
};

Metrics *metrics_new(void)
{
    Metrics *metrics = g_new0(Metrics, 1);
    metrics->started_at = clock_now();
    g_mutex_init(&metrics->lock);
    return metrics;
}

void metrics_free(Metrics *metrics)
{
    g_mutex_clear(&metrics->lock);
    g_free(metrics);
}

void metrics_count_request(Metrics *metrics, int status, double seconds)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&metrics->lock);
    metrics->answers[status / 100]++;
    metrics->answering_seconds += seconds;
    for (size_t i = 0; i < BUCKETS; i++) {
        metrics->answers_within[i] += seconds <= g_ascii_strtod(latency_bounds[i], NULL);
    }
}

void metrics_count_connections(Metrics *metrics, int change)
{
    metrics->connections += change;
}

void metrics_count_eviction(Metrics *metrics)
{
    metrics->evictions++;
}

static void add_heading(GString *text, const char *name, const char *type, const char *help)
{
    g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* `labels` is such as {status="SUCCESS"}, or a suffix of the name, or nothing. */
static void add_sample(GString *text, const char *name, const char *labels, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text, "%s%s %s\n", name, labels,
                           g_ascii_formatd(digits, sizeof digits, "%.15g", value));
}

static void add_figure(GString *text, const char *name, const char *help, double value)
{
    add_heading(text, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge", help);
    add_sample(text, name, "", value);
}

static void add_requests(GString *text, Metrics *metrics)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&metrics->lock);
    const char *name = "millrace_http_requests_total";
    add_heading(text, name, "counter", "Answers, by the class of their status.");
    for (int hundred = 2; hundred < STATUS_CLASSES; hundred++) {
        g_autofree char *labels = g_strdup_printf("{status=\"%dxx\"}", hundred);
        add_sample(text, name, labels, (double)metrics->answers[hundred]);
    }
    name = "millrace_http_request_duration_seconds";
    add_heading(text, name, "histogram", "The time from a request's headers to its answer.");
    for (size_t i = 0; i < BUCKETS; i++) {
        g_autofree char *labels = g_strdup_printf("_bucket{le=\"%s\"}", latency_bounds[i]);
        add_sample(text, name, labels, (double)metrics->answers_within[i]);
    }
    add_sample(text, name, "_sum", metrics->answering_seconds);
    add_sample(text, name, "_count", (double)metrics->answers_within[BUCKETS - 1]);
}

static int count_descriptors(void)
{
    g_autoptr(GDir) listing = g_dir_open("/proc/self/fd", 0, NULL);
    int count = 0;
    while (listing != NULL && g_dir_read_name(listing) != NULL) {
        count++;
    }
    return count;
}

static double resident_bytes(void)
{
    g_autofree char *pages = NULL;
    g_file_get_contents("/proc/self/statm", &pages, NULL, NULL);
    const char *resident = pages != NULL ? strchr(pages, ' ') : NULL;
    return resident != NULL ? g_ascii_strtod(resident, NULL) * getpagesize() : 0;
}

static void add_process(GString *text, const Metrics *metrics)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    add_figure(text, "process_cpu_seconds_total", "The server's CPU time, without its workers'.",
               (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                   (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC);
    add_figure(text, "process_resident_memory_bytes", "The server's memory.", resident_bytes());
    add_figure(text, "process_open_fds", "The server's open descriptors.", count_descriptors());
    add_figure(text, "process_start_time_seconds", "When the server started.",
               (double)metrics->started_at / G_USEC_PER_SEC);
}

/* The query's rows have `labels` and `value`. */
static bool add_rows(GString *text, const char *name, const char *help, Transaction *transaction,
                     Query query, GError **error)
{
    g_autoptr(json_t) rows = catalog_rows(transaction, query, error);
    TRY(rows);
    add_heading(text, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge", help);
    JSON_EACH (row, rows) {
        add_sample(text, name, json_text_or(row, "labels", ""), (double)json_int(row, "value"));
    }
    return true;
}

static bool add_catalog(GString *text, const Metrics *metrics, Transaction *transaction,
                        GError **error)
{
    g_autofree char *start = instant_to_text(metrics->started_at);
    TRY(add_rows(text, "millrace_runs", "Runs that have not ended.", transaction,
                 SQL("SELECT format('{status=\"%s\"}', column1) AS labels,"
                     " (SELECT count(*) FROM runs WHERE status = column1) AS value"
                     " FROM (VALUES ('PENDING'), ('STARTED'), ('WAITING'))"),
                 error));
    TRY(add_rows(text, "millrace_runs_finished_total", "Runs that ended since the start.",
                 transaction,
                 SQL("SELECT format('{status=\"%s\"}', column1) AS labels,"
                     " (SELECT count(*) FROM runs WHERE +status = column1 AND finished_at >= ?1)"
                     " AS value FROM (VALUES ('SUCCESS'), ('FAILURE'), ('CANCELLED'))",
                     start),
                 error));
    TRY(add_rows(text, "millrace_queue_wait_seconds", "How long the oldest queued run has waited.",
                 transaction,
                 SQL("SELECT unixepoch(now(0)) - unixepoch(min(created_at)) AS value FROM runs"
                     " WHERE status = 'PENDING'"),
                 error));
    TRY(add_rows(text, "millrace_items", "Items in the catalog.", transaction,
                 SQL("SELECT format('{kind=\"%s\"}', kind) AS labels, count(*) AS value FROM items"
                     " GROUP BY kind"),
                 error));
    return add_rows(text, "millrace_snapshot_bytes", "The size of the snapshots' files.",
                    transaction,
                    SQL("SELECT sum(bytes) AS value"
                        " FROM (SELECT DISTINCT name, bytes FROM snapshot_files)"),
                    error);
}

static bool add_store(GString *text, Transaction *transaction, GError **error)
{
    add_figure(text, "millrace_store_cache_bytes", "The size of the cache of the bucket's files.",
               (double)cache_bytes(transaction_catalog(transaction)));
    TRY(add_rows(text, "millrace_store_files", "The snapshots' files in each place.", transaction,
                 SQL("SELECT format('{place=\"%s\"}', column1) AS labels,"
                     " (SELECT count(DISTINCT name) FROM snapshot_files"
                     "  WHERE (key IS NULL) = column2) AS value"
                     " FROM (VALUES ('folder', 1), ('bucket', 0))"),
                 error));
    return add_rows(text, "millrace_store_sweep_failed", "1 if the bucket's last sweep failed.",
                    transaction, SQL("SELECT count(sweep_error) AS value FROM bucket"), error);
}

char *metrics_print(Metrics *metrics, Transaction *transaction, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    add_heading(text, "millrace_build_info", "gauge", "Always 1.");
    add_sample(text, "millrace_build_info", "{version=\"" MILLRACE_VERSION "\"}", 1);
    TRY(add_catalog(text, metrics, transaction, error) && add_store(text, transaction, error));
    g_autofree char *folder = catalog_path(transaction_catalog(transaction), STORE_AREA, NULL);
    add_figure(text, "millrace_disk_free_bytes", "Free space, less MILLRACE_DISK_RESERVE.",
               (double)disk_room(folder));
    add_requests(text, metrics);
    add_figure(text, "millrace_http_connections", "Open connections.", metrics->connections);
    add_figure(text, "millrace_http_evictions_total", "Connections closed to make room.",
               (double)metrics->evictions);
    add_process(text, metrics);
    return g_strdup(text->str);
}
