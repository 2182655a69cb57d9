#include "worker/translate/functions.h"

#include "worker/translate/casts.h"
#include "worker/translate/expressions.h"
#include "worker/translate/patterns.h"

/* Another name of a function, and the one that the tables use. */
static const char *const synonyms[][2] = {
    {"substr", "substring"},
    {"len", "length"},
    {"char_length", "length"},
    {"character_length", "length"},
    {"ucase", "upper"},
    {"lcase", "lower"},
    {"prefix", "starts_with"},
    {"^@", "starts_with"},
    {"suffix", "ends_with"},
    {"instr", "strpos"},
    {"position", "strpos"},
    {"ceiling", "ceil"},
    {"pow", "power"},
    {"**", "power"},
    {"^", "power"},
    {"mod", "%"},
    {"datetrunc", "date_trunc"},
    {"datepart", "date_part"},
    {"datediff", "date_diff"},
    {"dayofmonth", "day"},
    {"weekofyear", "week"},
    {"weekday", "dayofweek"},
    {"list_extract", "array_extract"},
    {"str_split", "string_split"},
    {"split", "string_split"},
    {"@", "abs"},
};

static const char *function_name(const json_t *expression)
{
    const char *name = json_text_or(expression, "name", "");
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++) {
        if (g_str_equal(synonyms[i][0], name)) {
            return synonyms[i][1];
        }
    }
    return name;
}

bool is_call_of(const json_t *expression, const char *name)
{
    return json_text_is(expression, "expression_class", "BOUND_FUNCTION") &&
           g_str_equal(function_name(expression), name);
}

const Term *call_argument(const Call *call, guint index)
{
    return index < call->arguments->len ? call->arguments->pdata[index] : NULL;
}

const char *call_constant(Translator *translator, const Call *call, guint index)
{
    const Term *argument = call_argument(call, index);
    return argument != NULL ? term_text(translator, argument) : NULL;
}

/* DuckDB computes what is the same in every row, whatever the function. */
static const Term *try_constant(Translator *translator, const Call *call)
{
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    sql_add(sql, "CAST({name}(", call->name);
    for (guint i = 0; i < call->arguments->len; i++) {
        TRY(call_argument(call, i)->constant);
        sql_separate(sql, i, ", ");
        sql_add(sql, "{sql}", call_argument(call, i)->constant);
    }
    TRY(call->arguments->len > 0 || g_str_equal(call->name, "pi"));
    sql_add(sql, ") AS {sql})", call->type);
    const char *constant = hold(translator, g_strdup(sql_text(sql)));
    return term_new(translator, (Term){.type = call->type, .constant = constant});
}

/* The number in the mark tells which definition failed. */
const Term *failure_translate(Translator *translator, const json_t *expression, const char *type,
                              const GPtrArray *columns)
{
    bool was_in_message = translator->is_in_message;
    translator->is_in_message = true;
    const json_t *text = json_array_get(json_member(expression, "children"), 0);
    const char *start = hold_printf(translator, FAILURE_START "%u] ", translator->definitions->len);
    const Term *message = rewrite(translator, "a || b || c", term_of_text(translator, start),
                                  expression_translate(translator, text, columns),
                                  term_of_text(translator, FAILURE_END));
    translator->is_in_message = was_in_message;
    Term failure = *spell(translator, "error", type, message);
    failure.always_fails = true;
    return term_new(translator, failure);
}

/* No engine is given a list. An element of one that a text is split into, or of its matches, is a
 * function of its own. */
