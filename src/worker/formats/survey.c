#include "worker/formats/survey.h"

#include "common/error.h"
#include "common/text.h"

enum {
    ALL_READINGS = (1 << READ_TEXT) - 1,
    NUMBER_READINGS = 1 << READ_DECIMAL_POINT | 1 << READ_DECIMAL_COMMA,
    DATE_READINGS = 1 << READ_DAY_FIRST | 1 << READ_MONTH_FIRST,
    PLAINLY_TEXT = 200,
    DOUBLE_DIGITS = 15,
    SERIAL_DIGITS = 5,
    BIGINT_DIGITS = 19,
    EXAMPLE_LENGTH = 60,
};

Survey *survey_new(bool is_declared)
{
    Survey *survey = g_new0(Survey, 1);
    survey->common = ALL_READINGS;
    survey->is_declared = is_declared;
    return survey;
}

void survey_free(Survey *survey)
{
    for (Reading reading = 0; reading < READ_TEXT; reading++) {
        g_free(survey->misfit[reading]);
        g_free(survey->ambiguous[reading]);
    }
    g_free(survey->doubtful);
    g_free(survey->like_code);
    g_free(survey->label);
    g_free(survey->with_unit);
    g_free(survey->with_other_unit);
    g_free(survey->with_offset);
    g_free(survey->without_offset);
    g_free(survey->with_short_year);
    g_free(survey->error);
    g_free(survey);
}

static void keep_example(Example *example, const Cell *cell, const Place *place)
{
    if (*example == NULL) {
        g_autofree char *text = span_copy(cell->text);
        g_autofree char *excerpt = text_excerpt(text, EXAMPLE_LENGTH);
        g_autofree char *where = place_to_text(place);
        *example = g_strdup_printf("\"%s\" (%s)", excerpt, where);
    }
}

static void note_size(Survey *survey, const Number *number, Reading reading)
{
    int style = reading == READ_DECIMAL_COMMA;
    survey->width[style] = MAX(survey->width[style], number_width(number));
    survey->scale[style] = MAX(survey->scale[style], number_scale(number));
}

static bool exceeds_bigint(const Number *number)
{
    g_autoptr(GString) text = g_string_new(NULL);
    number_print(number, text);
    return !g_ascii_string_to_signed(text->str, 10, INT64_MIN, INT64_MAX, NULL, NULL);
}

static inline bool is_serial_day(const char *digits, int count)
{
    return count == SERIAL_DIGITS && *digits >= '3' && *digits <= '5';
}

static void note_number(Survey *survey, const Number *number, const Cell *cell, const Place *place)
{
    survey->has_codes |= number->is_code;
    survey->serial_count += !number->is_negative && span_length(number->whole) == SERIAL_DIGITS &&
                            is_serial_day(number->whole.start, number->whole_digits);
    survey->needs_translation |= !number->is_plain;
    int digits = number->whole_digits + (int)span_length(number->fraction);
    if (digits > DOUBLE_DIGITS && digits > survey->significant_digits) {
        int significant = number_significant_digits(number);
        survey->significant_digits = MAX(survey->significant_digits, significant);
    }
    if (number_width(number) >= BIGINT_DIGITS && !survey->exceeds_bigint) {
        survey->exceeds_bigint = exceeds_bigint(number);
    }
    if (number->is_doubtful) {
        survey->doubtful_count++;
        keep_example(&survey->doubtful, cell, place);
    }
    if (number->is_code || number->is_like_article) {
        keep_example(&survey->like_code, cell, place);
    }
    if (number->unit != NULL) {
        survey->unit = survey->unit_count++ == 0 ? number->unit : survey->unit;
        keep_example(number->unit == survey->unit ? &survey->with_unit : &survey->with_other_unit,
                     cell, place);
    } else if (cell->kind == CELL_LABEL) {
        survey->label_count++;
        keep_example(&survey->label, cell, place);
    }
}

