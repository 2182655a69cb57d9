/* Runs a target on each file of a folder, with no libFuzzer. Those whose names do not start with
 * "bad-" must be read well, or the target has lost its way to the code that it is for. */
#include "target.h"

static void replay(const void *path)
{
    g_autofree char *bytes = NULL;
    size_t length = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    bool is_good = fuzz_one(bytes, length);
    g_assert_true(is_good || strstr(path, "/bad-") != NULL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    LLVMFuzzerInitialize(&argc, &argv);
    g_autoptr(GDir) seeds = argc == 2 ? g_dir_open(argv[1], 0, NULL) : NULL;
    g_assert_nonnull(seeds);
    for (const char *name = NULL; (name = g_dir_read_name(seeds)) != NULL;) {
        g_autofree char *test = g_strconcat("/", name, NULL);
        g_test_add_data_func_full(test, g_build_filename(argv[1], name, NULL), replay, g_free);
    }
    return g_test_run();
}
