/* Types the gathered columns, and replays their rows for the engine. */
#include "common/text.h"
#include "worker/engine/cast.h"
#include "worker/engine/stream.h"
#include "worker/engine/types.h"
#include "worker/formats/intake_private.h"
#include "worker/formats/verdict.h"
#include "worker/sql/builder.h"

enum {
    CHUNK_BYTES = 8 << 20,
};

#define HAS(set, reading) (((set)&1U << (reading)) != 0)

/* The readings that some column of the whole intake proves. */
static unsigned gather_evidence(const Intake *intake)
{
    unsigned evidence = 0;
    for (guint i = 0; i < intake->columns->len; i++) {
        const IntakeColumn *column = intake->columns->pdata[i];
        evidence |= 1U << verdict_evidence(column->survey);
    }
    return evidence;
}

static Marks judge_marks(const Intake *intake)
{
    if (intake->has_trusting_part && intake->has_doubting_part) {
        return MARKS_MAY_DIFFER;
    }
    unsigned evidence = gather_evidence(intake);
    bool is_point = !HAS(evidence, READ_DECIMAL_COMMA) &&
                    (HAS(evidence, READ_DECIMAL_POINT) || intake->has_trusting_part);
    return is_point ? MARKS_POINT_IS_DECIMAL : MARKS_UNKNOWN;
}

static void detect_spellings(Intake *intake)
{
    unsigned evidence = gather_evidence(intake);
    if (HAS(evidence, READ_DECIMAL_POINT) != HAS(evidence, READ_DECIMAL_COMMA)) {
        intake_detect(intake, "decimal",
                      json_string(HAS(evidence, READ_DECIMAL_POINT) ? "." : ","));
    }
    for (guint i = 0; i < intake->columns->len; i++) {
        const Survey *survey = ((IntakeColumn *)intake->columns->pdata[i])->survey;
        Reading reading = verdict_evidence(survey);
        char mark = survey->date_separator;
        if (reading <= READ_MONTH_FIRST && mark != '\0' && !HAS(evidence, reading ^ 1)) {
            intake_detect(intake, "date_format",
                          reading == READ_DAY_FIRST ? json_sprintf("dd%cMM%cyyyy", mark, mark)
                                                    : json_sprintf("MM%cdd%cyyyy", mark, mark));
        }
    }
}

static void warn_of_column(const Intake *intake, const IntakeColumn *column)
{
    const Survey *survey = column->survey;
    if (column->is_unnamed) {
        job_warn(intake->job, column->name, 0,
                 "A column has values but no name, and is called \"%s\". If the names are in "
                 "another row, set skip to the number of rows above it.",
                 column->name);
    }
    if (survey->error_count > 0) {
        g_autofree char *cells = text_count(survey->error_count, "cell");
        job_warn(intake->job, column->name, survey->error_count,
                 "The column \"%s\" has %s with no value but an error, such as %s, read as NULL.",
                 column->name, cells, survey->error);
    }
    if (column->absent_from > 0 && !column->is_unnamed && !column->is_label) {
        int64_t lacking = -(int64_t)column->part_count;
        for (guint i = 0; i < intake->parts->len; i++) {
            lacking += ((IntakePart *)intake->parts->pdata[i])->has_columns;
        }
        const IntakePart *first = intake->parts->pdata[column->absent_from - 1];
        intake_warn_absent(intake->job, column->name, first->title, lacking);
    }
}

void intake_warn_absent(Job *job, const char *column, const char *first_part, int64_t parts)
{
    g_autofree char *others = text_count(parts - 1, "other part");
    job_warn(job, column, parts, "The column \"%s\" is not in %s%s%s, so it is NULL there.", column,
             first_part, parts > 1 ? " and " : "", parts > 1 ? others : "");
}

/* `alike` is how many parts have a title of that length. */
static void warn_of_title(const Intake *intake, const IntakePart *first, int64_t alike,
                          bool is_everywhere)
{
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "The table was found at %s %" G_GINT64_FORMAT, first->unit,
                    first->title_length + 1);
    if (first->title != NULL) {
        g_autofree char *others = text_count(alike - 1, "other part");
        g_string_append_printf(message, " of %s%s%s", first->title, alike > 1 ? " and " : "",
                               alike > 1 ? others : "");
    }
    g_string_append(message, ", and what is above it was left out as a title.");
    if (is_everywhere) {
        g_string_append_printf(message,
                               " Set skip to %" G_GINT64_FORMAT
                               " to confirm that, or to another number to change it.",
                               first->title_length);
    }
    job_warn(intake->job, NULL, 0, "%s", message->str);
}

