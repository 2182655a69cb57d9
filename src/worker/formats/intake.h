/* Where the rows of every format but Parquet gather, from any number of parts: files, sheets or
 * pages. Columns are matched by name, and get their types once every value has been seen. */
#pragma once

#include "worker/engine/relation.h"
#include "worker/formats/cell.h"

typedef struct Intake Intake;

/* All is borrowed, and must last as long as the job. */
typedef struct {
    const json_t *options; /* the reading options */
    const json_t *held;    /* the columns of the rows that these will join, or NULL */
    bool is_exact;         /* values are spelled as SQL would, so a given type is only a cast */
    bool only_surveys;     /* the rows are not kept: see intake_type_columns */
} IntakeRules;

/* It belongs to the job. */
Intake *intake_new(Job *job, IntakeRules rules, GError **error);

Job *intake_job(const Intake *intake);
const json_t *intake_options(const Intake *intake);

/* What was guessed, by the names of the options. The first part's guess stays. Takes `value`. */
void intake_detect(Intake *intake, const char *option, json_t *value);

/* A warning about the current part. Of those with one `format`, the first few are shown. */
void intake_warn(Intake *intake, const char *column, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Notes that so many of the current part's lines or rows were taken for a title. */
void intake_note_title(Intake *intake, const char *unit, int64_t length);

/* Starts a part. `title` names it in messages, or is NULL. `labels` is NULL, or columns to add to
 * each of its rows: [{"name", "type", "value"}]. */
bool intake_begin_part(Intake *intake, const char *title, const json_t *labels, GError **error);

/* Says whether the part's format makes 1.234 a little over one, or leaves that open. */
void intake_trust_point(Intake *intake, bool is_trusted);

/* The column of this name, in any case. It is made if no part had it yet. */
bool intake_column(Intake *intake, const char *name, uint32_t *column, GError **error);

/* The same for a name that the part may have used already: that one gets a number, and a warning.
 */
bool intake_distinct_column(Intake *intake, const char *name, uint32_t *column, GError **error);

/* The column for a position without a name, from 0. Unless it gets a value, it is left out. */
bool intake_unnamed_column(Intake *intake, uint32_t position, uint32_t *column, GError **error);

/* Whether the column is to be of the type JSON, so that a string in it needs its quotes. */
bool intake_wants_json(const Intake *intake, uint32_t column);

/* The `column` of each cell is one of the intake's. The cells may be changed. */
bool intake_add_row(Intake *intake, const Row *row, const char *unit, GError **error);

int64_t intake_row_count(const Intake *intake);
bool intake_has_columns(const Intake *intake);

/* The rows, typed, as a stream. Gives the job the warnings and what was detected. */
Relation *intake_finish(Intake *intake, GError **error);

/* Whether, so far, the engine could read every value as it is spelled. */
bool intake_is_plain(const Intake *intake);

/* In the place of intake_finish, for a plain one: its [{"name", "type"}]. */
json_t *intake_type_columns(Intake *intake, GError **error);

/* For one that only surveys: another with its columns, for later rows of its part. That one may be
 * filled on another thread, and then absorbed, if survey.h allows it for every column. */
Intake *intake_branch(Intake *intake, GError **error);
bool intake_can_absorb(const Intake *intake, const Intake *branch);
void intake_absorb(Intake *intake, const Intake *branch);

/* For one that is given up, so that its rows are not counted twice. */
void intake_take_back_progress(Intake *intake);

/* The warning for a column that `parts` of the parts lack. */
void intake_warn_absent(Job *job, const char *column, const char *first_part, int64_t parts);
