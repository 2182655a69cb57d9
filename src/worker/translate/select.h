/* One SELECT in the making. An operator of the plan adds to it where SQL's order of clauses
 * allows, and otherwise makes it the subquery of a new one. */
#pragma once

#include "worker/translate/translate.h"

typedef struct {
    GPtrArray *terms;
    const char *from;  /* NULL for one row of no table */
    bool is_one_table; /* `from` has no join */
    GPtrArray *where;  /* conditions */
    GPtrArray *groups; /* NULL unless it aggregates */
    GPtrArray *order;  /* the SortKeys that its rows are meant to be in; printed with a limit */
    const char *limit; /* the clause, or NULL */
    bool has_windows;
    bool is_projected; /* a projection has computed some of its terms */
} Select;

Select *select_new(Translator *translator);

/* All of `table`, whose SQL is `source`, under a new alias. */
Select *select_from(Translator *translator, const char *source, const Table *table);

/* The SQL of the select, and in `table` what it gives. Each term is a column, unless it is a lack
 * or a place, and so is each sort key that is none of the terms. */
const char *select_export(Translator *translator, const Select *select, Table *table);

/* The select as the subquery of a new one. */
Select *select_nest(Translator *translator, const Select *select);

/* The select itself if its terms are columns of rows that are only filtered; else nested. */
Select *select_flat(Translator *translator, Select *select);

/* The same, but it must be one table with no filter, to stand in a join. */
Select *select_bare(Translator *translator, Select *select);

/* Its SQL, with `list` after the SELECT. */
const char *select_print(Translator *translator, const Select *select, const char *list);

/* A name for a table in the FROM. */
const char *alias_new(Translator *translator);

/* Each line of `sql` a step further in. Line ends within a string or a name stay as they are. */
const char *sql_indented(Translator *translator, const char *sql);

/* In operators.c: any operator of the plan, and its child at `index`. */
Select *operator_translate(Translator *translator, const json_t *operation);
Select *child_translate(Translator *translator, const json_t *operation, size_t index);

/* In combining.c. */
Select *join_translate(Translator *translator, const json_t *operation);
Select *set_operation_translate(Translator *translator, const json_t *operation);
Select *values_translate(Translator *translator, const json_t *operation);
Select *unnest_translate(Translator *translator, const json_t *operation);
