#include "common/settings.h"

#include "common/clock.h"
#include "common/error.h"

typedef enum {
    UNIT_COUNT,
    UNIT_SECONDS,
    UNIT_BYTES,
} Unit;

typedef struct {
    const char *variable;
    size_t offset;
    Unit unit;
    const char *fallback;
    int64_t least;
} NumberSetting;

typedef struct {
    const char *variable;
    size_t offset;
    const char *fallback;
    const char *pattern;
    const char *form;
} TextSetting;

#define AT(member) offsetof(Settings, member)

/* docs/settings.md explains each of these; a test keeps the two in step. */
static const NumberSetting number_settings[] = {
    {"MILLRACE_WORKERS", AT(workers), UNIT_COUNT, "4", 1},
    {"MILLRACE_INTERACTIVE_WORKERS", AT(interactive_workers), UNIT_COUNT, "8", 1},
    {"MILLRACE_RUN_TIME_LIMIT", AT(run_time_limit), UNIT_SECONDS, "3600", 1},
    {"MILLRACE_RUN_MEMORY", AT(run_memory), UNIT_BYTES, "2GB", 64 << 20},
    {"MILLRACE_RUN_SPILL", AT(run_spill), UNIT_BYTES, "100GB", 0},
    {"MILLRACE_DISK_RESERVE", AT(disk_reserve), UNIT_BYTES, "256MB", 0},
    {"MILLRACE_READ_TIMEOUT", AT(read_timeout), UNIT_SECONDS, "3000", 1},
    {"MILLRACE_IMPORT_CONNECTIONS", AT(import_connections), UNIT_COUNT, "2", 1},
    {"MILLRACE_DRAIN_TIME", AT(drain_time), UNIT_SECONDS, "20", 0},
    {"MILLRACE_UNSANDBOXED_SCRIPTS", AT(unsandboxed_scripts), UNIT_COUNT, "0", 0},

    {"MILLRACE_ROW_GROUP_ROWS", AT(row_group_rows), UNIT_COUNT, "1000000", 2048},
    {"MILLRACE_KEEP_SNAPSHOTS", AT(keep_snapshots), UNIT_COUNT, "3", 1},
    {"MILLRACE_GRACE_PERIOD", AT(grace_period), UNIT_SECONDS, "600", 0},
    {"MILLRACE_STORE_CACHE", AT(store.cache), UNIT_BYTES, "10GB", 0},
    {"MILLRACE_RUN_HISTORY_DAYS", AT(run_history_days), UNIT_COUNT, "400", 1},

    {"MILLRACE_SESSION_DAYS", AT(session_days), UNIT_COUNT, "14", 1},
    {"MILLRACE_SIGN_IN_ATTEMPTS", AT(sign_in_attempts), UNIT_COUNT, "5", 1},

    {"MILLRACE_MAX_CONNECTIONS", AT(max_connections), UNIT_COUNT, "512", 1},
    {"MILLRACE_MAX_BODY", AT(max_body), UNIT_BYTES, "8MB", 1024},
    {"MILLRACE_MAX_UPLOAD", AT(max_upload), UNIT_BYTES, "4GB", 1},
    {"MILLRACE_MAX_UNPACKED", AT(max_unpacked), UNIT_BYTES, "4GB", 1},
    {"MILLRACE_MAX_RECORD", AT(max_record), UNIT_BYTES, "32MB", 1 << 20},
    {"MILLRACE_MAX_PARTS", AT(max_parts), UNIT_COUNT, "10000", 1},
    {"MILLRACE_MAX_COLUMNS", AT(max_columns), UNIT_COUNT, "2000", 1},
    {"MILLRACE_MAX_NODES", AT(max_nodes), UNIT_COUNT, "1000", 1},
    {"MILLRACE_MAX_SQL", AT(max_sql), UNIT_BYTES, "1MB", 1},
    {"MILLRACE_MAX_NESTING", AT(max_nesting), UNIT_COUNT, "64", 16},
    {"MILLRACE_MAX_PARTITIONS", AT(max_partitions), UNIT_COUNT, "1000", 1},
    {"MILLRACE_MAX_ATTACHMENT", AT(max_attachment), UNIT_BYTES, "15MB", 1},
    {"MILLRACE_MAX_STEPS", AT(max_steps), UNIT_COUNT, "50", 1},
    {"MILLRACE_MAX_CELLS", AT(max_cells), UNIT_COUNT, "20", 1},
    {"MILLRACE_MAX_PUSHMAIL_DATASOURCES", AT(max_pushmail_datasources), UNIT_COUNT, "20", 1},
    {"MILLRACE_AUTOMATION_RUNS", AT(automation_runs), UNIT_COUNT, "50", 1},
    {"MILLRACE_MAX_LOG", AT(max_log), UNIT_BYTES, "1MB", 1024},
    {"MILLRACE_QUERY_ROWS", AT(query_rows), UNIT_COUNT, "10000", 1},
    {"MILLRACE_QUERY_TIME_LIMIT", AT(query_time_limit), UNIT_SECONDS, "120", 1},

    {"MILLRACE_ASSISTANT_TURNS", AT(assistant_turns), UNIT_COUNT, "12", 2},
    {"MILLRACE_ASSISTANT_CALLS", AT(assistant_calls), UNIT_COUNT, "40", 1},
    {"MILLRACE_ASSISTANT_ROWS", AT(assistant_rows), UNIT_COUNT, "200", 1},
    {"MILLRACE_ASSISTANT_BYTES", AT(assistant_bytes), UNIT_BYTES, "256KB", 1024},
    {"MILLRACE_ASSISTANT_TIME_LIMIT", AT(assistant_time_limit), UNIT_SECONDS, "180", 1},
};

