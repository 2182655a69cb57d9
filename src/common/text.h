/* The wording that messages share. Every result is the caller's to free. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The candidate that `wrong` most likely meant, or NULL if none is close. Borrowed. */
const char *text_nearest(const char *wrong, const char *const *candidates);

/* A sentence to follow "There is no X.": ` Did you mean "total"?` if a candidate is close, else
 * ` Use one of: a, b, c.`, or nothing if there are none. */
char *text_suggestion(const char *wrong, const char *const *candidates);

/* The same for a closed set of choices. A short one is listed even if a choice is close, since the
 * nearest in spelling is often not the one that is meant: "min" for "mean". */
char *text_choices(const char *wrong, const char *const *choices);

/* "1,048,575" */
char *text_number(int64_t number);

/* "1 row", "2,240 rows" */
char *text_count(int64_t count, const char *noun);

/* At most `limit` characters of `text`, with an ellipsis where it was cut. */
char *text_excerpt(const char *text, size_t limit);
