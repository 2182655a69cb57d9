#include "worker/formats/json_read.h"

#include "common/text.h"
#include "worker/formats/grid.h"
#include "worker/formats/json_path.h"

/* A name as the file spells it. */
typedef struct Member {
    char *key;
    uint32_t column;
    int64_t last_record;
    struct Member *successor; /* the one that followed it last time, and so probably will again */
} Member;

typedef struct {
    Intake *intake;
    JsonReading reading;
    bool flattens;
    bool was_found;
    bool has_scalars;
    Grid *grid; /* once a record was an array */

    GHashTable *members; /* by key */
    Member start;
    Member *previous;
    GArray *last_records; /* for each column, the latest record with a value for it */

    int64_t record;
    RowBuilder row;
    GString *key;
} Records;

static void member_free(void *data)
{
    Member *member = data;
    g_free(member->key);
    g_free(member);
}

static void records_clear(Records *records)
{
    g_clear_pointer(&records->grid, grid_free);
    g_hash_table_unref(records->members);
    g_array_unref(records->last_records);
    row_builder_clear(&records->row);
    g_string_free(records->key, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Records, records_clear)

static int64_t *last_record_of(Records *records, uint32_t column)
{
    if (column >= records->last_records->len) {
        g_array_set_size(records->last_records, column + 1);
    }
    return &g_array_index(records->last_records, int64_t, column);
}

static Member *find_member(Records *records, const char *key, GError **error)
{
    Member *member = records->previous->successor;
    if (member == NULL || !g_str_equal(member->key, key)) {
        member = g_hash_table_lookup(records->members, key);
    }
    if (member == NULL) {
        member = g_new0(Member, 1);
        member->key = g_strdup(key);
        g_hash_table_insert(records->members, member->key, member);
        g_autofree char *name =
            records->reading.is_exact ? g_strdup(key) : cell_heading(span_of(key));
        TRY(*name != '\0' ? intake_column(records->intake, name, &member->column, error)
                          : intake_unnamed_column(records->intake, records->row.cells->len,
                                                  &member->column, error));
    }
    records->previous = records->previous->successor = member;
    return member;
}

/* Names that differ in case are one column, unless one record has both. */
static bool find_column(Records *records, const JsonScanner *scanner, const char *key,
                        uint32_t *column, GError **error)
{
    Member *member = find_member(records, key, error);
    TRY(member);
    if (member->last_record == records->record) {
        return fail(error, ERROR_FILE,
                    "Record %" G_GINT64_FORMAT ", in line %" G_GINT64_FORMAT
                    ", has \"%s\" twice. Remove one.",
                    records->record, scanner->line, key);
    }
    if (*last_record_of(records, member->column) == records->record) {
        g_autofree char *name = cell_heading(span_of(key));
        TRY(intake_distinct_column(records->intake, name, &member->column, error));
    }
    member->last_record = *last_record_of(records, member->column) = records->record;
    *column = member->column;
    return true;
}

static bool take_cell(Records *records, JsonScanner *scanner, uint32_t column, bool wants_json,
                      GError **error)
{
    CellKind kind = CELL_JSON;
    char first = '\0';
    TRY(json_scan_peek(scanner, &first, error));
    TRY(wants_json && first != 'n' ? json_scan_copy(scanner, records->row.texts, error)
                                   : json_scan_cell(scanner, records->row.texts, &kind, error));
    records->has_scalars |= kind != CELL_JSON;
    kind = kind == CELL_QUOTED && records->reading.is_exact ? CELL_STRING : kind;
    row_builder_add(&records->row, kind, column);
    return true;
}

static bool take_members(Records *records, JsonScanner *scanner, const char *prefix, GError **error)
{
    TRY(json_scan_enter(scanner, error));
    for (size_t index = 0;; index++) {
        bool has_one = false;
        char first = '\0';
        TRY(json_scan_member(scanner, index, records->key, &has_one, error));
        if (!has_one) {
            return true;
        }
        const char *key = g_string_prepend(records->key, prefix)->str;
        TRY(json_scan_peek(scanner, &first, error));
        if (first == '{' && records->flattens) {
            g_autofree char *inner = g_strconcat(key, ".", NULL);
            TRY(take_members(records, scanner, inner, error));
            continue;
        }
        uint32_t column = 0;
        TRY(find_column(records, scanner, key, &column, error));
        TRY(take_cell(records, scanner, column, intake_wants_json(records->intake, column), error));
    }
}

static bool take_elements(Records *records, JsonScanner *scanner, GError **error)
{
    TRY(json_scan_enter(scanner, error));
    for (uint32_t index = 0;; index++) {
        bool has_one = false;
        TRY(json_scan_element(scanner, index, &has_one, error));
        if (!has_one) {
            return true;
        }
        TRY(take_cell(records, scanner, index, false, error));
    }
}

static bool take_record(Records *records, JsonScanner *scanner, GError **error)
{
    char first = '\0';
    TRY(json_scan_peek(scanner, &first, error));
    if (++records->record == 1 && first == '[' && !records->reading.is_exact) {
        records->grid = grid_new(records->intake, "record", true);
    }
    if (first != (records->grid != NULL ? '[' : '{')) {
        TRY(json_scan_copy(scanner, NULL, error));
        return fail(error, ERROR_FILE,
                    "Record %" G_GINT64_FORMAT ", in line %" G_GINT64_FORMAT ", is not %s.",
                    records->record, scanner->line,
                    records->grid != NULL ? "an array, as the first is"
                                          : "an object such as {\"name\": \"value\"}");
    }
    records->previous = &records->start;
    row_builder_reset(&records->row);
    TRY(records->grid != NULL ? take_elements(records, scanner, error)
                              : take_members(records, scanner, "", error));
    Row row = row_builder_finish(&records->row, records->record);
    return records->grid != NULL ? grid_add_row(records->grid, &row, error)
                                 : intake_add_row(records->intake, &row, "record", error);
}

static bool take_records(JsonScanner *scanner, void *state, GError **error)
{
    Records *records = state;
    records->was_found = true;
    char first = '\0';
    TRY(json_scan_peek(scanner, &first, error));
    if (first != '[') {
        bool is_none = first == 'n' && scanner->depth > 0 && !records->reading.is_exact;
        return is_none ? json_scan_copy(scanner, NULL, error)
                       : take_record(records, scanner, error);
    }
    TRY(json_scan_enter(scanner, error));
    for (size_t index = 0;; index++) {
        bool has_one = false;
        TRY(json_scan_element(scanner, index, &has_one, error));
        if (!has_one) {
            return true;
        }
        TRY(take_record(records, scanner, error));
    }
}

static bool finish_records(Records *records, GError **error)
{
    bool is_placed =
        records->reading.is_exact || json_member(intake_options(records->intake), "records");
    if (records->record == 1 && records->row.cells->len > 1 && !records->has_scalars &&
        !is_placed) {
        intake_warn(records->intake, NULL,
                    "The JSON is one object of objects or lists, and was read as one row. Save it "
                    "as a list of records, or set records to $ to confirm that.");
    }
    return records->grid == NULL || grid_finish(records->grid, error);
}

static bool open_scanner(Intake *intake, const char *path, JsonScanner *scanner, GError **error)
{
    const char *encoding = json_text(intake_options(intake), "encoding");
    return json_scan_open(scanner, intake_job(intake), path, encoding, error);
}

static bool refuse_path(Intake *intake, const char *path, const char *records, GError **error)
{
    g_auto(JsonScanner) scanner = {0};
    g_autoptr(json_t) lists = json_array();
    TRY(open_scanner(intake, path, &scanner, error) &&
        json_path_find_lists(&scanner, lists, error));
    if (json_has_text(lists, "")) {
        json_array_set_new(lists, 0, json_string("$"));
    }
    g_autofree const char **names = json_texts(lists, NULL);
    g_autofree char *advice = text_suggestion(records, names);
    return fail_field(error, ERROR_FILE, "records",
                      "The JSON has no \"%s\", where its records should be.%s", records,
                      *advice != '\0' ? advice : " It has no list of objects anywhere.");
}

bool json_read(Intake *intake, const char *path, JsonReading reading, GError **error)
{
    g_auto(JsonScanner) scanner = {0};
    TRY(open_scanner(intake, path, &scanner, error));
    g_auto(Records) records = {
        .intake = intake,
        .reading = reading,
        .flattens = json_flag(intake_options(intake), "flatten"),
        .members = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, member_free),
        .last_records = g_array_new(false, true, sizeof(int64_t)),
        .row = row_builder_new(),
        .key = g_string_new(NULL),
    };
    intake_trust_point(intake, true);
    for (;;) {
        char first = '\0';
        TRY(json_scan_peek(&scanner, &first, error));
        if (first == JSON_END) {
            return finish_records(&records, error);
        }
        records.was_found = false;
        TRY(json_path_visit(&scanner, reading.records, take_records, &records, error));
        TRY(records.was_found || refuse_path(intake, path, reading.records, error));
    }
}

char *json_guess_records(Intake *intake, const char *path, GError **error)
{
    g_auto(JsonScanner) scanner = {0};
    char first = '\0';
    TRY(open_scanner(intake, path, &scanner, error) && json_scan_peek(&scanner, &first, error));
    g_autoptr(json_t) lists = json_array();
    if (first == '{') {
        TRY(json_path_find_lists(&scanner, lists, error) &&
            json_scan_peek(&scanner, &first, error));
    }
    if (first != JSON_END || json_array_size(lists) == 0) {
        return g_strdup("$");
    }
    g_autofree const char **names = json_texts(lists, NULL);
    if (json_array_size(lists) > 1) {
        g_autofree char *all = g_strjoinv(", ", (char **)names);
        return fail_field_null(error, ERROR_FILE, "records",
                               "The JSON has several lists: %s. Set records to the one to read, or "
                               "to $ to read it all as one record.",
                               all);
    }
    intake_warn(intake, NULL,
                "The records were taken from the list \"%s\", and the rest was left out. Set "
                "records to that to confirm it, or to $ to read it all as one record.",
                names[0]);
    return g_strdup(names[0]);
}
