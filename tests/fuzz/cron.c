/* The second to start at, a space, and an expression. Its firings must move on, and must match. */
#include "common/cron/cron.h"
#include "support/target.h"

/* With no change of clocks; with one at night; at midnight; of half an hour; and of a whole day. */
static const char *const zones[] = {"UTC", "Europe/Rome", "America/Sao_Paulo",
                                    "Australia/Lord_Howe", "Pacific/Apia"};

static bool matches(const Cron *cron, GDateTime *time)
{
    bool is_day = cron_has(cron->days, g_date_time_get_day_of_month(time));
    bool is_weekday = cron_has(cron->weekdays, g_date_time_get_day_of_week(time) % 7);
    return cron_has(cron->minutes, g_date_time_get_minute(time)) &&
           cron_has(cron->hours, g_date_time_get_hour(time)) &&
           cron_has(cron->months, g_date_time_get_month(time)) &&
           (cron->takes_either_day ? is_day || is_weekday : is_day && is_weekday);
}

static void check_firing(const Cron *cron, GTimeZone *zone, Instant after)
{
    g_autoptr(GError) error = NULL;
    Instant next = 0;
    bool fires = cron_next(cron, zone, after, &next, &error);
    expect_outcome(fires, error);
    if (!fires) {
        return;
    }
    g_assert_cmpint(next, >, after);
    g_autoptr(GDateTime) time = instant_in_zone(next, zone);
    g_autoptr(GDateTime) before = instant_in_zone(next - G_TIME_SPAN_SECOND, zone);
    bool ends_gap = g_date_time_get_utc_offset(before) < g_date_time_get_utc_offset(time);
    g_assert_true(matches(cron, time) || (cron->has_fixed_times && ends_gap));

    Instant again = 0;
    g_assert_true(cron_next(cron, zone, after + (next - after) / 2, &again, NULL));
    g_assert_cmpint(again, ==, next);
}

bool fuzz_one(const char *bytes, size_t length)
{
    Input input = {bytes, bytes + length};
    Instant after = (uint32_t)input_take_number(&input, ' ') * G_TIME_SPAN_SECOND;
    g_autofree char *text = input_take_text(&input, '\0');
    g_autoptr(GError) error = NULL;
    Cron cron;
    bool is_parsed = cron_parse(text, &cron, &error);
    expect_outcome(is_parsed, error);
    if (!is_parsed) {
        return false;
    }
    g_autofree char *description = cron_describe(&cron);
    g_assert_true(g_ascii_isupper(description[0]));
    static GTimeZone *opened[G_N_ELEMENTS(zones)];
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++) {
        opened[i] = opened[i] != NULL ? opened[i] : zone_open(zones[i], NULL);
        check_firing(&cron, opened[i], after);
    }
    return true;
}