/* One warning for each length, so that a stack of like files gives one. */
static void warn_of_titles(const Intake *intake)
{
    g_autoptr(GHashTable) said = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < intake->parts->len; i++) {
        IntakePart *first = intake->parts->pdata[i];
        if (first->title_length == 0 || !g_hash_table_add(said, &first->title_length)) {
            continue;
        }
        int64_t alike = 0;
        int64_t tables = 0;
        for (guint j = 0; j < intake->parts->len; j++) {
            const IntakePart *other = intake->parts->pdata[j];
            alike += other->title_length == first->title_length;
            tables += other->has_columns;
        }
        warn_of_title(intake, first, alike, alike >= tables);
    }
}

static void report(Intake *intake)
{
    JSON_EACH (warning, intake->warnings) {
        job_warn(intake->job, json_text(warning, "column"), 0, "%s", json_text(warning, "message"));
    }
    if (intake->unsaid_warnings > 0) {
        g_autofree char *more = text_count(intake->unsaid_warnings, "more warning");
        job_warn(intake->job, NULL, intake->unsaid_warnings, "And %s of those kinds.", more);
    }
    detect_spellings(intake);
    json_decref(intake->job->detected);
    intake->job->detected = json_incref(intake->detected);
}

static bool needs_wider_type(const Survey *survey, const char *held)
{
    g_autoptr(DataType) type = type_parse(held);
    unsigned common = survey->count > 0 ? survey->common : 0;
    if (type->family != TYPE_INTEGER && type->family != TYPE_DECIMAL) {
        return type->family == TYPE_DATE && common != 0 && survey->has_time;
    }
    int style = !HAS(common, READ_DECIMAL_POINT);
    int sure_digits = type->whole_digits - (type->family == TYPE_INTEGER);
    return HAS(common, READ_DECIMAL_POINT + style) &&
           (survey->width[style] > sure_digits || survey->scale[style] > type->scale);
}

/* The type that is not for guessing. Rows that join held ones take their type, so that a batch of
 * codes stays text, unless their numbers or dates need a wider one. */
static const char *given_type(const IntakeColumn *column)
{
    if (column->declared_type != NULL || column->held_type == NULL) {
        return column->declared_type;
    }
    return needs_wider_type(column->survey, column->held_type) ? NULL : column->held_type;
}

/* {"name", "type", and "is_given" if values may not fit that}. Sets the column's reading. */
static json_t *type_column(Intake *intake, IntakeColumn *column, Marks marks, GError **error)
{
    warn_of_column(intake, column);
    const char *given = given_type(column);
    if (given == NULL) {
        Verdict verdict = verdict_guess(intake->job, column->name, column->survey, marks);
        column->reading = verdict.reading;
        given = verdict.reading == READ_TEXT ? column->held_type : NULL;
        if (given == NULL) {
            return json_pack("{ss ss}", "name", column->name, "type", verdict.type);
        }
    }
    column->reading = READ_TEXT;
    TRY(column->is_label || intake->rules.is_exact ||
        verdict_follow(column->name, column->survey, marks, given, &column->reading, error));
    TRY(column->declared_type != NULL ||
        verdict_check_held(intake->job, column->name, column->survey, given, column->reading,
                           error));
    return json_pack("{ss ss sb}", "name", column->name, "type", given, "is_given",
                     !column->is_label);
}

static bool add_typed_columns(Intake *intake, bool labels, json_t *columns, GError **error)
{
    Marks marks = judge_marks(intake);
    for (guint i = 0; i < intake->columns->len; i++) {
        IntakeColumn *column = intake->columns->pdata[i];
        if (column->is_label != labels) {
            continue;
        }
        bool is_left_out = column->is_unnamed && column->survey->count == 0;
        column->position = is_left_out ? -1 : (int)json_array_size(columns);
        if (!is_left_out) {
            json_t *typed = type_column(intake, column, marks, error);
            TRY(typed);
            json_array_append_new(columns, typed);
        }
    }
    return true;
}

