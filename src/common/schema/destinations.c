/* Where an Output node sends its rows. src/worker/sinks/ has a file for each. */
#include "common/schema/shapes.h"

#define CONNECTION_FIELD(text, ...)                                                                \
    {                                                                                              \
        "connection", FIELD_REFERENCE, text, .required = true, .kind = "connection",               \
                                             .role = ROLE_DELIVERS_TO,                             \
                                             .choices = CHOICES(__VA_ARGS__)                       \
    }

static const Shape snapshot_copy = {
    .name = "SnapshotCopy",
    .fields = FIELDS(CONNECTION_FIELD("An s3 connection.", "s3"),
                     {"bucket", FIELD_TEXT, "The bucket; by default the connection's."},
                     {"path", FIELD_TEXT, "The object's key, such as top/{date}.parquet.",
                      .required = true, .editor = "template"}),
};

static const Shape datasource_destination = {
    .name = "DatasourceDestination",
    .tag_value = "datasource",
    .title = "Datasource",
    .fields = FIELDS(
        {"datasource", FIELD_REFERENCE, "The datasource to write. The first run creates it.",
         .required = true, .kind = "datasource", .role = ROLE_WRITES},
        {"mode", FIELD_CHOICE, "Replace its rows, add to them, or merge with them by `keys`.",
         .choices = CHOICES("replace", "append", "upsert"), .fallback = "replace"},
        {"overwrite", FIELD_BOOLEAN, "Replace a datasource that already has this name.",
         .fallback = "false"},
        {"keys", FIELD_TEXT, "The columns that identify a row, for an upsert.", FIELD_LIST,
         .editor = "column"},
        ORDER_BY_FIELD("Sorts the rows, and becomes the datasource's sort keys."),
        {"description", FIELD_TEXT, "The datasource's description.", .editor = "multiline"},
        {"copy_to", FIELD_OBJECT, "Also puts the new snapshot on S3, as one Parquet file.",
         .shape = &snapshot_copy}),
};

static const Shape view_destination = {
    .name = "ViewDestination",
    .tag_value = "view",
    .title = "Database view",
    .fields = FIELDS(CONNECTION_FIELD("The database that has all the flow's sources.", "postgresql",
                                      "snowflake"),
                     {"view", FIELD_TEXT, "The view, as schema.name. It is created or replaced.",
                      .required = true, .editor = "table"}),
};

static const Shape file_destination = {
    .name = "FileDestination",
    .tag_value = "file",
    .title = "File",
    .fields = FIELDS(
        CONNECTION_FIELD("A local, s3 or sftp connection.", "local", "s3", "sftp"),
        {"bucket", FIELD_TEXT, "On S3, the bucket; by default the connection's."},
        {"path", FIELD_TEXT,
         "The file, such as exports/sales_{date}.csv, or the partitions' folder.", .required = true,
         .editor = "template"},
        {"format", FIELD_CHOICE, "By default that of the path's extension, or else CSV.",
         .choices = CHOICES("csv", "xlsx", "parquet")},
        {"mode", FIELD_CHOICE, "Replace the file, add one with the time in its name, or add rows.",
         .choices = CHOICES("replace", "new", "append"), .fallback = "replace"},
        {"header", FIELD_BOOLEAN, "Start with the columns' names.", .fallback = "true"},
        {"for_spreadsheet", FIELD_BOOLEAN, "In CSV, put ' before text that looks like a formula.",
         .fallback = "false"},
        {"partition_by", FIELD_TEXT,
         "A folder for each value of these columns; not on SFTP. All else under the path is "
         "removed.",
         FIELD_LIST, .editor = "column"}),
};

static const Shape email_destination = {
    .name = "EmailDestination",
    .tag_value = "email",
    .title = "Email",
    .fields = FIELDS(
        CONNECTION_FIELD("An smtp connection.", "smtp"),
        {"recipients", FIELD_TEXT, "The addresses to send to.", FIELD_LIST, .required = true},
        {"cc", FIELD_TEXT, "The addresses that get a copy.", FIELD_LIST},
        {"subject", FIELD_TEXT, "By default the flow's name.", .editor = "template"},
        {"body", FIELD_TEXT, "The message.", .editor = "multiline"},
        {"html", FIELD_BOOLEAN, "The body is HTML.", .fallback = "false"},
        {"attachment", FIELD_TEXT, "The attached file's name; by default {flow}_{date}.",
         .editor = "template"},
        {"format", FIELD_CHOICE, "By default that of the attachment's extension, or else xlsx.",
         .choices = CHOICES("xlsx", "csv")},
        {"stop_on_failure", FIELD_BOOLEAN, "If off, a mail that cannot be sent is only a warning.",
         .fallback = "true"}),
};

const Shape destination_shape = {
    .name = "Destination",
    .tag = "type",
    .fields = FIELDS({"if_empty", FIELD_CHOICE, "The same as the node's `if_empty`.",
                      .choices = CHOICES("write", "skip", "fail"), .editor = "hidden"}),
    .variants = VARIANTS(&datasource_destination, &table_destination_shape, &view_destination,
                         &file_destination, &email_destination),
};
