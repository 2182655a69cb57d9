#include "cli/documents/yaml_reader.h"
#include "common/error.h"
#include "common/settings.h"
#include "common/yaml_writer.h"

enum {
    SEED = 2,
    ROUND_TRIPS = 1500,
    MUTATIONS = 3000,
};

static void test_reads(void)
{
    static const char *const cases[][2] = {
        {"a: 007\nb: 0.10\nc: 12345678901234567890.5\nd: no",
         "{\"a\":\"007\",\"b\":\"0.10\",\"c\":\"12345678901234567890.5\",\"d\":\"no\"}"},
        {"a:\nb: ~\nc: 'null'\nd: ''", "{\"a\":null,\"b\":null,\"c\":\"null\",\"d\":\"\"}"},
        {"---\n# nothing\n---\nsql: |\n  SELECT 1\n  -- end\n",
         "{\"sql\":\"SELECT 1\\n-- end\\n\"}"},
        {"a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}",
         "{\"a\":{\"x\":\"1\",\"y\":\"2\"},\"b\":{\"y\":\"3\",\"x\":\"1\"}}"},
        {"{\n\t\"a\": \"\\ud83d\\ude00 \\\\ud83d\\/\"\n}", "{\"a\":\"😀 \\\\ud83d/\"}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) nodes = yaml_read(cases[i][0], "f", &error);
        g_assert_no_error(error);
        g_assert_cmpuint(json_array_size(nodes), ==, 1);
        g_autofree char *text = json_to_text(json_member(json_array_get(nodes, 0), "value"));
        g_assert_cmpstr(text, ==, cases[i][1]);
    }
}

static void assert_refused(const char *text, const char *place, const char *advice)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(yaml_read(text, "f", &error));
    if (!g_str_has_prefix(error->message, place) || strstr(error->message, advice) == NULL) {
        g_error("\"%s\" is not \"%s … %s\"", error->message, place, advice);
    }
}

static void test_refuses(void)
{
    assert_refused("a:\n\tb: 1", "f:2: ", "Indent with spaces");
    assert_refused("a: 1\nb: 2\na: 3", "f:3: ", "\"a\" is already set on line 1");
    assert_refused("a: 1\nwhere: x: y", "f:2: ", "put quotes around");
    assert_refused("a: \"\\d+\"", "f:1: ", "single quotes");
    assert_refused("a: *b", "f:1: ", "no anchor");
    assert_refused("a: &a [*a]", "f:1: ", "no anchor");
    assert_refused("a: !secret x", "f:1: ", "Tags are not read");
    assert_refused("a: {{today}}", "f:1: ", "A key must be text");
    assert_refused("a: \"\\0\"", "f:1: ", "U+0000");
    assert_refused("a: 1\nb: \x01", "f:2: ", "not valid YAML");
}

