/* A decimal that a database sends as text has one value, however it is spelled. */
#include "worker/databases/numbers.h"

enum {
    SEED = 20261231,
    ROUNDS = 50000,
};

static bool decode(Column *column, const char *text, __int128 *digits)
{
    duckdb_hugeint stored = {0};
    column->values = &stored;
    bool fits = decode_decimal_text(column, 0, (Cell){text, strlen(text)});
    *digits = fits ? column_load_decimal(column, &stored, 0) : 0;
    column->values = NULL;
    return fits;
}

static void add_digits(GString *text, GRand *chance, int count)
{
    for (; count > 0; count--) {
        g_string_append_c(text, (char)g_rand_int_range(chance, '0', '9' + 1));
    }
}

static void test_known_values(void)
{
    Column column = {.precision = 5, .scale = 2};
    __int128 digits = 0;
    g_assert_true(decode(&column, "-123.45", &digits) && digits == -12345);
    g_assert_true(decode(&column, "0001.50", &digits) && digits == 150);
    g_assert_true(decode(&column, "-.05", &digits) && digits == -5);
    g_assert_false(decode(&column, "1234.56", &digits));
    g_assert_false(decode(&column, "1.2.34", &digits));
    g_assert_false(decode(&column, "1-.34", &digits));
}

static void test_an_exponent_of_zero_changes_nothing(void)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(SEED);
    int fitting = 0;
    for (int i = 0; i < ROUNDS; i++) {
        Column column = {.precision = g_rand_int_range(chance, 1, 25)};
        column.scale = g_rand_int_range(chance, 0, column.precision + 1);
        g_autoptr(GString) text = g_string_new(g_rand_boolean(chance) ? "-" : "");
        add_digits(text, chance, g_rand_int_range(chance, 0, column.precision - column.scale + 2));
        g_string_append_c(text, '.');
        add_digits(text, chance, column.scale + (i % 8 == 0));

        __int128 plain = 0;
        __int128 with_exponent = 0;
        bool fits = decode(&column, text->str, &plain);
        g_assert_cmpint(decode(&column, g_string_append(text, "e0")->str, &with_exponent), ==,
                        fits);
        g_assert_true(plain == with_exponent);
        fitting += fits;
    }
    g_assert_cmpint(fitting, >, ROUNDS / 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/decimals/known values", test_known_values);
    g_test_add_func("/decimals/an exponent of zero", test_an_exponent_of_zero_changes_nothing);
    return g_test_run();
}
