/* Numbers as people spell them: 1,234.50 or 1.234,50 or (1 234,50 €). No digit is ever changed. */
#pragma once

#include "worker/formats/cell.h"

typedef struct {
    bool is_negative;
    Span whole; /* with its thousands marks */
    Span fraction;
    int whole_digits;
    int exponent; /* of ten; a percent sign counts -2 */

    const char *unit; /* the currency or percent sign, or NULL. The same sign is the same pointer */
    char mark;        /* the last point or comma in it, or NUL */
    bool is_plain;    /* spelled as SQL would */
    bool is_code;     /* leading zeros, or a whole number of over 18 digits */
    bool is_like_article; /* such as 12E3; programs write 12e+3 or 1.2E4 */
    bool is_doubtful;     /* might as well be a phone number, an address or an article's code */
} Number;

/* Reads all of the trimmed `text`. `decimal` is '.' or ','; the other one marks thousands. */
bool number_read(Span text, char decimal, Number *number);

/* The digits that it needs before the point and after it. */
static inline int number_width(const Number *number)
{
    return MAX(number->whole_digits + number->exponent, 0);
}

static inline int number_scale(const Number *number)
{
    return MAX((int)span_length(number->fraction) - number->exponent, 0);
}

/* Its digits without the zeros around them. */
int number_significant_digits(const Number *number);

/* Appends it as SQL spells it. */
void number_print(const Number *number, GString *text);
