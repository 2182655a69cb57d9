#include "server/catalog/memo.h"

static bool is_kept(Memo *memo, Edition edition)
{
    g_autoptr(json_t) found = memo_find(memo, edition, "key");
    return found != NULL;
}

static void test_a_value_is_a_copy(void)
{
    Memo *memo = memo_new();
    Edition edition = memo_edition(memo);
    g_autoptr(json_t) value = json_pack("{si}", "n", 1);
    memo_keep(memo, edition, "key", value);
    json_set_int(value, "n", 2);
    g_autoptr(json_t) first = memo_find(memo, edition, "key");
    json_set_int(first, "n", 3);
    g_autoptr(json_t) second = memo_find(memo, edition, "key");
    g_assert_cmpint(json_int(second, "n"), ==, 1);
    g_assert_false(is_kept(memo, NO_EDITION));
    memo_free(memo);
}

static void test_nothing_outlives_a_commit(void)
{
    Memo *memo = memo_new();
    Edition before = memo_edition(memo);
    memo_keep(memo, before, "key", json_true());

    memo_begin_change(memo);
    Edition during = memo_edition(memo);
    g_assert_false(is_kept(memo, before));
    memo_end_change(memo);

    Edition after = memo_edition(memo);
    memo_keep(memo, before, "key", json_true());
    memo_keep(memo, during, "key", json_true());
    g_assert_false(is_kept(memo, after));
    memo_keep(memo, after, "key", json_true());
    g_assert_true(is_kept(memo, after));
    memo_free(memo);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/memo/a value is a copy", test_a_value_is_a_copy);
    g_test_add_func("/memo/nothing outlives a commit", test_nothing_outlives_a_commit);
    return g_test_run();
}
