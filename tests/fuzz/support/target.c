#include "target.h"

#include "common/files.h"
#include "common/settings.h"

static char *scratch;

Input input_take_until(Input *input, char separator)
{
    const char *found = memchr(input->next, separator, (size_t)(input->end - input->next));
    Input taken = {input->next, found != NULL ? found : input->end};
    input->next = found != NULL ? found + 1 : input->end;
    return taken;
}

char *input_take_text(Input *input, char separator)
{
    Input taken = input_take_until(input, separator);
    return g_utf8_make_valid(taken.next, taken.end - taken.next);
}

int64_t input_take_number(Input *input, char separator)
{
    g_autofree char *text = input_take_text(input, separator);
    return g_ascii_strtoll(text, NULL, 10);
}

void expect_outcome(bool succeeded, const GError *error)
{
    g_assert_cmpstr(succeeded && error != NULL ? error->message : NULL, ==, NULL);
    g_assert_true(succeeded || (error != NULL && error->message[0] != '\0'));
}

static void remove_scratch(void)
{
    file_remove_tree(scratch);
}

const char *scratch_folder(void)
{
    if (scratch == NULL) {
        scratch = g_dir_make_tmp("millrace-fuzz-XXXXXX", NULL);
        g_assert_nonnull(scratch);
        (void)atexit(remove_scratch);
    }
    return scratch;
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_setenv("MILLRACE_LOG_LEVEL", "error", TRUE);
    g_setenv("MILLRACE_MAX_UNPACKED", "4MB", TRUE);
    g_assert_true(settings_load(NULL));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    fuzz_one((const char *)bytes, length);
    return 0;
}