json_t *intake_type_columns(Intake *intake, GError **error)
{
    intake_end_part(intake);
    report(intake);
    g_autoptr(json_t) columns = json_array();
    TRY(add_typed_columns(intake, false, columns, error));
    TRY(add_typed_columns(intake, true, columns, error));
    warn_of_titles(intake);
    return g_steal_pointer(&columns);
}

/* The chunk's values are NULL until they are set. */
static size_t set_cell(Intake *intake, const duckdb_vector *vectors, idx_t row, const Cell *cell)
{
    const IntakeColumn *column = intake->columns->pdata[cell->column];
    Span value;
    if (column->position < 0 ||
        !spelling_translate(intake->spelling, cell, column->reading, intake->buffer, &value)) {
        return 0;
    }
    duckdb_vector vector = vectors[column->position];
    duckdb_validity_set_row_valid(duckdb_vector_get_validity(vector), row);
    duckdb_vector_assign_string_element_len(vector, row, value.start, span_length(value));
    return span_length(value);
}

static bool replay_rows(void *state, duckdb_data_chunk chunk, GError **error)
{
    Intake *intake = state;
    idx_t width = duckdb_data_chunk_get_column_count(chunk);
    g_autofree duckdb_vector *vectors = g_new0(duckdb_vector, width);
    for (idx_t i = 0; i < width; i++) {
        vectors[i] = duckdb_data_chunk_get_vector(chunk, i);
        duckdb_vector_ensure_validity_writable(vectors[i]);
        memset(duckdb_vector_get_validity(vectors[i]), 0, duckdb_vector_size() / 8);
    }
    idx_t most = MIN(duckdb_vector_size(), (idx_t)(intake->row_count - intake->rows_replayed));
    idx_t row = 0;
    for (size_t bytes = 0; row < most && bytes < CHUNK_BYTES; row++) {
        uint32_t part = 0;
        TRY(cell_spool_read_row(intake->spool, &part, error));
        for (Cell cell; cell_spool_read_cell(intake->spool, &cell);) {
            bytes += set_cell(intake, vectors, row, &cell);
        }
        const Row *labels = ((IntakePart *)intake->parts->pdata[part])->labels;
        for (size_t i = 0; i < labels->count; i++) {
            set_cell(intake, vectors, row, &labels->cells[i]);
        }
    }
    intake->rows_replayed += (int64_t)row;
    duckdb_data_chunk_set_size(chunk, row);
    return true;
}

static char *cast_text(const json_t *column)
{
    const char *name = json_text(column, "name");
    const char *type = json_text(column, "type");
    g_autofree char *text = sql_format("{name}", name);
    if (!json_flag(column, "is_given")) {
        return sql_format("CAST({sql} AS {sql})", text, type);
    }
    if (!type_is_nested(type_family(type))) {
        return cast_or_fail(text, "VARCHAR", type, name);
    }
    g_autofree char *json = cast_or_fail(text, "VARCHAR", "JSON", name);
    return cast_or_fail(json, "JSON", type, name);
}

Relation *intake_finish(Intake *intake, GError **error)
{
    g_autoptr(json_t) columns = intake_type_columns(intake, error);
    TRY(columns && cell_spool_rewind(intake->spool, error));
    g_autoptr(json_t) texts = json_array();
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    JSON_EACH (column, columns) {
        const char *name = json_text(column, "name");
        json_array_append_new(texts, json_pack("{ss ss}", "name", name, "type", "VARCHAR"));
        g_autofree char *value = cast_text(column);
        sql_add(query, column_index == 0 ? "SELECT " : ", ");
        sql_add(query, "{sql} AS {name}", value, name);
    }
    g_autoptr(Relation) stream = stream_open(intake->job, texts, replay_rows, intake, error);
    TRY(stream);
    sql_add(query, " FROM {name}", stream->name);
    Relation *relation = relation_new(intake->job, sql_text(query), error);
    TRY(relation);
    relation->is_stream = true;
    relation->is_one_scan = true;
    return relation;
}
