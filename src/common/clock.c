#include "common/clock.h"

#include "common/error.h"

const char *clock_test_file(void)
{
    return g_getenv("MILLRACE_TEST_CLOCK");
}

Instant clock_now(void)
{
    g_autofree char *offset = NULL;
    if (clock_test_file() != NULL && g_file_get_contents(clock_test_file(), &offset, NULL, NULL)) {
        return g_get_real_time() + g_ascii_strtoll(offset, NULL, 10);
    }
    return g_get_real_time();
}

GDateTime *instant_in_zone(Instant instant, GTimeZone *zone)
{
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
    g_autoptr(GDateTime) utc = g_date_time_add(epoch, instant);
    return g_date_time_to_timezone(utc, zone);
}

char *instant_to_text(Instant instant)
{
    int64_t fraction = (instant % G_USEC_PER_SEC + G_USEC_PER_SEC) % G_USEC_PER_SEC;
    time_t seconds = (instant - fraction) / G_USEC_PER_SEC;
    struct tm utc;
    gmtime_r(&seconds, &utc);
    return g_strdup_printf("%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", utc.tm_year + 1900,
                           utc.tm_mon + 1, utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec,
                           (int)(fraction / 1000));
}

bool instant_parse(const char *text, GTimeZone *zone, Instant *instant, GError **error)
{
    g_autoptr(GRegex) short_form = g_regex_new(
        "^(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d)(Z|[+-]\\d\\d:\\d\\d)?)?$", 0, 0, NULL);
    const char *completion = strchr(text, ':') != NULL ? "\\1T\\2:00\\3" : "\\1T00:00:00";
    g_autofree char *complete = g_regex_replace(short_form, text, -1, 0, completion, 0, NULL);
    g_autoptr(GDateTime) time = complete ? g_date_time_new_from_iso8601(complete, zone) : NULL;
    if (time == NULL) {
        return fail(error, ERROR_INVALID,
                    "\"%s\" is not an instant. Write it as 2026-03-31T18:00:00Z or 2026-03-31.",
                    text);
    }
    *instant = g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time);
    return true;
}

GTimeZone *zone_open(const char *name, GError **error)
{
    /* GLib also takes "UTC+2", and reads it as POSIX does: two hours west. */
    bool is_a_name = g_regex_match_simple("^(UTC|[A-Z][A-Za-z]+(/[A-Z][\\w+-]*){1,2})$", name,
                                          G_REGEX_DOLLAR_ENDONLY, 0);
    GTimeZone *zone = is_a_name ? g_time_zone_new_identifier(name) : NULL;
    if (zone == NULL) {
        return fail_null(error, ERROR_INVALID,
                         "\"%s\" is not a time zone. Use an IANA name, such as Europe/Rome or UTC.",
                         name);
    }
    return zone;
}
