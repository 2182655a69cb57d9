/* What the values of one column allow it to be. Every format's cells pass through here, all of
 * them; verdict.h draws the conclusion. */
#pragma once

#include "worker/formats/spelling.h"

/* The first value of some sort, for a message: `"n/a" (line 12)`. */
typedef char *Example;

typedef struct {
    /* How many values fit each set of readings, where a set has the bit `1 << reading`. */
    int64_t by_readings[1 << READ_TEXT];
    int64_t count;                /* of values that are not blank */
    unsigned common;              /* the readings that all of them fit */
    Example misfit[READ_TEXT];    /* the first that a reading does not fit */
    Example ambiguous[READ_TEXT]; /* the first that a reading and its rival take differently */
    bool is_text;                 /* so plainly that the rest was not looked at */
    bool is_declared;             /* its type is given, so every value counts */
    bool needs_translation;       /* some value is not spelled as SQL would */

    int width[2]; /* digits before and after the decimal mark, with a point and with a comma */
    int scale[2];
    int significant_digits; /* counted only where they are many */
    bool has_codes;
    bool has_ambiguous_comma;
    bool exceeds_bigint;
    int64_t serial_count; /* from 30000 to 59999: days from 1982 to 2064 to a spreadsheet */
    int64_t doubtful_count;
    Example doubtful;
    Example like_code;   /* one that is a code, or like an article */
    int64_t label_count; /* of numbers with no unit in a spreadsheet's text cells */
    Example label;
    const char *unit;
    int64_t unit_count;
    Example with_unit;
    Example with_other_unit;

    char date_separator;
    bool has_time;
    Example with_offset;
    Example without_offset;
    Example with_short_year;

    bool has_scalars; /* or else every value is an object or an array */
    int64_t error_count;
    Example error;
} Survey;

Survey *survey_new(bool is_declared);
void survey_free(Survey *survey);

void survey_add(Survey *survey, const Spelling *spelling, const Cell *cell, const Place *place);

/* Adds the survey of later rows, made apart. That can be done if they are plainly spelled and have
 * nothing that a message would point to, since their places are not known. */
bool survey_can_absorb(const Survey *survey, const Survey *later);
void survey_absorb(Survey *survey, const Survey *later);

/* How many of the values fit the reading. */
int64_t survey_fits(const Survey *survey, Reading reading);
