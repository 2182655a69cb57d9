#include "worker/formats/verdict.h"

#include "common/text.h"
#include "worker/engine/types.h"

enum {
    SHORT_DECIMAL_DIGITS = 18,
    DECIMAL_DIGITS = 38,
    DOUBLE_DIGITS = 15,
    PRINTED_DOUBLE_DIGITS = 17,
    DOUBLE_RANGE = 307,
};

static const char *const reading_nouns[] = {
    [READ_DAY_FIRST] = "dates",
    [READ_MONTH_FIRST] = "dates",
    [READ_DECIMAL_POINT] = "numbers",
    [READ_DECIMAL_COMMA] = "numbers",
    [READ_TIME] = "times",
    [READ_BOOLEAN] = "true and false",
};

static const Verdict text_verdict = {READ_TEXT, "VARCHAR"};

static bool is_number(Reading reading)
{
    return reading == READ_DECIMAL_POINT || reading == READ_DECIMAL_COMMA;
}

static bool is_date(Reading reading)
{
    return reading == READ_DAY_FIRST || reading == READ_MONTH_FIRST;
}

static Reading best_between(const Survey *survey, Reading first, Reading last)
{
    Reading best = first;
    for (Reading reading = first + 1; reading <= last; reading++) {
        best = survey_fits(survey, reading) > survey_fits(survey, best) ? reading : best;
    }
    return best;
}

Reading verdict_evidence(const Survey *survey)
{
    Reading best = best_between(survey, 0, READ_DECIMAL_COMMA);
    bool is_alone = survey->common == 1U << best && !survey->has_codes;
    return is_alone && survey->with_short_year == NULL ? best : READ_TEXT;
}

/* Whether some value fits the rival of `reading`, but not `reading`. */
static bool is_mixed(const Survey *survey, Reading reading)
{
    for (unsigned readings = 0; readings < G_N_ELEMENTS(survey->by_readings); readings++) {
        if (survey->by_readings[readings] > 0 && readings & 1U << (reading ^ 1) &&
            !(readings & 1U << reading)) {
            return true;
        }
    }
    return false;
}

/* Why the values that fit `reading` cannot safely be read so, to follow the column's name. */
static char *spelling_doubt(const Survey *survey, Reading reading, Marks marks)
{
    if (!is_number(reading) && !is_date(reading)) {
        return NULL;
    }
    const char *option = is_number(reading) ? "decimal" : "date_format";
    if (is_date(reading) && survey->with_short_year != NULL) {
        return g_strdup_printf("has years of two digits, as in %s. Set date_format, such as "
                               "dd/MM/yy or d-MMM-yy",
                               survey->with_short_year);
    }
    if (is_mixed(survey, reading)) {
        return g_strdup_printf("spells its %s in two ways, as in %s and %s. Correct one of them, "
                               "and if need be set %s",
                               reading_nouns[reading], survey->misfit[reading ^ 1],
                               survey->misfit[reading], option);
    }
    const char *example = survey->ambiguous[reading & ~1U];
    bool is_proved = survey_fits(survey, reading) != survey_fits(survey, reading ^ 1) &&
                     (is_date(reading) || marks != MARKS_MAY_DIFFER);
    if (example == NULL || is_proved) {
        return NULL;
    }
    if (is_date(reading)) {
        return g_strdup_printf(
            "has dates such as %1$s, and none shows whether the day or the month "
            "comes first. Set date_format to dd%2$cMM%2$cyyyy or MM%2$cdd%2$cyyyy",
            example, survey->date_separator);
    }
    if (marks == MARKS_POINT_IS_DECIMAL && !survey->has_ambiguous_comma) {
        return NULL;
    }
    return g_strdup_printf("has numbers such as %s, and none shows whether that mark is for "
                           "decimals or thousands. Set decimal to \".\" or \",\"",
                           example);
}

static char *unit_doubt(const Survey *survey)
{
    if (survey->with_other_unit == NULL) {
        return NULL;
    }
    return g_strdup_printf("has numbers in different units, such as %s and %s. Split the unit "
                           "from the number in a flow",
                           survey->with_unit, survey->with_other_unit);
}

