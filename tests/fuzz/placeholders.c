/* A template. Whether it resolves may not depend on the run's id, as a launch checks with any. */
#include "common/placeholders.h"
#include "support/target.h"

static bool resolves(const Placeholders *values, const char *template)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = placeholders_resolve(values, template, &error);
    expect_outcome(text != NULL, error);
    g_assert_true(text != NULL ? g_utf8_validate(text, -1, NULL)
                               : error_code(error) == ERROR_INVALID);
    g_assert_true(strpbrk(template, "{}") != NULL || g_strcmp0(text, template) == 0);
    return text != NULL;
}

bool fuzz_one(const char *bytes, size_t length)
{
    g_autofree char *template = g_utf8_make_valid(bytes, (gssize)length);
    g_autoptr(json_t) params = json_pack("{s{ss} s{ss} s{sn}}", "region", "value", "Süd", "day",
                                         "value", "2024-02-29", "unset", "value");
    Instant last_of_march = 1774913400 * G_TIME_SPAN_SECOND;
    Placeholders output = {last_of_march, "Europe/Rome", params, .run_id = "7", .flow = "a/b"};
    bool is_good = resolves(&output, template);
    output.run_id = "2026-01-01";
    g_assert_cmpint(resolves(&output, template), ==, is_good);

    Placeholders source = {last_of_march, "America/Sao_Paulo", params, .is_source = true,
                           .last_refresh = "2018-11-04T02:59:59.999Z"};
    return resolves(&source, template) || is_good;
}
