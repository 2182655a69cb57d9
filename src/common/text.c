#include "common/text.h"

enum {
    LONGEST_COMPARED_NAME = 128,
    MOST_LISTED_CANDIDATES = 30,
    MOST_CHOICES_BESIDE_A_GUESS = 16,
};

/* The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strlen(a) + 1;
    size_t width = strlen(b) + 1;
    g_autofree size_t *cost = g_new0(size_t, rows * width);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < width; j++) {
            size_t *here = &cost[i * width + j];
            if (i == 0 || j == 0) {
                *here = i + j;
                continue;
            }
            size_t *above = here - width;
            *here = MIN(above[0], here[-1]) + 1;
            *here = MIN(*here, above[-1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                *here = MIN(*here, (above - width)[-2] + 1);
            }
        }
    }
    return cost[rows * width - 1];
}

const char *text_nearest(const char *wrong, const char *const *candidates)
{
    if (strlen(wrong) > LONGEST_COMPARED_NAME) {
        return NULL;
    }
    g_autofree char *folded_wrong = g_ascii_strdown(wrong, -1);
    const char *nearest = NULL;
    size_t best = MAX(2, strlen(wrong) / 3) + 1;
    for (; *candidates != NULL; candidates++) {
        if (strlen(*candidates) > LONGEST_COMPARED_NAME) {
            continue;
        }
        g_autofree char *folded = g_ascii_strdown(*candidates, -1);
        size_t distance = edit_distance(folded_wrong, folded);
        bool shares_something = distance < MAX(strlen(wrong), strlen(folded));
        if (distance < best && shares_something) {
            best = distance;
            nearest = *candidates;
        }
    }
    return nearest;
}

char *text_suggestion(const char *wrong, const char *const *candidates)
{
    const char *nearest = text_nearest(wrong, candidates);
    if (nearest != NULL) {
        return g_strdup_printf(" Did you mean \"%s\"?", nearest);
    }
    if (candidates[0] == NULL) {
        return g_strdup("");
    }
    GString *sentence = g_string_new(" Use one of: ");
    size_t count = 0;
    for (; candidates[count] != NULL && count < MOST_LISTED_CANDIDATES; count++) {
        g_string_append_printf(sentence, "%s%s", count > 0 ? ", " : "", candidates[count]);
    }
    g_string_append(sentence, candidates[count] != NULL ? ", …" : ".");
    return g_string_free(sentence, FALSE);
}

char *text_choices(const char *wrong, const char *const *choices)
{
    g_autofree char *suggestion = text_suggestion(wrong, choices);
    bool is_short = g_strv_length((char **)choices) <= MOST_CHOICES_BESIDE_A_GUESS;
    if (!is_short || text_nearest(wrong, choices) == NULL) {
        return g_steal_pointer(&suggestion);
    }
    g_autofree char *listed = g_strjoinv(", ", (char **)choices);
    return g_strdup_printf("%s The choices are: %s.", suggestion, listed);
}

char *text_number(int64_t number)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GINT64_FORMAT, number);
    gssize first_digit = number < 0 ? 1 : 0;
    for (gssize at = (gssize)text->len - 3; at > first_digit; at -= 3) {
        g_string_insert_c(text, at, ',');
    }
    return g_string_free(text, FALSE);
}

char *text_count(int64_t count, const char *noun)
{
    g_autofree char *number = text_number(count);
    return g_strdup_printf("%s %s%s", number, noun, count == 1 ? "" : "s");
}

char *text_excerpt(const char *text, size_t limit)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if ((size_t)g_utf8_strlen(valid, -1) <= limit) {
        return g_steal_pointer(&valid);
    }
    *g_utf8_offset_to_pointer(valid, (glong)limit) = '\0';
    return g_strconcat(valid, "…", NULL);
}
