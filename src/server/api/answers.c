#include "server/api/answers.h"

#include "common/schema/shapes.h"
#include "server/items/kinds/script.h"

const Shape done_shape = {.name = "Done"};

const Shape error_shape = {
    .name = "Error",
    .fields =
        FIELDS({"detail", FIELD_TEXT, "What is wrong, where, and what to do.", ALWAYS},
               {"code", FIELD_TEXT, "The kind of fault, such as name_taken.", ALWAYS},
               {"field", FIELD_TEXT, "The field at fault; within `node`, if there is one."},
               {"node", FIELD_TEXT, "The flow's node at fault."},
               {"line", FIELD_INTEGER, "The line of a script at which it failed."},
               {"document", FIELD_INTEGER, "In an apply, the index of the document at fault."},
               {"run_id", FIELD_INTEGER, "The run that is in the way, or that failed."},
               {"contract", FIELD_OBJECT, "How each rule fared.", .shape = &contract_report_shape}),
};

const Shape item_ref_shape = {
    .name = "ItemRef",
    .fields =
        FIELDS({"id", FIELD_INTEGER, "Its id.", ALWAYS}, {"kind", FIELD_TEXT, "Its kind.", ALWAYS},
               {"path", FIELD_TEXT, "Its folder and name.", ALWAYS}),
};

const Shape user_shape = {
    .name = "User",
    .help = "Others than an administrator see only the id and name of another user.",
    .fields = FIELDS({"id", FIELD_INTEGER, "Their id.", ALWAYS},
                     {"name", FIELD_TEXT, "The name that they sign in with.", ALWAYS},
                     {"email", FIELD_TEXT, "Their address.", .nullable = true},
                     {"admin", FIELD_BOOLEAN, "They have every right."},
                     {"can_script", FIELD_BOOLEAN, "They may write Python and R scripts."},
                     {"active", FIELD_BOOLEAN, "They may sign in, and their tokens work."},
                     {"has_password", FIELD_BOOLEAN, "They have chosen a password."},
                     {"private_folder", FIELD_TEXT, "The folder that is theirs alone."}),
};

static const Shape contract_state = {
    .name = "ContractState",
    .fields = FIELDS({"passed", FIELD_BOOLEAN, "No rule of severity error was broken.", ALWAYS},
                     {"warnings", FIELD_INTEGER, "How many other rules were.", ALWAYS}),
};

const Shape snapshot_shape = {
    .name = "Snapshot",
    .fields = FIELDS(
        {"id", FIELD_INTEGER, "Its id.", ALWAYS}, {"rows", FIELD_INTEGER, "Its rows.", ALWAYS},
        {"columns", FIELD_OBJECT, "Its columns.", ALWAYS_LIST, .shape = &column_shape},
        {"sort_keys", FIELD_OBJECT, "Its order.", ALWAYS_LIST, .shape = &sort_key_shape},
        {"run_id", FIELD_INTEGER, "The run that made it.", OR_NULL},
        {"created_at", FIELD_INSTANT, "When that was.", ALWAYS},
        {"contract", FIELD_OBJECT, "How it fared, if there was a contract.", OR_NULL,
         .shape = &contract_state},
        {"files", FIELD_INTEGER, "How many Parquet files it has.", ALWAYS},
        {"bytes", FIELD_INTEGER, "Their size.", ALWAYS},
        {"current", FIELD_BOOLEAN, "The datasource points at it.", ALWAYS}),
};

static const Shape run_item = {
    .name = "RunItem",
    .fields = FIELDS({"id", FIELD_INTEGER,
                      "Null for a Pushmail, and until an upload has made its datasource.", OR_NULL},
                     {"kind", FIELD_TEXT, "Its kind.", ALWAYS},
                     {"path", FIELD_TEXT, "Its folder and name.", ALWAYS}),
};

static const Shape engine = {
    .name = "Engine",
    .fields = FIELDS({"name", FIELD_TEXT, "Its name.", ALWAYS},
                     {"version", FIELD_TEXT, "Its version.", ALWAYS}),
};

static const Shape progress = {
    .name = "Progress",
    .fields = FIELDS({"message", FIELD_TEXT, "What it is doing.", ALWAYS},
                     {"rows", FIELD_INTEGER, "The rows received so far.", ALWAYS},
                     {"percent", FIELD_INTEGER, "How far it is, where that is known.", OR_NULL}),
};

static const Shape run_input = {
    .name = "RunInput",
    .fields =
        FIELDS({"datasource", FIELD_OBJECT, "What it read.", ALWAYS, .shape = &item_ref_shape},
               {"snapshot", FIELD_INTEGER, "Which snapshot of it.", ALWAYS},
               {"rows", FIELD_INTEGER, "That snapshot's rows.", ALWAYS}),
};

