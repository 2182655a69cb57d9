#include "worker/formats/number.h"

enum {
    CODE_DIGITS = 18,
    PHONE_DIGITS = 7,
    EXPONENT_DIGITS = 3,
    LONGEST_NUMBER = 1000,
    LONGEST_SHIFT = 80, /* beyond which an exponent is not spelled out in zeros */
};

static const char percent[] = "%";
static const char *const currencies[] = {"$", "€", "£", "¥", "₹", NULL};
static const char *const spaces[] = {" ", "\u00A0", "\u202F", NULL};
static const char *const other_thousands_marks[] = {" ", "\u00A0", "\u202F", "'", "’", NULL};
static const char *const minus_signs[] = {"-", "−", NULL};

static const char *take_one_of(Span *text, const char *const *choices)
{
    for (; *choices != NULL && text->start < text->end; choices++) {
        if (**choices == *text->start && span_take(text, *choices)) {
            return *choices;
        }
    }
    return NULL;
}

static inline bool take_byte(Span *text, char byte)
{
    bool is_there = text->start < text->end && *text->start == byte;
    text->start += is_there;
    return is_there;
}

static inline int take_digits(Span *text)
{
    Span rest = *text;
    while (span_starts_with_digit(rest)) {
        rest.start++;
    }
    int count = (int)(rest.start - text->start);
    text->start = rest.start;
    return count;
}

/* Takes the groups of three that follow the first digits, all after the same mark. */
static void take_groups(Span *text, char decimal, Number *number)
{
    const char *usual = decimal == '.' ? "," : ".";
    Span rest = *text;
    const char *mark = take_byte(&rest, *usual) ? usual : take_one_of(&rest, other_thousands_marks);
    int groups = 0;
    for (bool more = mark != NULL; more && take_digits(&rest) == 3; more = span_take(&rest, mark)) {
        *text = rest;
        groups++;
    }
    if (groups > 0) {
        number->whole_digits += 3 * groups;
        number->mark = (char)(mark == usual ? *usual : '\0');
        number->is_plain = false;
        number->is_doubtful |= *mark == ' ' || (*mark == '.' && groups == 3);
    }
}

static bool take_exponent(Span *text, Number *number)
{
    if (!take_byte(text, 'e') && !take_byte(text, 'E')) {
        return true;
    }
    bool is_negative = take_byte(text, '-');
    bool has_sign = is_negative || take_byte(text, '+');
    const char *digit = text->start;
    int count = take_digits(text);
    if (count == 0 || count > EXPONENT_DIGITS) {
        return false;
    }
    for (; digit < text->start; digit++) {
        number->exponent = number->exponent * 10 + (*digit - '0');
    }
    number->exponent *= is_negative ? -1 : 1;
    number->is_like_article = !has_sign && number->mark == '\0';
    number->is_doubtful = number->is_like_article;
    number->is_plain = false;
    return true;
}

static bool take_magnitude(Span *text, char decimal, Number *number)
{
    number->whole.start = text->start;
    number->whole_digits = take_digits(text);
    bool starts_with_zero = number->whole_digits > 0 && *number->whole.start == '0';
    if (text->start < text->end && *text->start != decimal && number->whole_digits > 0 &&
        number->whole_digits <= 3 && !starts_with_zero) {
        take_groups(text, decimal, number);
    }
    number->whole.end = text->start;
    number->is_code = starts_with_zero && number->whole_digits > 1;

    if (take_byte(text, decimal)) {
        number->fraction.start = text->start;
        if (take_digits(text) == 0) {
            return false;
        }
        number->fraction.end = text->start;
        number->mark = decimal;
        number->is_doubtful = false;
        number->is_plain &= decimal == '.';
    } else if (number->whole_digits == 0) {
        return false;
    } else {
        number->is_code |= number->whole_digits > CODE_DIGITS;
    }
    return text->start == text->end || take_exponent(text, number);
}

/* What may stand before the digits: -€5, €-5, (€5), +5. Returns whether a bracket was opened. */
static bool take_prefix(Span *text, Number *number, bool *has_plus)
{
    number->is_plain = *text->start == '-';
    if ((number->unit = take_one_of(text, currencies)) != NULL) {
        take_one_of(text, spaces);
    }
    bool has_bracket = take_byte(text, '(');
    bool has_minus = !has_bracket && take_one_of(text, minus_signs) != NULL;
    *has_plus = !has_bracket && !has_minus && take_byte(text, '+');
    if (number->unit == NULL && (number->unit = take_one_of(text, currencies)) != NULL) {
        take_one_of(text, spaces);
    }
    number->is_negative = has_bracket || has_minus;
    number->is_doubtful = has_bracket || *has_plus;
    number->is_plain &= number->unit == NULL;
    return has_bracket;
}

/* What may stand after them: 5-, 5 €, 5%, 5). */
static void take_suffix(Span *text, Number *number, bool *has_bracket)
{
    number->is_plain = false;
    if (!number->is_negative && take_byte(text, '-')) {
        number->is_negative = true;
        number->is_doubtful |= number->mark == '\0';
    }
    *has_bracket = *has_bracket && !take_byte(text, ')');
    if (number->unit == NULL) {
        take_one_of(text, spaces);
        number->unit = take_byte(text, '%') ? percent : take_one_of(text, currencies);
        number->exponent -= number->unit == percent ? 2 : 0;
    }
    *has_bracket = *has_bracket && !take_byte(text, ')');
}

bool number_read(Span text, char decimal, Number *number)
{
    if (text.start == text.end || g_ascii_isalpha(*text.start) ||
        span_length(text) > LONGEST_NUMBER) {
        return false;
    }
    *number = (Number){.is_plain = true};
    bool has_bracket = false;
    bool has_plus = false;
    if (!span_starts_with_digit(text) && *text.start != decimal) {
        has_bracket = take_prefix(&text, number, &has_plus);
    }
    if (!take_magnitude(&text, decimal, number)) {
        return false;
    }
    if (text.start < text.end) {
        take_suffix(&text, number, &has_bracket);
    }
    number->is_code |= has_plus && number->mark == '\0' && number->whole_digits >= PHONE_DIGITS;
    return text.start == text.end && !has_bracket;
}

static void append_digits(const Number *number, GString *text)
{
    for (const char *next = number->whole.start; next < number->whole.end; next++) {
        if (g_ascii_isdigit(*next)) {
            g_string_append_c(text, *next);
        }
    }
    if (number->fraction.start != NULL) {
        g_string_append_len(text, number->fraction.start, (gssize)span_length(number->fraction));
    }
}

int number_significant_digits(const Number *number)
{
    g_autoptr(GString) digits = g_string_new(NULL);
    append_digits(number, digits);
    size_t first = strspn(digits->str, "0");
    size_t end = digits->len;
    while (end > first && digits->str[end - 1] == '0') {
        end--;
    }
    return (int)(end - first);
}

void number_print(const Number *number, GString *text)
{
    if (number->is_negative) {
        g_string_append_c(text, '-');
    }
    gssize start = (gssize)text->len;
    append_digits(number, text);
    int scale = (int)span_length(number->fraction) - number->exponent;
    if (ABS(number->exponent) > LONGEST_SHIFT) {
        g_string_append_printf(text, "e%d", -scale);
        return;
    }
    for (; scale < 0; scale++) {
        g_string_append_c(text, '0');
    }
    if (scale > 0) {
        while ((gssize)text->len - start <= scale) {
            g_string_insert_c(text, start, '0');
        }
        g_string_insert_c(text, (gssize)text->len - scale, '.');
    }
}