static const TextSetting text_settings[] = {
    {"MILLRACE_PUBLIC_URL", AT(public_url), NULL, "https?://[^/@?# ]+(/[^?# ]*)?",
     "https://millrace.example.com"},
    {"MILLRACE_STORE_URL", AT(store.url), NULL, "s3://[A-Za-z0-9][\\w.-]*(/\\w[\\w.-]*)*/?",
     "s3://bucket/prefix, in letters, digits, dots, dashes and underscores"},
    {"MILLRACE_STORE_ENDPOINT", AT(store.endpoint), NULL, "https?://[^/@?#]+(/[^?#]*)?",
     "https://host:port"},
    {"MILLRACE_STORE_REGION", AT(store.region), "us-east-1", "[\\w-]+", "eu-west-1"},
    {"MILLRACE_STORE_ADDRESSING", AT(store.addressing), NULL, "path|host", "path or host"},
    {"MILLRACE_STORE_ACCESS_KEY", AT(store.access_key), NULL, "[!-~]+", "of the key's id alone"},
    {"MILLRACE_STORE_SECRET_KEY", AT(store.secret_key), NULL, "[ -~]+", "of the secret alone"},
};

static const char *const unit_examples[] = {
    [UNIT_COUNT] = "a whole number",
    [UNIT_SECONDS] = "a number of seconds",
    [UNIT_BYTES] = "a size in bytes, or one such as 500MB or 2GB",
};

static Settings current;

/* What "", "MB" or "GiB" multiplies by, or 0 if it is no such word. A kilobyte is 1,024 bytes. */
static int64_t size_multiplier(const char *suffix)
{
    static const char prefixes[] = "KMGT";
    if (!g_regex_match_simple("^ ?([KMGT]i?)?B?$", suffix, G_REGEX_CASELESS, 0)) {
        return 0;
    }
    char letter = g_ascii_toupper(suffix[suffix[0] == ' ' ? 1 : 0]);
    const char *prefix = letter != '\0' ? strchr(prefixes, letter) : NULL;
    return prefix != NULL ? (int64_t)1 << (10 * (prefix - prefixes + 1)) : 1;
}