static const Shape delivered_file = {
    .fields = FIELDS({"path", FIELD_TEXT, "The file, from its connection's root."},
                     {"bucket", FIELD_TEXT, "The S3 bucket."},
                     {"key", FIELD_TEXT, "The S3 object, or the folder of the partitions."},
                     {"bytes", FIELD_INTEGER, "The size of what is sent."}),
};

static const Shape run_copy = {
    .name = "RunCopy",
    .base = &delivered_file,
    .fields = FIELDS({"target", FIELD_TEXT, "Where it goes.", ALWAYS},
                     {"status", FIELD_CHOICE, "What became of it.", ALWAYS,
                      .choices = CHOICES("written", "failed", "unknown", "not_written")}),
};

const Shape run_output_shape = {
    .name = "RunOutput",
    .base = &delivered_file,
    .fields = FIELDS(
        {"node", FIELD_TEXT, "The flow's Output node.", OR_NULL},
        {"type", FIELD_TEXT, "The type of destination.", ALWAYS},
        {"target", FIELD_TEXT, "Where it goes.", OR_NULL},
        {"status", FIELD_CHOICE, "What became of it.", ALWAYS,
         .choices = CHOICES("pending", "written", "skipped", "superseded", "dry_run", "failed",
                            "unknown", "not_written")},
        {"rows", FIELD_INTEGER, "The rows of the result.", OR_NULL},
        {"datasource_id", FIELD_INTEGER, "The datasource that it writes."},
        {"snapshot", FIELD_INTEGER, "The snapshot that it made."},
        {"copy", FIELD_OBJECT, "That snapshot's copy on S3.", .shape = &run_copy},
        {"table", FIELD_TEXT, "The database's table that it writes."},
        {"files", FIELD_INTEGER, "How many partitions it has."},
        {"removed", FIELD_INTEGER, "How many other objects under their folder were removed."},
        {"recipients", FIELD_TEXT, "Whom the mail is for.", FIELD_LIST},
        {"cc", FIELD_TEXT, "Who gets a copy of it.", FIELD_LIST},
        {"subject", FIELD_TEXT, "Its subject."},
        {"attachment", FIELD_TEXT, "The attached file's name."},
        {"contract", FIELD_OBJECT, "How each rule fared.", .shape = &contract_report_shape},
        {"difference", FIELD_OBJECT, "In a dry run, what would change.",
         .shape = &difference_shape}),
};

static const Shape run_cell = {
    .name = "RunCell",
    .fields =
        FIELDS({"type", FIELD_CHOICE, "What it is.", ALWAYS, .choices = CHOICES("run", "pushmail")},
               {"item", FIELD_OBJECT, "What it runs, if the caller may view that.", OR_NULL,
                .shape = &item_ref_shape},
               {"run_id", FIELD_INTEGER, "Its own run, once it has one.", OR_NULL},
               {"status", FIELD_CHOICE, "That run's, or else whether it may yet get one.", ALWAYS,
                .choices = CHOICES("UPCOMING", "SKIPPED", "PENDING", "STARTED", "WAITING",
                                   "SUCCESS", "FAILURE", "CANCELLED")}),
};

const Shape run_shape = {
    .name = "Run",
    .fields = FIELDS(
        {"id", FIELD_INTEGER, "Its id.", ALWAYS},
        {"item", FIELD_OBJECT, "What runs.", ALWAYS, .shape = &run_item},
        {"item_version", FIELD_INTEGER, "Which version of it.", OR_NULL},
        {"status", FIELD_CHOICE, "Where it stands.", ALWAYS,
         .choices = CHOICES("PENDING", "STARTED", "WAITING", "SUCCESS", "FAILURE", "CANCELLED")},
        {"trigger", FIELD_TEXT, "How it was started.", ALWAYS},
        {"user", FIELD_TEXT, "Whose rights it has.", ALWAYS},
        {"dry_run", FIELD_BOOLEAN, "It writes and sends nothing.", ALWAYS},
        {"params", FIELD_TEXT, "The value of each param.", FIELD_MAP, ALWAYS},
        {"as_of", FIELD_INSTANT, "The instant that it was given for its dates.", OR_NULL},
        {"engine", FIELD_OBJECT, "What computed it.", OR_NULL, .shape = &engine},
        {"created_at", FIELD_INSTANT, "When it was launched.", ALWAYS},
        {"started_at", FIELD_INSTANT, "When it left the queue.", OR_NULL},
        {"finished_at", FIELD_INSTANT, "When it ended.", OR_NULL},
        {"resume_at", FIELD_INSTANT, "When a script that waits goes on.", OR_NULL},
        {"progress", FIELD_OBJECT, "While it is under way.", OR_NULL, .shape = &progress},
        {"error", FIELD_TEXT, "Why it did not succeed.", OR_NULL},
        {"failure", FIELD_OBJECT, "The same, in full.", OR_NULL, .shape = &error_shape},
        {"warnings", FIELD_OBJECT, "What to know of it.", ALWAYS_LIST, .shape = &warning_shape},
        {"inputs", FIELD_OBJECT, "The snapshots that it read.", ALWAYS_LIST, .shape = &run_input},
        {"steps", FIELD_OBJECT, "A group's cells, step by step.", FIELD_GRID, .shape = &run_cell},
        {"outputs", FIELD_OBJECT, "What it wrote.", ALWAYS_LIST, .shape = &run_output_shape}),
};

