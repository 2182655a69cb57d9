#include "common/settings.h"
#include "common/text.h"
#include "worker/formats/intake_private.h"

enum {
    WARNINGS_OF_A_KIND = 5,
    PROGRESS_ROWS = 4096,
};

static void column_free(void *data)
{
    IntakeColumn *column = data;
    g_free(column->name);
    g_free(column->declared_type);
    survey_free(column->survey);
    g_free(column);
}

static void part_free(void *data)
{
    IntakePart *part = data;
    g_free(part->title);
    g_free(part->labels);
    g_free(part);
}

static void intake_free(void *data)
{
    Intake *intake = data;
    g_clear_pointer(&intake->spelling, spelling_free);
    g_clear_pointer(&intake->spool, cell_spool_free);
    g_ptr_array_unref(intake->columns);
    g_ptr_array_unref(intake->parts);
    g_hash_table_unref(intake->by_name);
    g_hash_table_unref(intake->warned);
    json_decref(intake->detected);
    json_decref(intake->warnings);
    g_string_free(intake->buffer, true);
    g_free(intake);
}

Intake *intake_new(Job *job, IntakeRules rules, GError **error)
{
    Intake *intake = g_new(Intake, 1);
    *intake = (Intake){
        .job = job,
        .rules = rules,
        .columns = g_ptr_array_new_with_free_func(column_free),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .parts = g_ptr_array_new_with_free_func(part_free),
        .detected = json_object(),
        .warnings = json_array(),
        .warned = g_hash_table_new(NULL, NULL),
        .buffer = g_string_new(NULL),
    };
    job_defer(job, intake_free, intake);
    TRY(intake->spelling = spelling_new(rules.options, error));
    TRY(rules.only_surveys || (intake->spool = cell_spool_new(job, error)));
    return intake;
}

Job *intake_job(const Intake *intake)
{
    return intake->job;
}

const json_t *intake_options(const Intake *intake)
{
    return intake->rules.options;
}

int64_t intake_row_count(const Intake *intake)
{
    return intake->row_count;
}

void intake_detect(Intake *intake, const char *option, json_t *value)
{
    g_autoptr(json_t) taken = value;
    if (json_object_get(intake->detected, option) == NULL) {
        json_object_set(intake->detected, option, taken);
    }
}

static IntakePart *current_part(const Intake *intake)
{
    return intake->parts->pdata[intake->parts->len - 1];
}

void intake_warn(Intake *intake, const char *column, const char *format, ...)
{
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(intake->warned, format)) + 1;
    g_hash_table_insert(intake->warned, (char *)format, GUINT_TO_POINTER(count));
    if (count > WARNINGS_OF_A_KIND) {
        intake->unsaid_warnings++;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *title = current_part(intake)->title;
    g_autofree char *message =
        title != NULL ? g_strdup_printf("In %s: %s", title, sentence) : g_strdup(sentence);
    json_array_append_new(intake->warnings, json_pack("{ss? so}", "column", column, "message",
                                                      json_from_text(message)));
}

void intake_note_title(Intake *intake, const char *unit, int64_t length)
{
    current_part(intake)->unit = unit;
    current_part(intake)->title_length = length;
}

static IntakeColumn *find_column(const Intake *intake, const char *name, uint32_t *index)
{
    g_autofree char *key = g_ascii_strdown(name, -1);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(intake->by_name, key));
    *index = number - 1;
    return number > 0 ? intake->columns->pdata[*index] : NULL;
}

static IntakeColumn *add_column(Intake *intake, const char *name, uint32_t *index, GError **error)
{
    if (intake->columns->len >= settings()->max_columns) {
        g_autofree char *limit = text_count(settings()->max_columns, "column");
        return fail_null(error, ERROR_LIMIT, "There are more than %s (MILLRACE_MAX_COLUMNS).",
                         limit);
    }
    const char *type =
        json_text_in_any_case(json_member(intake->rules.options, "column_types"), name);
    char *spelled = type != NULL ? engine_type(intake->job->engine, type, error) : NULL;
    if (type != NULL && spelled == NULL) {
        error_attach(error, "field", json_string("column_types"));
        return NULL;
    }
    IntakeColumn *column = g_new(IntakeColumn, 1);
    *column = (IntakeColumn){g_strdup(name), spelled, .survey = survey_new(type != NULL)};
    const Relation held = {.columns = (json_t *)intake->rules.held};
    column->held_type = json_text(relation_find_column(&held, name), "type");
    for (guint i = 0; i + 1 < intake->parts->len && column->absent_from == 0; i++) {
        column->absent_from = ((IntakePart *)intake->parts->pdata[i])->has_columns ? i + 1 : 0;
    }
    *index = intake->columns->len;
    g_ptr_array_add(intake->columns, column);
    g_hash_table_insert(intake->by_name, g_ascii_strdown(name, -1), GUINT_TO_POINTER(*index + 1));
    return column;
}

static IntakeColumn *claim_column(Intake *intake, const char *name, uint32_t *index, GError **error)
{
    IntakeColumn *column = find_column(intake, name, index);
    TRY(column != NULL || (column = add_column(intake, name, index, error)));
    column->part_count += column->last_part != intake->parts->len;
    column->last_part = intake->parts->len;
    return column;
}

bool intake_column(Intake *intake, const char *name, uint32_t *column, GError **error)
{
    const IntakeColumn *found = find_column(intake, name, column);
    if (found != NULL && found->is_label) {
        return intake_distinct_column(intake, name, column, error);
    }
    current_part(intake)->has_columns = true;
    return claim_column(intake, name, column, error) != NULL;
}

