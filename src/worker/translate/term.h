/* A value in another engine's SQL, and the state of a translation.
 *
 * Nothing here takes a GError. The first thing that the engine cannot match becomes the
 * translator's `problem`, and the rest of the work goes on with placeholders. */
#pragma once

#include "worker/engine/job.h"
#include "worker/sql/builder.h"
#include "worker/sql/computing.h"

/* Marks around the message of a value's failure, inside the database's own. */
#define FAILURE_START "[millrace "
#define FAILURE_END " [/millrace]"

typedef struct {
    Job *job;
    const Dialect *dialect;
    const char *zone;
    GPtrArray *owned;       /* whatever `hold` was given */
    GPtrArray *owned_lists; /* and what `list_new` made */
    json_t *answers;        /* of DuckDB, by question */
    GPtrArray *definitions; /* see translate.h */

    /* Of the query at hand */
    GError *problem;
    GPtrArray *reads;     /* the definitions that it reads */
    GHashTable *subplans; /* the plan of each of its own WITH tables, by number */
    GPtrArray *rewriting; /* the rewrites that are being translated */
    int aliases;
    bool keeps_order;   /* something can tell the order of its rows */
    bool is_in_message; /* so a value may be shown in any spelling */
} Translator;

/* The translator owns every term and list. A term is never changed once it is made. */
typedef struct {
    const char *type;     /* DuckDB's */
    const char *name;     /* optional: what to call it as a column */
    const char *sql;      /* ask term_sql for it */
    bool is_column;       /* `sql` only names one */
    bool always_fails;    /* it is a call of error() */
    const char *constant; /* or else DuckDB's SQL for it, if it is the same in every row */
    const char *lack;     /* or else why it cannot be used, though it can be passed on */
    GPtrArray *place;     /* or else it is the row's place in an order: SortKeys, perhaps none */
} Term;

typedef struct {
    const Term *term;
    bool is_descending;
    bool has_nulls_first;
} SortKey;

/* Takes a block of memory, and returns it. */
void *hold(Translator *translator, void *block);
const char *hold_printf(Translator *translator, const char *format, ...) G_GNUC_PRINTF(2, 3);
GPtrArray *list_new(Translator *translator);

const Term *term_new(Translator *translator, Term term);
const Term *term_computed(Translator *translator, const char *type, const char *sql);
const Term *term_of_text(Translator *translator, const char *text);
const Term *term_of_number(Translator *translator, int64_t number);

/* Fails, saying that the engine cannot match `what`. That may end with a sentence of advice. */
bool translator_refuse(const Translator *translator, const char *what, GError **error);

/* Notes that the engine cannot match `what`, such as "the function md5", and gives a placeholder.
 */
const Term *term_refuse(Translator *translator, const char *type, const char *what, ...)
    G_GNUC_PRINTF(3, 4);

const char *term_sql(Translator *translator, const Term *term);

/* The text of a constant; NULL if it is null, or no constant. */
const char *term_text(Translator *translator, const Term *term);

/* The letter of one of DuckDB's types (see Spelling), or '?'. */
char kind_of(const char *type);

/* Whether the engine holds values of this type, and its name for it. */
bool type_is_held(const Translator *translator, const char *type);
const char *type_in_engine(Translator *translator, const char *type);

/* The name of a type in DuckDB's plan. */
const char *type_in_plan(Translator *translator, const json_t *type);

/* DuckDB's bound plan of a query. Borrowed. NULL is a problem. */
const json_t *plan_of(Translator *translator, const char *query);

/* Whether a part of a plan holds nothing but its children, its types and these `members`, with
 * spaces between. One that a later DuckDB adds must not be passed over in silence. */
bool plan_has_only(const json_t *part, const char *members);