static void test_bounds_depth_and_aliases(void)
{
    g_autofree char *deep = g_strnfill(100000, '[');
    assert_refused(deep, "f:1: ", "MILLRACE_MAX_NESTING");

    g_autoptr(GString) doubling = g_string_new("a0: &a0 x\n");
    for (int i = 1; i < 40; i++) {
        g_string_append_printf(doubling, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    }
    assert_refused(doubling->str, "f:", "MILLRACE_MAX_BODY");
}

static void test_finds_lines(void)
{
    g_autoptr(json_t) nodes = yaml_read(
        "kind: flow\nnodes:\n- id: a\n- id: b\n  keys:\n    left: x\nf:\n  x.y: 1", "f", NULL);
    const json_t *document = json_array_get(nodes, 0);
    g_assert_cmpint(yaml_line_of(document, NULL), ==, 1);
    g_assert_cmpint(yaml_line_of(document, "nodes[1].missing"), ==, 4);
    g_assert_cmpint(yaml_line_of(document, "nodes[1].keys[0].left"), ==, 6);
    g_assert_cmpint(yaml_line_of(document, "f.x.y"), ==, 8);
}

static json_t *random_text(GRand *random)
{
    static const char *const pieces[] = {
        "a",
        "null",
        "~",
        "yes",
        "1",
        "0.10",
        " ",
        "  ",
        "\n",
        "\n\n",
        "\r",
        "\t",
        ": ",
        " #",
        "- ",
        "'",
        "\"",
        "\\",
        "{",
        "]",
        ",",
        "&",
        "*",
        "!",
        "|",
        ">",
        "%",
        "@",
        "`",
        "?",
        "<<",
        "---",
        "é",
        "😀",
        "\x1b",
        "\x7f",
        "\xc2\x85",
        "\xc2\xa0",
        "\xe2\x80\xa8",
        "\xef\xbb\xbf",
        "...",
    };
    g_autoptr(GString) text = g_string_new(NULL);
    for (int count = g_rand_int_range(random, 0, 5); count > 0; count--) {
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    }
    return json_string(text->str);
}

static json_t *random_value(GRand *random, int depth)
{
    int kind = depth == 0 ? 0 : g_rand_int_range(random, depth < 4 ? 0 : 2, 7);
    if (kind >= 2) {
        return kind == 2 ? json_null() : random_text(random);
    }
    json_t *collection = kind == 0 ? json_object() : json_array();
    for (int count = g_rand_int_range(random, 0, 5); count > 0; count--) {
        g_autoptr(json_t) key = random_text(random);
        g_autoptr(json_t) element = random_value(random, depth + 1);
        if (kind == 0) {
            json_object_set(collection, json_string_value(key), element);
        } else {
            json_array_append(collection, element);
        }
    }
    return collection;
}

static void assert_reads_as(const char *text, const json_t *value)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) nodes = yaml_read(text, "f", &error);
    if (!json_equal(json_member(json_array_get(nodes, 0), "value"), value)) {
        g_error("%s does not come back from:\n%s\n%s", json_to_text(value), text,
                error != NULL ? error->message : "");
    }
}

static void test_reads_what_was_written(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int i = 0; i < ROUND_TRIPS; i++) {
        g_autoptr(json_t) value = random_value(random, 0);
        g_autofree char *yaml = yaml_write(value);
        assert_reads_as(yaml, value);
        g_autofree char *json = json_dumps(value, i % 2 ? JSON_ENSURE_ASCII : JSON_INDENT(1));
        assert_reads_as(json, value);
    }
}

static void test_damaged_text_is_read_or_located(void)
{
    static const char marks[] = " \n\t:-[]{},&*!|>'\"#%<a";
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int refused = 0;
    for (int i = 0; i < MUTATIONS; i++) {
        char text[] = "a: &a {x: [1, 'y']}\nb:\n  - <<: *a\n    s: |\n      t\n---\nc: \"d\"\n";
        for (int count = g_rand_int_range(random, 1, 4); count > 0; count--) {
            int place = g_rand_int_range(random, 0, sizeof text - 1);
            text[place] = marks[g_rand_int_range(random, 0, sizeof marks - 1)];
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) nodes = yaml_read(text, "f", &error);
        g_assert_true((nodes == NULL) == (error != NULL));
        g_assert_true(nodes != NULL || g_regex_match_simple("^f:\\d+: ", error->message, 0, 0));
        refused += nodes == NULL;
    }
    g_assert_cmpint(refused, >, MUTATIONS / 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_assert_true(settings_load(NULL));
    g_test_add_func("/yaml/reads", test_reads);
    g_test_add_func("/yaml/refuses", test_refuses);
    g_test_add_func("/yaml/bounds depth and aliases", test_bounds_depth_and_aliases);
    g_test_add_func("/yaml/finds lines", test_finds_lines);
    g_test_add_func("/yaml/reads what was written", test_reads_what_was_written);
    g_test_add_func("/yaml/damaged text is read or located", test_damaged_text_is_read_or_located);
    return g_test_run();
}
