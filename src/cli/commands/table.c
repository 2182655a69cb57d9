/* Every command, in the order of the help. The files beside this one define them. */
#include "cli/command.h"

extern const Command demo_command, serve_command;
extern const Command ls_command, show_command, lineage_command, apply_command, export_command,
    mkdir_command, mv_command, rm_command, versions_command, revert_command;
extern const Command import_command, push_command, sql_command, ask_command, view_command,
    profile_command, tables_command, check_command, snapshots_command, diff_command,
    rollback_command;
extern const Command run_command, preview_command, compile_command, runs_command, cancel_command,
    schedule_command, enable_command, disable_command;
extern const Command test_command, publish_command, log_command, resume_command,
    environment_add_command, environment_set_command, environment_rm_command,
    environment_ls_command;
extern const Command user_add_command, user_set_command, user_link_command, user_ls_command,
    group_set_command, group_rm_command, group_ls_command, grant_command, revoke_command,
    grants_command, token_command, tokens_command, audit_command;
extern const Command backup_command, restore_command, doctor_command, store_show_command,
    store_move_command, store_claim_command;
extern const Command cron_command, api_command, complete_command, manual_command;

#define COMMANDS(...) ((const Command *const[]){__VA_ARGS__, NULL})

const CommandGroup command_groups[] = {
    {"Starting", COMMANDS(&demo_command, &serve_command)},
    {"The catalog",
     COMMANDS(&ls_command, &show_command, &lineage_command, &apply_command, &export_command,
              &mkdir_command, &mv_command, &rm_command, &versions_command, &revert_command)},
    {"Data", COMMANDS(&import_command, &push_command, &sql_command, &ask_command, &view_command,
                      &profile_command, &tables_command, &check_command, &snapshots_command,
                      &diff_command, &rollback_command)},
    {"Runs", COMMANDS(&run_command, &preview_command, &compile_command, &runs_command,
                      &cancel_command, &schedule_command, &enable_command, &disable_command)},
    {"Python and R", COMMANDS(&test_command, &publish_command, &log_command, &resume_command,
                              &environment_add_command, &environment_set_command,
                              &environment_rm_command, &environment_ls_command)},
    {"People and rights",
     COMMANDS(&user_add_command, &user_set_command, &user_link_command, &user_ls_command,
              &group_set_command, &group_rm_command, &group_ls_command, &grant_command,
              &revoke_command, &grants_command, &token_command, &tokens_command, &audit_command)},
    {"Looking after it", COMMANDS(&backup_command, &restore_command, &doctor_command,
                                  &store_show_command, &store_move_command, &store_claim_command)},
    {"Other", COMMANDS(&cron_command, &api_command, &complete_command, &manual_command)},
    {0},
};