static char *unused_name(const Intake *intake, const char *name)
{
    char *unused = g_strdup(name);
    for (int number = 2;; number++) {
        uint32_t index = 0;
        const IntakeColumn *found = find_column(intake, unused, &index);
        if (found == NULL || (found->last_part != intake->parts->len && !found->is_label)) {
            return unused;
        }
        g_free(unused);
        unused = g_strdup_printf("%s_%d", name, number);
    }
}

bool intake_distinct_column(Intake *intake, const char *name, uint32_t *column, GError **error)
{
    g_autofree char *unused = unused_name(intake, name);
    if (!g_str_equal(unused, name)) {
        intake_warn(intake, unused, "The name \"%s\" comes again, so that column is named \"%s\".",
                    name, unused);
    }
    return intake_column(intake, unused, column, error);
}

bool intake_unnamed_column(Intake *intake, uint32_t position, uint32_t *column, GError **error)
{
    g_autofree char *name = g_strdup_printf("column%u", position + 1);
    g_autofree char *unused = unused_name(intake, name);
    guint known = intake->columns->len;
    TRY(intake_column(intake, unused, column, error));
    ((IntakeColumn *)intake->columns->pdata[*column])->is_unnamed |= *column >= known;
    return true;
}

bool intake_wants_json(const Intake *intake, uint32_t column)
{
    const IntakeColumn *found = intake->columns->pdata[column];
    return g_strcmp0(found->declared_type ?: found->held_type, "JSON") == 0;
}

bool intake_has_columns(const Intake *intake)
{
    for (guint i = 0; i < intake->parts->len; i++) {
        if (((IntakePart *)intake->parts->pdata[i])->has_columns) {
            return true;
        }
    }
    return false;
}

void intake_end_part(Intake *intake)
{
    guint number = intake->parts->len;
    for (guint i = 0; number > 0 && current_part(intake)->has_columns && i < intake->columns->len;
         i++) {
        IntakeColumn *column = intake->columns->pdata[i];
        if (column->last_part != number && column->absent_from == 0) {
            column->absent_from = number;
        }
    }
}

bool intake_begin_part(Intake *intake, const char *title, const json_t *labels, GError **error)
{
    intake_end_part(intake);
    IntakePart *part = g_new0(IntakePart, 1);
    part->title = g_strdup(title);
    g_ptr_array_add(intake->parts, part);

    g_autofree Cell *cells = g_new0(Cell, json_array_size(labels));
    JSON_EACH (label, labels) {
        Cell *cell = &cells[label_index];
        IntakeColumn *column = claim_column(intake, json_text(label, "name"), &cell->column, error);
        TRY(column);
        column->is_label = true;
        g_free(column->declared_type);
        column->declared_type = g_strdup(json_text(label, "type"));
        cell->text = span_of(json_text(label, "value"));
    }
    part->labels = row_copy(&(Row){cells, json_array_size(labels)});
    return true;
}

void intake_trust_point(Intake *intake, bool is_trusted)
{
    *(is_trusted ? &intake->has_trusting_part : &intake->has_doubting_part) = true;
}

bool intake_add_row(Intake *intake, const Row *row, const char *unit, GError **error)
{
    Place place = {current_part(intake)->title, unit, row->number};
    bool has_null_values = intake->spelling->null_values != NULL;
    for (Cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        if (has_null_values && spelling_is_null(intake->spelling, cell)) {
            cell->kind = CELL_NULL;
        }
        if (cell->kind != CELL_NULL) {
            IntakeColumn *column = intake->columns->pdata[cell->column];
            survey_add(column->survey, intake->spelling, cell, &place);
        }
    }
    if (++intake->row_count % PROGRESS_ROWS == 0) {
        TRY(job_check(intake->job, error));
        job_count_rows(intake->job, PROGRESS_ROWS);
    }
    return intake->spool == NULL ||
           cell_spool_write(intake->spool, intake->parts->len - 1, row->cells, row->count, error);
}

bool intake_is_plain(const Intake *intake)
{
    for (guint i = 0; i < intake->columns->len; i++) {
        const IntakeColumn *column = intake->columns->pdata[i];
        bool is_text = column->survey->common == 0 || column->survey->count == 0;
        if (column->declared_type != NULL ? !g_str_equal(column->declared_type, "VARCHAR")
                                          : !is_text && column->survey->needs_translation) {
            return false;
        }
        TRY(!column->is_unnamed);
    }
    return intake->spelling->null_values == NULL;
}

void intake_take_back_progress(Intake *intake)
{
    job_count_rows(intake->job, intake->row_count % PROGRESS_ROWS - intake->row_count);
}

static Survey *survey_at(const Intake *intake, guint index)
{
    return ((IntakeColumn *)intake->columns->pdata[index])->survey;
}

Intake *intake_branch(Intake *intake, GError **error)
{
    Intake *branch = intake_new(intake->job, intake->rules, error);
    TRY(branch && intake_begin_part(branch, NULL, NULL, error));
    for (guint i = 0; i < intake->columns->len; i++) {
        uint32_t index = 0;
        TRY(intake_column(branch, ((IntakeColumn *)intake->columns->pdata[i])->name, &index,
                          error));
        survey_at(branch, i)->is_text = survey_at(intake, i)->is_text;
    }
    return branch;
}

bool intake_can_absorb(const Intake *intake, const Intake *branch)
{
    for (guint i = 0; i < branch->columns->len; i++) {
        TRY(survey_can_absorb(survey_at(intake, i), survey_at(branch, i)));
    }
    return true;
}

void intake_absorb(Intake *intake, const Intake *branch)
{
    for (guint i = 0; i < branch->columns->len; i++) {
        survey_absorb(survey_at(intake, i), survey_at(branch, i));
    }
}
