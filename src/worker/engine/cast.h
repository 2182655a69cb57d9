/* Exact casts. DuckDB's own CAST rounds 1.5 to an integer, drops the time from a date and ignores
 * an offset. Here such a value is lost, just like one that cannot be converted at all.
 *
 * Each function returns SQL, which the caller frees. `value` is SQL that is cheap and gives the
 * same each time, such as a quoted column. `from` and `to` are types in the engine's spelling. */
#pragma once

#include <stdbool.h>

/* The value as `to`. One that would be lost fails the statement (ERROR_QUERY), with a message that
 * shows it and names `column`. */
char *cast_or_fail(const char *value, const char *from, const char *to, const char *column);

/* The value as `to`, or NULL where it would be lost. Count those with cast_loses. */
char *cast_or_null(const char *value, const char *from, const char *to);

/* A condition, never NULL: the value is not NULL, and would be lost. */
char *cast_loses(const char *value, const char *from, const char *to);

/* Those three, as whoever may compute on another engine calls them. */
typedef struct {
    char *(*or_fail)(const char *value, const char *from, const char *to, const char *column);
    char *(*or_null)(const char *value, const char *from, const char *to);
    char *(*loses)(const char *value, const char *from, const char *to);
} Casts;

extern const Casts exact_casts;

/* The same in functions that other engines have. Where those cannot tell whether a value is kept,
 * as for a DOUBLE of more than 15 digits, it fails the statement. */
extern const Casts portable_casts;

/* SQL that fails as cast_or_fail does. */
char *cast_failure(const char *value, const char *to, const char *column);

/* The form of the texts that are exactly a value of a date or time type. */
char *cast_time_pattern(const char *type);

/* Whether no value of `from` can be lost, so that there is nothing to count. */
bool cast_is_safe(const char *from, const char *to);

/* The narrowest type of their own kind that is meant to hold the values of both, or NULL if there
 * is none, as for a number and a text. Values must still be cast exactly: not every BIGINT is a
 * DOUBLE, and a DECIMAL has 38 digits at most. */
char *cast_wider_type(const char *first, const char *second);
