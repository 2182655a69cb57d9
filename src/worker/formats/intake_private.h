/* What intake.c, which gathers the rows, hands to intake_finish.c, which types them. */
#pragma once

#include "worker/formats/cell_spool.h"
#include "worker/formats/intake.h"
#include "worker/formats/survey.h"

typedef struct {
    char *name;
    char *declared_type;   /* or NULL */
    const char *held_type; /* or NULL */
    Survey *survey;
    bool is_label;
    bool is_unnamed;

    guint part_count;  /* of the parts that have it */
    guint last_part;   /* the number of the latest of them, from 1 */
    guint absent_from; /* the number of the first part that lacks it, or 0 */

    Reading reading; /* once it is typed */
    int position;    /* in the result, or -1 */
} IntakeColumn;

typedef struct {
    char *title;
    Row *labels;
    bool has_columns;
    const char *unit;     /* "line" or "row" */
    int64_t title_length; /* in those; 0 unless a title was guessed above the table */
} IntakePart;

struct Intake {
    Job *job;
    IntakeRules rules;
    Spelling *spelling;
    CellSpool *spool; /* NULL if it only surveys */

    GPtrArray *columns;     /* of IntakeColumn */
    GHashTable *by_name;    /* a name in lower case, to its column's index + 1 */
    GPtrArray *parts;       /* of IntakePart */
    bool has_trusting_part; /* see intake_trust_point */
    bool has_doubting_part;
    int64_t row_count;

    json_t *detected;
    json_t *warnings;   /* [{"column", "message"}] */
    GHashTable *warned; /* a format, to how often it was used */
    int64_t unsaid_warnings;

    int64_t rows_replayed;
    GString *buffer;
};

/* Notes which columns the current part lacked. */
void intake_end_part(Intake *intake);