static unsigned try_number(Survey *survey, const Spelling *spelling, const Cell *cell,
                           const Place *place)
{
    Number point;
    Number comma;
    bool fits_point = spelling_read_number(spelling, cell, READ_DECIMAL_POINT, &point);
    if (fits_point && (point.mark == '\0' || spelling->decimal != '\0')) {
        note_size(survey, &point, READ_DECIMAL_POINT);
        note_size(survey, &point, READ_DECIMAL_COMMA);
        note_number(survey, &point, cell, place);
        return NUMBER_READINGS;
    }
    /* Only three digits after a point could also be thousands. */
    bool may_fit_comma = !fits_point || point.mark == ',' || span_length(point.fraction) == 3;
    bool fits_comma =
        may_fit_comma && spelling_read_number(spelling, cell, READ_DECIMAL_COMMA, &comma);
    if (fits_point) {
        note_size(survey, &point, READ_DECIMAL_POINT);
    }
    if (fits_comma) {
        note_size(survey, &comma, READ_DECIMAL_COMMA);
    }
    if (fits_point && fits_comma) {
        keep_example(&survey->ambiguous[READ_DECIMAL_POINT], cell, place);
        survey->has_ambiguous_comma |= point.mark == ',';
    }
    if (fits_point || fits_comma) {
        note_number(survey, fits_point ? &point : &comma, cell, place);
    }
    return (fits_point ? 1U << READ_DECIMAL_POINT : 0) |
           (fits_comma ? 1U << READ_DECIMAL_COMMA : 0);
}

static void note_date(Survey *survey, const Moment *moment, const Cell *cell, const Place *place)
{
    survey->needs_translation |= !moment->is_plain;
    survey->has_time |= moment->has_time;
    keep_example(moment->has_offset ? &survey->with_offset : &survey->without_offset, cell, place);
    if (moment->has_short_year) {
        keep_example(&survey->with_short_year, cell, place);
    }
    if (moment->separator != '\0') {
        survey->date_separator = moment->separator;
    }
}

static unsigned try_date(Survey *survey, const Spelling *spelling, const Cell *cell,
                         const Place *place)
{
    Moment day;
    Moment month;
    bool fits_day = spelling_read_date(spelling, cell, READ_DAY_FIRST, &day);
    if (day.separator == '\0') {
        if (fits_day) {
            note_date(survey, &day, cell, place);
        }
        return fits_day ? DATE_READINGS : 0;
    }
    bool fits_month = spelling_read_date(spelling, cell, READ_MONTH_FIRST, &month);
    if (fits_day && fits_month && day.day != month.day) {
        keep_example(&survey->ambiguous[READ_DAY_FIRST], cell, place);
    }
    if (fits_day || fits_month) {
        note_date(survey, fits_day ? &day : &month, cell, place);
    }
    return (fits_day ? 1U << READ_DAY_FIRST : 0) | (fits_month ? 1U << READ_MONTH_FIRST : 0);
}

/* The commonest case, in a column that has had numbers: one like -12.5, which can be nothing else.
 */
static inline bool add_simple_number(Survey *survey, Span text)
{
    bool is_negative = *text.start == '-';
    const char *whole = text.start + is_negative;
    const char *next = whole;
    while (next < text.end && *next >= '0' && *next <= '9') {
        next++;
    }
    int width = (int)(next - whole);
    int scale = next < text.end ? (int)(text.end - next) - 1 : 0;
    TRY(width > 0 && (width == 1 || *whole != '0') && width + scale <= DOUBLE_DIGITS);
    TRY(next == text.end || (*next++ == '.' && scale > 0 && scale != 3));
    for (; next < text.end; next++) {
        TRY(*next >= '0' && *next <= '9');
    }
    unsigned readings = scale > 0 ? 1 << READ_DECIMAL_POINT : NUMBER_READINGS;
    TRY((survey->common & ~readings) == 0);
    survey->width[0] = MAX(survey->width[0], width);
    survey->scale[0] = MAX(survey->scale[0], scale);
    survey->width[1] = scale > 0 ? survey->width[1] : MAX(survey->width[1], width);
    survey->serial_count += !is_negative && is_serial_day(whole, width);
    survey->by_readings[readings]++;
    survey->count++;
    return true;
}

