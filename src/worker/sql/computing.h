/* How a database computes a flow: what it writes in the place of each thing that DuckDB does.
 * translate/standard.c has the spellings that most share, and what each name must mean. */
#pragma once

#include "worker/sql/dialect.h"

/* One function, operator or clause, for arguments of certain types.
 *
 * Types are told by a letter, their *kind*:
 *
 *   b BOOLEAN   i an integer of up to 64 bits   h a wider one   n DECIMAL   r FLOAT   f DOUBLE
 *   t VARCHAR   d DATE   c TIME   s TIMESTAMP   z an instant    u UUID      y BLOB    v INTERVAL
 *
 * `sql` is a template, which must be safe as an operand:
 *
 *   {1} {2} {3} {all}    the arguments, and all of them with commas between
 *   {type} {scale}       the result's type in the database, and its digits after the point
 *   {scale1} {scale2}    those digits of an argument
 *   {zone}               the run's time zone, as a string
 *   {is_nan}             the Computing's member of that name
 *   {distinct} {over}    in an aggregate: "DISTINCT " and " OVER (…)", or nothing
 *   {window}             what is inside that OVER, less its frame */
typedef struct {
    const char *name;
    const char *takes; /* a regular expression for the arguments' kinds, ">" and the result's */
    const char *sql;   /* NULL if the database has no such thing */
} Spelling;

/* What sets the database's regular expressions apart. */
typedef struct {
    const char *start;     /* optional: flags before every pattern */
    const char *end;       /* matches at the very end of the text alone */
    const char *reference; /* in a replacement, before the number of a group */
    bool has_only_groups;  /* there is no (?:…) */
    bool prefers_longest;  /* or cannot say which of its alternatives matched */
} RegexSyntax;

struct Computing {
    const char *kinds;         /* of the values that it holds */
    const Spelling *spellings; /* tried before the standard ones; ends with one that has no name */
    bool has_decimal_literals; /* else it would read 0.1 as a float */
    const char *is_nan;        /* only where NaN equals nothing: the function that tests for it */
    const char *years;         /* a regular expression for those that its dates can have */
    RegexSyntax regex;

    /* Statements. Each is optional unless it says otherwise. */
    const char *isolation; /* makes all queries of a transaction see the same data */
    const char *extremes; /* gives the values of most digits in a {column} of the rows of {table} */
    const char *insert;   /* required: {table} {columns} {query} */
    const char *view;     /* {view} {query}: replaces a view */

    /* If that cannot change a view's columns, the view is dropped first. This gives the statements
     * that grant on {view_text} what is granted now. */
    const char *view_grants;

    /* A table for the length of a run: {table} {query}. */
    const char *const *store; /* required */
    const char *stored_kinds; /* if they are fewer than `kinds` */
    const char *leftovers;    /* if it outlives the session: gives the names that have a {prefix} */
    bool reads_snapshots;     /* it has tables on folders of Parquet files in a bucket */
};