static const char *variable_or(const char *variable, const char *fallback)
{
    const char *text = g_getenv(variable);
    return text != NULL && text[0] != '\0' ? text : fallback;
}

static bool load_number(const NumberSetting *setting, GError **error)
{
    const char *text = variable_or(setting->variable, setting->fallback);
    char *suffix = NULL;
    int64_t value = g_ascii_strtoll(text, &suffix, 10);
    int64_t multiplier = setting->unit == UNIT_BYTES ? size_multiplier(suffix) : *suffix == '\0';
    int64_t most = setting->unit == UNIT_BYTES ? INT64_MAX / 4 : INT32_MAX;
    if (suffix == text || multiplier == 0 || value < 0 || value > most / multiplier) {
        return fail(error, ERROR_USAGE, "%s is \"%s\". Set it to %s.", setting->variable, text,
                    unit_examples[setting->unit]);
    }
    if (value * multiplier < setting->least) {
        return fail(error, ERROR_USAGE, "%s is \"%s\". Set it to at least %" G_GINT64_FORMAT ".",
                    setting->variable, text, setting->least);
    }
    G_STRUCT_MEMBER(int64_t, &current, setting->offset) = value * multiplier;
    return true;
}

/* The message leaves the value out, since it may be a secret or hold one. */
static bool load_text(const TextSetting *setting, GError **error)
{
    const char *text = variable_or(setting->variable, setting->fallback);
    g_autofree char *whole = g_strdup_printf("\\A(%s)\\z", setting->pattern);
    if (text != NULL && !(g_str_is_ascii(text) && g_regex_match_simple(whole, text, 0, 0))) {
        return fail(error, ERROR_USAGE, "Write %s in the form %s.", setting->variable,
                    setting->form);
    }
    G_STRUCT_MEMBER(const char *, &current, setting->offset) = text;
    return true;
}

static bool load_authority(StoreSettings *store, GError **error)
{
    const char *path = variable_or("MILLRACE_STORE_CA_FILE", NULL);
    g_autofree char *text = NULL;
    TRY(path == NULL || g_file_get_contents(path, &text, NULL, error) ||
        fail_within(error, "MILLRACE_STORE_CA_FILE: "));
    store->ca_cert = g_intern_string(text);
    return text == NULL || g_utf8_validate(text, -1, NULL) ||
           fail(error, ERROR_USAGE, "MILLRACE_STORE_CA_FILE must name a certificate in PEM form.");
}

static bool load_store(StoreSettings *store, GError **error)
{
    if (store->url == NULL) {
        return true;
    }
    if (store->access_key == NULL || store->secret_key == NULL) {
        return fail(error, ERROR_USAGE,
                    "MILLRACE_STORE_URL needs MILLRACE_STORE_ACCESS_KEY and "
                    "MILLRACE_STORE_SECRET_KEY. Set both.");
    }
    g_autofree char *url =
        g_strndup(store->url, strlen(store->url) - g_str_has_suffix(store->url, "/"));
    g_auto(GStrv) parts = g_strsplit(url + strlen("s3://"), "/", 2);
    store->url = g_intern_string(url);
    store->bucket = g_intern_string(parts[0]);
    store->prefix = g_intern_string(parts[1] != NULL ? parts[1] : "");
    return load_authority(store, error);
}

bool settings_load(GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(number_settings); i++) {
        TRY(load_number(&number_settings[i], error));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(text_settings); i++) {
        TRY(load_text(&text_settings[i], error));
    }
    TRY(load_store(&current.store, error));
    current.log_level = variable_or("MILLRACE_LOG_LEVEL", "info");
    current.timezone = variable_or("MILLRACE_TIMEZONE", "UTC");
    g_autoptr(GTimeZone) zone = zone_open(current.timezone, error);
    return zone != NULL || fail_within(error, "MILLRACE_TIMEZONE: ");
}

const Settings *settings(void)
{
    return &current;
}