static const Shape trigger_state = {
    .name = "TriggerState",
    .fields = FIELDS({"status", FIELD_CHOICE,
                      "A person pauses it; it switches off, or is held, by itself.", ALWAYS,
                      .choices = CHOICES("on", "paused", "off", "held")},
                     {"reason", FIELD_TEXT, "Why it is off or held.", OR_NULL},
                     {"owner", FIELD_TEXT, "Whose rights its runs have.", ALWAYS},
                     {"description", FIELD_TEXT, "A schedule's cron, in words.", OR_NULL},
                     {"zone", FIELD_TEXT, "A schedule's time zone.", OR_NULL},
                     {"next_at", FIELD_INSTANT, "A schedule's next slot.", OR_NULL},
                     {"last_slot", FIELD_INSTANT, "Its last one.", OR_NULL},
                     {"last_skipped", FIELD_INSTANT,
                      "When a slot was last skipped, or an automation last held.", OR_NULL},
                     {"held_until", FIELD_INSTANT, "When an automation's hold ends.", OR_NULL},
                     {"last_run_id", FIELD_INTEGER, "The last run that it started.", OR_NULL},
                     {"failing", FIELD_BOOLEAN, "The last such run to end failed.", ALWAYS},
                     {"notice_error", FIELD_TEXT, "Why its last mail was not sent.", OR_NULL}),
};

#define ITEMS(name, help, is_always)                                                               \
    {                                                                                              \
        name, FIELD_OBJECT, help, FIELD_LIST, .required = (is_always), .shape = &item_ref_shape    \
    }

const Shape item_state_shape = {
    .name = "ItemState",
    .help = "What the server knows of an item besides its document. It is ignored in a request.",
    .fields = FIELDS(
        {"name", FIELD_TEXT, "The last part of its path.", ALWAYS},
        {"folder", FIELD_TEXT, "The rest of it.", ALWAYS},
        {"rights", FIELD_TEXT, "The caller's rights on that folder.", ALWAYS_LIST},
        {"created_at", FIELD_INSTANT, "When it was made.", ALWAYS},
        {"updated_at", FIELD_INSTANT, "When it was last saved.", ALWAYS},
        {"updated_by", FIELD_TEXT, "By whom.", ALWAYS},
        {"last_run", FIELD_OBJECT,
         "Its latest run, dry runs apart. For a SQL script, its last write.", OR_NULL,
         .shape = &run_shape},
        ITEMS("reads", "The datasources and connections that it reads.", true),
        ITEMS("writes", "Those that it writes to.", true),
        ITEMS("read_by", "The items that read it.", true),
        ITEMS("run_by", "The groups and automations that run it.", true),
        {"trigger", FIELD_OBJECT, "How its schedule, or the automation, stands.", OR_NULL,
         .shape = &trigger_state},
        {"warnings", FIELD_TEXT, "What its page should point out.", ALWAYS_LIST},
        {"secrets", FIELD_TEXT, "The fields that have a stored secret.", ALWAYS_LIST},
        {"snapshot", FIELD_OBJECT, "A datasource's data.", .nullable = true,
         .shape = &snapshot_shape},
        ITEMS("written_by", "A datasource's writers, or what delivers through a connection.",
              false),
        {"built_by", FIELD_OBJECT, "The writer whose run made a datasource's data.",
         .nullable = true, .shape = &item_ref_shape},
        {"stale", FIELD_BOOLEAN, "An input or its query has changed since its data was made."},
        ITEMS("stale_inputs", "The inputs that have changed since, or are stale themselves.",
              false),
        {"script", FIELD_OBJECT, "A script's draft and bindings.", .shape = &script_state_shape},
        {"tag", FIELD_TEXT, "\"flow\" for a written datasource.", .nullable = true}),
};