static const Term *translate_element(Translator *translator, const json_t *expression,
                                     const GPtrArray *columns)
{
    const json_t *children = json_member(expression, "children");
    const json_t *list = json_array_get(children, 0);
    bool is_split = is_call_of(list, "string_split");
    TRY(is_split || is_call_of(list, "regexp_extract_all"));
    const Call made = {
        .arguments = expressions_translate(translator, json_member(list, "children"), columns)};
    const Term *index = expression_translate(translator, json_array_get(children, 1), columns);
    int64_t number = g_ascii_strtoll(term_text(translator, index) ?: "0", NULL, 10);
    const char *second = call_constant(translator, &made, 1);
    if (is_split && number >= 1 && second != NULL && second[0] != '\0') {
        return spell(translator, "part_or_null", "VARCHAR", call_argument(&made, 0),
                     call_argument(&made, 1), index);
    }
    const char *group = made.arguments->len == 2 ? "0" : call_constant(translator, &made, 2);
    if (is_split || number != 1 || group == NULL || made.arguments->len > 3) {
        return term_refuse(translator, "VARCHAR", "this use of %s", function_name(list));
    }
    return spell(translator, "group_or_null", "VARCHAR", call_argument(&made, 0),
                 pattern_translate(translator, call_argument(&made, 1), PATTERN_PARTS),
                 term_of_number(translator, g_ascii_strtoll(group, NULL, 10) + 1));
}

static const Term *try_special(Translator *translator, const Special *table, const Call *call)
{
    for (; table->name != NULL; table++) {
        if (g_str_equal(table->name, call->name)) {
            return table->translate(translator, call);
        }
    }
    return NULL;
}

/* Some engines give NULL if any argument is. */
static const Term *try_extreme(Translator *translator, const Call *call)
{
    bool is_least = g_str_equal(call->name, "least");
    TRY(is_least || g_str_equal(call->name, "greatest"));
    const Term *extreme = call_argument(call, 0);
    for (guint i = 1; i < call->arguments->len; i++) {
        extreme = rewrite(translator,
                          is_least ? "CASE WHEN a IS NULL OR b < a THEN b ELSE a END"
                                   : "CASE WHEN a IS NULL OR b > a THEN b ELSE a END",
                          extreme, call_argument(call, i));
    }
    return extreme;
}

/* The engine's own division serves where there is no zero to guard against. */
static const Term *try_plain_division(Translator *translator, const Call *call)
{
    TRY(g_str_equal(call->name, "/") && kind_of(call->type) == 'f');
    TRY(g_ascii_strtod(call_constant(translator, call, 1) ?: "0", NULL) != 0);
    return call_spell(translator, &(Call){"/ by a constant", call->type, call->arguments});
}

/* A function of an instant is that of its time in the run's zone. */
static const Call *in_local_time(Translator *translator, const Call *call)
{
    Call *local = hold(translator, g_memdup2(call, sizeof *call));
    GPtrArray *arguments = list_new(translator);
    for (guint i = 0; i < call->arguments->len; i++) {
        const Term *argument = call_argument(call, i);
        bool is_instant = kind_of(argument->type) == 'z' && kind_of(call->type) != 'z' &&
                          kind_of(call->type) != 'v';
        g_ptr_array_add(
            arguments,
            (Term *)(is_instant ? cast_term(translator, argument, "TIMESTAMP", false) : argument));
    }
    local->arguments = arguments;
    return local;
}

const Term *function_translate(Translator *translator, const json_t *expression,
                               const GPtrArray *columns)
{
    if (is_call_of(expression, "error")) {
        return failure_translate(translator, expression, expression_type(translator, expression),
                                 columns);
    }
    const Term *term = is_call_of(expression, "array_extract")
                           ? translate_element(translator, expression, columns)
                           : NULL;
    if (term != NULL) {
        return term;
    }
    const Call given = {
        .name = function_name(expression),
        .type = expression_type(translator, expression),
        .arguments =
            expressions_translate(translator, json_member(expression, "children"), columns),
    };
    const Term *first = call_argument(&given, 0);
    if (first != NULL && first->place != NULL && g_str_equal(given.name, "-") &&
        call_constant(translator, &given, 1) != NULL) {
        return first; /* the rows are still in that order */
    }
    term = try_constant(translator, &given);
    term = term ?: try_extreme(translator, &given);
    term = term ?: try_plain_division(translator, &given);
    if (term != NULL) {
        return term;
    }
    const Call *call = in_local_time(translator, &given);
    term = try_special(translator, text_functions, call)
               ?: try_special(translator, time_functions, call);
    return term != NULL ? term : call_spell(translator, call);
}