/* Why the column is better left as text when nobody asked for a type. */
static char *guess_doubt(const Survey *survey, Reading reading)
{
    if (survey->misfit[reading] != NULL) {
        g_autofree char *others =
            text_count(survey->count - survey_fits(survey, reading), "other value");
        return g_strdup_printf("has %s, and %s such as %s. Correct that, or list it in null_values "
                               "if it means no value%s",
                               reading_nouns[reading], others, survey->misfit[reading],
                               is_date(reading)     ? ", or set date_format"
                               : is_number(reading) ? ", or set decimal"
                                                    : "");
    }
    if (is_date(reading) && survey->with_offset != NULL && survey->without_offset != NULL) {
        return g_strdup_printf("has times with and without an offset, such as %s and %s. Give it "
                               "the type TIMESTAMPTZ in column_types to take the others as local",
                               survey->with_offset, survey->without_offset);
    }
    /* Among whole numbers, even one 12E3 is more likely a code. */
    bool are_whole = survey->scale[reading == READ_DECIMAL_COMMA] == 0;
    Example doubtful = survey->doubtful_count == survey->count ? survey->doubtful
                       : are_whole                             ? survey->like_code
                                                               : NULL;
    if (is_number(reading) && doubtful != NULL) {
        return g_strdup_printf("has values such as %s, which may be numbers or codes. Give it a "
                               "type in column_types",
                               doubtful);
    }
    return is_number(reading) ? unit_doubt(survey) : NULL;
}

static Verdict keep_as_text(Job *job, const char *column, int64_t count, const char *doubt)
{
    job_warn(job, column, count, "The column \"%s\" was kept as text: it %s.", column, doubt);
    return text_verdict;
}

static void warn_of_lost_text(Job *job, const char *column, const Survey *survey)
{
    if (survey->label != NULL) {
        job_warn(job, column, survey->label_count,
                 "In the column \"%s\", text cells such as %s were read as numbers. In "
                 "column_types, give it the type VARCHAR to keep the text, or a number's type to "
                 "confirm that.",
                 column, survey->label);
    }
    if (survey->unit != NULL) {
        job_warn(job, column, survey->unit_count,
                 "In the column \"%s\", values such as %s were read as numbers%s. To keep the "
                 "text, give it the type VARCHAR in column_types.",
                 column, survey->with_unit,
                 *survey->unit == '%' ? ", with 100% as 1" : " without their sign of currency");
    }
}

/* Decimals get one of two widths, so that the type outlasts a larger value in the next file. */
static Verdict number_verdict(Job *job, const char *column, const Survey *survey, Reading reading)
{
    Verdict verdict = {reading, "BIGINT"};
    int width = survey->width[reading == READ_DECIMAL_COMMA];
    int scale = survey->scale[reading == READ_DECIMAL_COMMA];
    if (width + scale <= DECIMAL_DIGITS) {
        if (scale > 0 || survey->exceeds_bigint) {
            bool is_short = width + scale <= SHORT_DECIMAL_DIGITS;
            g_snprintf(verdict.type, sizeof verdict.type, "DECIMAL(%d,%d)",
                       is_short ? SHORT_DECIMAL_DIGITS : DECIMAL_DIGITS, scale);
        }
    } else if (survey->significant_digits > PRINTED_DOUBLE_DIGITS ||
               MAX(width, scale) > DOUBLE_RANGE) {
        return keep_as_text(job, column, survey->count,
                            "has numbers that no type holds exactly. Round them in a flow");
    } else {
        verdict = (Verdict){reading, "DOUBLE"};
        if (survey->significant_digits > DOUBLE_DIGITS) {
            job_warn(job, column, 0,
                     "The column \"%s\" spans too many digits for a DECIMAL. It is a DOUBLE, which "
                     "may differ after the 15th digit. To keep the text, give it the type VARCHAR "
                     "in column_types.",
                     column);
        }
    }
    warn_of_lost_text(job, column, survey);
    return verdict;
}

static void warn_of_serial_days(Job *job, const char *column, const Survey *survey)
{
    const char *names = "(^|[^a-z])(dat[ea]|datum|fecha|day)($|[^a-z])|[a-z]date$|[_ ](on|at)$";
    if (survey->serial_count == survey->count &&
        g_regex_match_simple(names, column, G_REGEX_CASELESS, 0)) {
        job_warn(job, column, survey->count,
                 "The numbers in the column \"%s\" may be dates as a spreadsheet counts them. To "
                 "read them so, give it the type DATE or TIMESTAMP in column_types.",
                 column);
    }
}

