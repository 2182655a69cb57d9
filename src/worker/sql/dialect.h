/* How one database spells SQL. A dialect is data: each database's folder defines its own.
 * A member that shows {marks} is a template for sql_fill. */
#pragma once

#include "common/json.h"

/* How values of one of DuckDB's types are given to the database. */
typedef struct {
    const char *type;    /* without its (…); "LIST" is any nested type, and NULL all the rest */
    const char *column;  /* in CREATE TABLE: {precision} {scale}, and the run's {zone} */
    const char *literal; /* around the quoted {value}; if NULL, a number is bare and text quoted */
    const char *text;    /* DuckDB's SQL for the text of {value}, if not its usual one */
} DialectType;

/* A condition in DuckDB's SQL that each {value} must keep, and what a value that breaks it is. */
typedef struct {
    const char *condition;
    const char *breach; /* follows "The column "x" has the value "y", which " */
} ValueRule;

/* The statements that write a table. All may use these marks:
 *
 *   {table} {stage} {work} {old}   the table, and those that a write makes and drops on its way
 *   {table_name} {old_name}        without the schema
 *   {table_text} {prefix_text}     that name, and the start of the three others', as strings
 *   {schema_text}                  the schema as a string, or NULL
 *   {whole_text} {into_text}       {table} as a string, and the name of {into} without its schema
 *   {qualifier} {catalog}          what stands before the name, and before the schema, with its dot
 *   {into}                         where the rows go: {table}, or the {work} that will replace it
 *   {columns} {keys}               names, with commas between
 *   {slice}                        the condition of a slice, or one that is always true
 *
 * A list ends with NULL. What is optional may be NULL itself. */
typedef struct {
    bool has_transactional_ddl; /* else a new table is filled as {work}, and then renamed */
    const char *lock;           /* optional: waits for other writers of the name */
    const char *lock_table;     /* optional: the same, for a table that exists, in a transaction */
    const char *first_row;      /* gives one row of {table} at most */
    const char *dependents;     /* optional: gives the names of what DROP would break */
    const char *zoned;   /* optional: gives the names of the instants among {into}'s columns */
    ValueRule text_rule; /* optional: for a text */

    const char *create;      /* {into}, of {definitions} */
    const char *rename;      /* {from} becomes {to}, which is {to_name} without its schema */
    const char *const *swap; /* optional: puts {work} in the place of {table}, and drops that */
    const char *leftovers;   /* optional: gives the names that start with {prefix_text} */

    const char *temporary_prefix; /* before the bare name of {stage}, if it ends with the session */
    const char *create_stage;     /* for {columns} of {into}, which are loaded as {selected} */
    const char *index_stage;      /* optional: on {key_prefixes} */
    const char *insert;           /* optional: from {stage}, if it is not the standard statement */

    /* From {stage} AS s to {into} AS t, with {match}, {values} and {assignments}; the last are
     * spelled as `assignment` says, if it does, for a {column}. With nothing to assign, such a
     * statement is left out, and {when_matched}, the clause of a MERGE, is empty. */
    const char *const *upsert;
    const char *assignment;

    /* Optional, for a table whose rows cannot be deleted: {work} is made like it, and gets the new
     * rows, and then those that stay. */
    const char *clone;
    const char *uncloneable;  /* optional: gives what is in the way, as "the engine X" */
    const char *delete_probe; /* optional: fails as unsupported for such a table; else all are */
    const char *carry_other_keys;
    const char *carry_other_slices;
} Writing;

typedef struct Computing Computing;

typedef struct {
    const char *name; /* starts its messages: "PostgreSQL" */

    /* Words */
    char quote;             /* around an identifier, and doubled within */
    bool backslash_escapes; /* in a string */
    bool name_escapes;      /* the same in an identifier */
    bool dollar_quotes;     /* $tag$…$tag$ is a string, and E'…' one with backslash escapes */
    bool q_quotes;          /* q'[…]' is a string, with any sign in the place of the brackets */
    bool national_strings;  /* only N'…' keeps every character */
    bool nested_comments;
    bool hash_comments; /* as in MySQL: # starts one, and -- only before a space */
    bool bracket_names;
    bool folds_upward; /* a name that is not in quotes is read in upper case */
    bool has_batches;  /* a script is sent whole, since its statements share variables and blocks */
    bool has_catalogs; /* a table's name may have three parts */
    size_t name_bytes; /* if it would cut a longer name in silence */

    /* Reading */
    const char *const *setup;  /* optional: the first statements of each session */
    const char *version_query; /* optional: gives one text */
    const char *tables_query;  /* gives the texts: schema, name, and 'table' or 'view' */
    const char *read_only;     /* optional: the first statement of a transaction that reads */
    const char *use_schema;    /* optional: {schema} is the name, {schema_text} that as a string */
    const char *subquery;      /* around a user's {query} */
    bool takes_query_bare;     /* so it is checked to be one SELECT, and wrapped only if need be */
    const char *sort_key;      /* {column} {direction}, with nulls last */
    const DialectType *types;  /* ends with the entry whose `type` is NULL */

    Writing writing;
    const Computing *computing; /* NULL unless it can be a flow's engine */
} Dialect;

/* The standard's upsert. */
#define MERGE_STATEMENT(as)                                                                        \
    "MERGE INTO {into} " as "t USING {stage} " as "s ON ({match}){when_matched} "                  \
    "WHEN NOT MATCHED THEN INSERT ({columns}) VALUES ({values})"

#define STATEMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

extern const Dialect duckdb_dialect;
