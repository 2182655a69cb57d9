/* The destination of an Output node that writes a database's table. */
#include "common/schema/shapes.h"

const Shape table_destination_shape = {
    .name = "TableDestination",
    .tag_value = "table",
    .title = "Database table",
    .fields = FIELDS(
        {"connection", FIELD_REFERENCE, "The database to write to.", .required = true,
         .kind = "connection", .role = ROLE_DELIVERS_TO, .choices = DATABASE_TYPES},
        {"table", FIELD_TEXT, "The table, as schema.name. A missing one is created.",
         .required = true, .editor = "table"},
        {"mode", FIELD_CHOICE,
         "Add the rows, replace the table's, drop and create it, merge by `keys`, or add those "
         "that match `where`.",
         .required = true,
         .choices = CHOICES("append", "replace", "recreate", "upsert", "incremental")},
        {"keys", FIELD_TEXT, "The columns that identify a row, to upsert by.", FIELD_LIST,
         .editor = "column"},
        {"where", FIELD_SQL,
         "For replace, the slice, in the database's own SQL. For incremental, the rows to add, as "
         "in updated_at > max($target.updated_at)."},
        {"post_sql", FIELD_SQL, "Statements to run after the rows, in the same transaction.",
         .editor = "multiline"}),
};
