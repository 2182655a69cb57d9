/* The installation's settings: MILLRACE_* variables, read once when a program starts.
 * Workers inherit them from the server, but for the store's. docs/settings.md explains each. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The bucket for snapshots. What is not set is NULL. */
typedef struct {
    const char *url; /* s3://bucket/prefix, with no closing slash; NULL if there is no bucket */
    const char *bucket;
    const char *prefix; /* may be empty */
    const char *endpoint;
    const char *region;
    const char *addressing;
    const char *access_key;
    const char *secret_key;
    const char *ca_cert; /* the certificate itself */
    int64_t cache;
} StoreSettings;

/* Sizes are in bytes and times in seconds. */
typedef struct {
    const char *timezone;
    const char *public_url; /* NULL if it is not set */
    const char *log_level;

    int64_t workers;
    int64_t interactive_workers;
    int64_t run_time_limit;
    int64_t run_memory;
    int64_t run_spill;
    int64_t disk_reserve;
    int64_t read_timeout;
    int64_t import_connections;
    int64_t drain_time;
    int64_t unsandboxed_scripts;

    int64_t row_group_rows;
    int64_t keep_snapshots;
    int64_t grace_period;
    int64_t run_history_days;
    StoreSettings store;

    int64_t session_days;
    int64_t sign_in_attempts;

    int64_t max_connections;
    int64_t max_body;
    int64_t max_upload;
    int64_t max_unpacked;
    int64_t max_record;
    int64_t max_parts;
    int64_t max_columns;
    int64_t max_nodes;
    int64_t max_sql;
    int64_t max_nesting;
    int64_t max_partitions;
    int64_t max_attachment;
    int64_t max_steps;
    int64_t max_cells;
    int64_t max_pushmail_datasources;
    int64_t automation_runs;
    int64_t max_log;
    int64_t query_rows;
    int64_t query_time_limit;

    int64_t assistant_turns;
    int64_t assistant_calls;
    int64_t assistant_rows;
    int64_t assistant_bytes;
    int64_t assistant_time_limit;
} Settings;

/* Reads the environment. Call it before `settings`, and before any thread starts. */
bool settings_load(GError **error);

const Settings *settings(void);
