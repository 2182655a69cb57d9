/* Every command, by the file that defines it. table.c puts them in the order of the help. */
#pragma once

#include "cli/invocation.h"

/* api.c */
extern const Command api_command;

/* assistant.c */
extern const Command ask_command;

/* care.c */
extern const Command backup_command, restore_command, doctor_command;

/* compile.c */
extern const Command compile_command;

/* checks.c */
extern const Command check_command, tables_command;

/* cron.c */
extern const Command cron_command;

/* demo.c */
extern const Command demo_command;

/* documents.c */
extern const Command apply_command, export_command;

/* environments.c */
extern const Command environment_add_command, environment_set_command, environment_rm_command,
    environment_ls_command;

/* grants.c */
extern const Command grant_command, revoke_command, grants_command;

/* history.c */
extern const Command versions_command, revert_command, snapshots_command, diff_command,
    rollback_command, audit_command;

/* items.c */
extern const Command ls_command, show_command;

/* lineage.c */
extern const Command lineage_command;

/* loading.c */
extern const Command import_command, push_command;

/* people.c */
extern const Command user_add_command, user_set_command, user_link_command, user_ls_command,
    group_set_command, group_rm_command, group_ls_command;

/* placing.c */
extern const Command mkdir_command, mv_command, rm_command;

/* queries.c */
extern const Command sql_command, view_command, preview_command, profile_command;

/* runs.c */
extern const Command run_command, runs_command, cancel_command;

/* scripts.c */
extern const Command test_command, publish_command, log_command, resume_command;

/* serve.c */
extern const Command serve_command;

/* shell.c */
extern const Command complete_command, manual_command;

/* store.c */
extern const Command store_show_command, store_move_command, store_claim_command;

/* tokens.c */
extern const Command token_command, tokens_command;

/* triggers.c */
extern const Command schedule_command, enable_command, disable_command;

#define PARAM_OPTION                                                                               \
    {                                                                                              \
        {"params", FIELD_TEXT, "Sets a param, which SQL reads as $NAME.", FIELD_MAP},              \
            "NAME=VALUE", "param"                                                                  \
    }
#define LIMIT_OPTION(help)                                                                         \
    {                                                                                              \
        {"limit", FIELD_INTEGER, help, .least = 1, .most = 1e9}, "N"                               \
    }