static unsigned try_readings(Survey *survey, const Spelling *spelling, const Cell *cell,
                             const Place *place)
{
    if (spelling_is_boolean(cell)) {
        return 1 << READ_BOOLEAN;
    }
    /* Only a format such as yyyyMMdd lets a text be both a number and a date. */
    bool may_be_both = spelling->date_format != NULL;
    bool dates_first = survey->common == DATE_READINGS;
    unsigned readings = dates_first ? try_date(survey, spelling, cell, place) : 0;
    if (readings == 0 || may_be_both) {
        readings |= try_number(survey, spelling, cell, place);
    }
    if (!dates_first && (readings == 0 || may_be_both)) {
        readings |= try_date(survey, spelling, cell, place);
    }
    if (readings != 0 || !cell_is_spelled(cell)) {
        return readings;
    }
    Moment time;
    bool is_time = moment_read_time(cell->text, &time);
    survey->needs_translation |= is_time && !time.is_plain;
    return (unsigned)is_time << READ_TIME;
}

G_GNUC_NO_INLINE static void add_value(Survey *survey, const Spelling *spelling, const Cell *cell,
                                       const Place *place)
{
    Cell trimmed = {cell->kind == CELL_STRING ? cell->text : span_trim(cell->text), cell->kind};
    survey->needs_translation |= span_length(trimmed.text) != span_length(cell->text);
    if (span_length(trimmed.text) == 0 && cell->kind != CELL_STRING) {
        survey->needs_translation = true;
        return;
    }
    unsigned readings = try_readings(survey, spelling, &trimmed, place);
    survey->count++;
    survey->by_readings[readings]++;
    for (Reading reading = 0; (survey->common & ~readings) != 0; reading++) {
        if (survey->common & ~readings & 1U << reading) {
            keep_example(&survey->misfit[reading], &trimmed, place);
            survey->common &= ~(1U << reading);
        }
    }
    int64_t texts = survey->by_readings[0];
    survey->is_text = texts > PLAINLY_TEXT && texts * 2 > survey->count && !survey->is_declared;
}

void survey_add(Survey *survey, const Spelling *spelling, const Cell *cell, const Place *place)
{
    if (cell->kind == CELL_ERROR) {
        survey->error_count++;
        keep_example(&survey->error, cell, place);
        return;
    }
    survey->has_scalars |= cell->kind != CELL_JSON;
    bool may_be_simple = cell->kind == CELL_TEXT && (survey->common & 1U << READ_DECIMAL_POINT) &&
                         spelling->decimal == '\0' && spelling->date_format == NULL &&
                         span_length(cell->text) > 0;
    if (!survey->is_text && !(may_be_simple && add_simple_number(survey, cell->text))) {
        add_value(survey, spelling, cell, place);
    }
}

static bool brings_example(const Survey *survey, const Survey *later)
{
#define BRINGS(example) (later->example != NULL && survey->example == NULL)
    return BRINGS(ambiguous[READ_DAY_FIRST]) || BRINGS(ambiguous[READ_DECIMAL_POINT]) ||
           BRINGS(with_offset) || BRINGS(without_offset);
#undef BRINGS
}

bool survey_can_absorb(const Survey *survey, const Survey *later)
{
    if (survey->is_text || (later->count == 0 && !later->needs_translation)) {
        return true;
    }
    return (survey->common & ~later->common) == 0 && !later->needs_translation &&
           !brings_example(survey, later);
}

void survey_absorb(Survey *survey, const Survey *later)
{
    for (unsigned readings = 0; readings <= ALL_READINGS; readings++) {
        survey->by_readings[readings] += later->by_readings[readings];
    }
    for (int style = 0; style < 2; style++) {
        survey->width[style] = MAX(survey->width[style], later->width[style]);
        survey->scale[style] = MAX(survey->scale[style], later->scale[style]);
    }
    survey->significant_digits = MAX(survey->significant_digits, later->significant_digits);
    survey->count += later->count;
    survey->serial_count += later->serial_count;
    survey->is_text |= later->is_text;
    survey->has_codes |= later->has_codes;
    survey->exceeds_bigint |= later->exceeds_bigint;
    survey->has_time |= later->has_time;
}

int64_t survey_fits(const Survey *survey, Reading reading)
{
    int64_t count = 0;
    for (unsigned readings = 0; readings <= ALL_READINGS; readings++) {
        count += readings & 1U << reading ? survey->by_readings[readings] : 0;
    }
    return count;
}
