/* A column's type, from the survey of its values. What is in doubt stays text, with a warning that
 * names the option which settles it. */
#pragma once

#include "worker/engine/job.h"
#include "worker/formats/survey.h"

typedef struct {
    Reading reading;
    char type[sizeof "TIMESTAMP WITH TIME ZONE"];
} Verdict;

/* What the rest of the input says of a value such as 1.234. */
typedef enum {
    MARKS_UNKNOWN,
    MARKS_POINT_IS_DECIMAL,
    MARKS_MAY_DIFFER, /* its files are written in different ways, so one proves nothing of another
                       */
} Marks;

/* The reading that all values fit while its rival does not, or READ_TEXT. */
Reading verdict_evidence(const Survey *survey);

Verdict verdict_guess(Job *job, const char *column, const Survey *survey, Marks marks);

/* How to read a column whose `type` is given. Fails where that is in doubt. */
bool verdict_follow(const char *column, const Survey *survey, Marks marks, const char *type,
                    Reading *reading, GError **error);

/* After verdict_follow, where `type` is only that of the held rows and nobody asked for it: refuses
 * codes that would become numbers, and warns of what else is not read as it is written. */
bool verdict_check_held(Job *job, const char *column, const Survey *survey, const char *type,
                        Reading reading, GError **error);
