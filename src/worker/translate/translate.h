/* DuckDB's queries in the SQL of another engine, with the same answer or else a refusal.
 *
 * What is translated is the plan that DuckDB binds, so no SQL is parsed here, and a node needs no
 * code for each engine. The tables that a query reads are *stand-ins*: DuckDB knows each only
 * by the columns of a definition. */
#pragma once

#include "worker/translate/term.h"

/* What a query gives: a Term for each column, and the SortKeys that its rows are meant to be in.
 * The engine keeps no order, so the keys are columns too. */
typedef struct {
    GPtrArray *columns;
    GPtrArray *order;
} Table;

/* A query in the engine's SQL, which later ones read as a table of their WITH. */
typedef struct {
    const char *stand_in; /* the table function in DuckDB's plans */
    const char *relation; /* and the view on it */
    const char *label;    /* the node that it belongs to, or NULL */
    const char *name;     /* quoted */
    const char *sql;
    const char *stored; /* a table that has its rows by now, or NULL */
    Table table;
    GPtrArray *reads; /* of Definition */
} Definition;

Translator *translator_new(Job *job, const Dialect *dialect, const char *zone);
void translator_free(Translator *translator);

/* Makes the view `relation`, which only reads a table function, stand for the definition. */
bool translator_add_stand_in(Translator *translator, Definition *definition, const char *relation,
                             GError **error);

/* The definition that has this `stand_in` or `relation`, or NULL. */
Definition *translator_find(const Translator *translator, const char *name);

/* Translates `query`, whose columns are [{"name", "type"}]. The translator owns the result. Without
 * `keeps_order` the result has none. */
Definition *translate_query(Translator *translator, const char *query, const json_t *columns,
                            const char *label, bool keeps_order, GError **error);

/* Defines the rows of the engine's own `tables`, one after another. Each of `columns` has a `name`
 * and a `type`, and either the engine's SQL for its `value` in a table called t, or a `lack`. */
Definition *translate_tables(Translator *translator, const GPtrArray *tables, const json_t *columns,
                             const char *label, GError **error);

#define PLACE_COLUMN "millrace_place"

typedef enum {
    STATEMENT_FETCH,  /* the sort keys follow as columns, for `order` to name */
    STATEMENT_STORE,  /* the same, with all names as the definition has them */
    STATEMENT_RESULT, /* only the columns, under the given names */
    STATEMENT_SORTED, /* the same, in their order */
    STATEMENT_VIEW,   /* as a result, but it reads no stored table */
    STATEMENT_PLACED, /* as a result, and then each row's place, if they have an order */
} StatementUse;

typedef struct {
    const char *query;
    const char *order; /* "" or " ORDER BY …" */
    bool is_placed;    /* it ends with PLACE_COLUMN */
} Statement;

/* The whole query for a definition. `names` is needed where they are given. */
bool statement_make(Translator *translator, const Definition *definition, StatementUse use,
                    const json_t *names, Statement *statement, GError **error);

/* If the database's error is a value's failure that a translation called for, makes it DuckDB's
 * own again. Returns the label of the definition that failed, or NULL. */
const char *translator_explain(const Translator *translator, GError **error);