Verdict verdict_guess(Job *job, const char *column, const Survey *survey, Marks marks)
{
    if (survey->count > 0 && !survey->has_scalars) {
        return (Verdict){READ_TEXT, "JSON"};
    }
    Reading reading = best_between(survey, 0, READ_BOOLEAN);
    int64_t fits = survey_fits(survey, reading);
    bool has_rival = reading < READ_TIME && is_mixed(survey, reading);
    if (fits == 0 || (fits * 2 < survey->count && !has_rival) || survey->is_text ||
        (is_number(reading) && survey->has_codes)) {
        return text_verdict;
    }
    g_autofree char *doubt = spelling_doubt(survey, reading, marks);
    doubt = doubt != NULL ? doubt : guess_doubt(survey, reading);
    if (doubt != NULL) {
        return keep_as_text(job, column, fits < survey->count ? survey->count - fits : fits, doubt);
    }
    if (is_number(reading)) {
        warn_of_serial_days(job, column, survey);
        return number_verdict(job, column, survey, reading);
    }
    if (!is_date(reading)) {
        return reading == READ_TIME ? (Verdict){reading, "TIME"} : (Verdict){reading, "BOOLEAN"};
    }
    return survey->with_offset != NULL ? (Verdict){reading, "TIMESTAMP WITH TIME ZONE"}
           : survey->has_time          ? (Verdict){reading, "TIMESTAMP"}
                                       : (Verdict){reading, "DATE"};
}

bool verdict_follow(const char *column, const Survey *survey, Marks marks, const char *type,
                    Reading *reading, GError **error)
{
    TypeFamily family = type_family(type);
    if (type_is_date(family) && survey->count > 0 && survey->serial_count == survey->count &&
        survey_fits(survey, READ_DAY_FIRST) == 0) {
        *reading = READ_SERIAL_DAY;
        return true;
    }
    *reading = type_is_number(family) ? best_between(survey, READ_DECIMAL_POINT, READ_DECIMAL_COMMA)
               : type_is_date(family) ? best_between(survey, READ_DAY_FIRST, READ_MONTH_FIRST)
               : family == TYPE_TIME  ? READ_TIME
               : family == TYPE_TEXT || family == TYPE_JSON ? READ_TEXT
                                                            : READ_BOOLEAN; /* which only trims */
    g_autofree char *doubt = spelling_doubt(survey, *reading, marks);
    doubt = doubt == NULL && is_number(*reading) ? unit_doubt(survey) : doubt;
    /* The engine knows more spellings of the other types, such as NaN and yes. */
    bool is_ours = family == TYPE_INTEGER || family == TYPE_DECIMAL || type_is_date(family);
    if (doubt == NULL && is_ours && survey->misfit[*reading] != NULL) {
        doubt = g_strdup_printf("has the value %s. Correct that, or list it in null_values if it "
                                "means no value, or set %s",
                                survey->misfit[*reading],
                                is_date(*reading) ? "date_format" : "decimal");
    }
    return doubt == NULL ||
           fail(error, ERROR_FILE, "The column \"%s\" cannot be read as %s: it %s.", column, type,
                doubt);
}

bool verdict_check_held(Job *job, const char *column, const Survey *survey, const char *type,
                        Reading reading, GError **error)
{
    if (reading == READ_SERIAL_DAY) {
        job_warn(
            job, column, survey->count,
            "The numbers in the column \"%s\" were read as dates, as a spreadsheet counts them. "
            "To confirm that, give it the type %s in column_types.",
            column, type);
    }
    if (!is_number(reading)) {
        return true;
    }
    if (survey->has_codes || (survey->like_code != NULL && type_family(type) == TYPE_INTEGER)) {
        return fail(
            error, ERROR_FILE,
            "The column \"%1$s\" is %2$s in the datasource, but %3$s looks like a code. Give it "
            "the type VARCHAR in column_types and refresh in full, or the type %2$s to read "
            "that as a number.",
            column, type, survey->like_code);
    }
    warn_of_lost_text(job, column, survey);
    return true;
}
