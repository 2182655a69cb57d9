#include "worker/translate/spelling.h"

#include "worker/engine/types.h"
#include "worker/translate/expressions.h"

GPtrArray *terms_list(Translator *translator, const Term *const *terms)
{
    GPtrArray *list = list_new(translator);
    for (; *terms != NULL; terms++) {
        g_ptr_array_add(list, (Term *)*terms);
    }
    return list;
}

const char *terms_join(Translator *translator, const GPtrArray *terms, const char *separator)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < terms->len; i++) {
        g_string_append(text, i > 0 ? separator : "");
        g_string_append(text, term_sql(translator, terms->pdata[i]));
    }
    return hold(translator, g_string_free(text, FALSE));
}

/* Such as "ti>t". */
static const char *signature_of(Translator *translator, const Call *call)
{
    GString *letters = g_string_new(NULL);
    for (guint i = 0; i < call->arguments->len; i++) {
        const Term *argument = call->arguments->pdata[i];
        g_string_append_c(letters, kind_of(argument->type));
    }
    g_string_append_printf(letters, ">%c", kind_of(call->type));
    return hold(translator, g_string_free(letters, FALSE));
}

/* A pattern that does not mention the result takes any. */
static bool takes(const char *pattern, const char *signature)
{
    g_autofree char *whole = g_strdup_printf("^(%s)(>.)?$", pattern);
    return strchr(signature, '?') == NULL && g_regex_match_simple(whole, signature, 0, 0);
}

static const Spelling *find_in(const Spelling *table, const char *name, const char *signature)
{
    for (; table->name != NULL; table++) {
        if (g_str_equal(table->name, name) &&
            (signature == NULL || takes(table->takes, signature))) {
            return table;
        }
    }
    return NULL;
}

static const char *find_template(const Translator *translator, const char *name,
                                 const char *signature)
{
    const Computing *computing = translator->dialect->computing;
    const Spelling *found = find_in(computing->spellings, name, signature);
    if (found == NULL && computing->is_nan != NULL) {
        found = find_in(nan_spellings, name, signature);
    }
    found = found != NULL ? found : find_in(standard_spellings, name, signature);
    return found != NULL ? found->sql : NULL;
}

bool has_clause(const Translator *translator, const char *name)
{
    return find_template(translator, name, NULL) != NULL;
}

const char *spell_clause(Translator *translator, const char *name, const char *const *parts)
{
    const char *template = find_template(translator, name, NULL);
    return template != NULL ? hold(translator, sql_fill(template, parts))
                            : term_refuse(translator, "", "%s", name)->sql;
}

static const char *scale_of(Translator *translator, const char *type)
{
    g_autoptr(DataType) parsed = type_parse(type);
    return hold_printf(translator, "%d", parsed->scale);
}

static const Term *fill_template(Translator *translator, const char *template, const Call *call)
{
    const char *values[] = {"", "", ""};
    const char *scales[] = {"0", "0", "0"};
    for (guint i = 0; i < MIN(call->arguments->len, G_N_ELEMENTS(values)); i++) {
        const Term *argument = call->arguments->pdata[i];
        values[i] = term_sql(translator, argument);
        scales[i] = scale_of(translator, argument->type);
    }
    const char *window = call->window != NULL ? call->window : "";
    const char *over =
        call->window != NULL ? hold_printf(translator, " OVER (%s%s)", window, call->frame) : "";
    const char *is_nan = translator->dialect->computing->is_nan ?: "";
    g_autofree char *zone = sql_string(translator->dialect, translator->zone);
    char *sql = sql_fill(template, SQL_PARTS("1", values[0], "2", values[1], "3", values[2], "all",
                                             terms_join(translator, call->arguments, ", "), "type",
                                             type_in_engine(translator, call->type), "scale",
                                             scale_of(translator, call->type), "scale1", scales[0],
                                             "scale2", scales[1], "zone", zone, "distinct",
                                             call->is_distinct ? "DISTINCT " : "", "over", over,
                                             "window", window, "is_nan", is_nan));
    return term_computed(translator, call->type, hold(translator, sql));
}

const Term *rewrite_with(Translator *translator, const char *sql, const GPtrArray *arguments)
{
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    sql_add(query, "SELECT {sql} FROM (SELECT ", sql);
    for (guint i = 0; i < arguments->len; i++) {
        const Term *argument = arguments->pdata[i];
        const char name[] = {(char)('a' + i), '\0'};
        sql_separate(query, i, ", ");
        sql_add(query, "CAST(NULL AS {sql}) AS {name}", argument->type, name);
    }
    sql_add(query, ")");
    const json_t *plan = plan_of(translator, sql_text(query));
    if (plan == NULL) {
        return arguments->pdata[0];
    }
    const json_t *expression = json_array_get(json_member(plan, "expressions"), 0);
    return expression_translate(translator, expression, arguments);
}

static const Term *try_rewrite(Translator *translator, const Call *call, const char *signature)
{
    for (const Rewrite *each = standard_rewrites; each->name != NULL; each++) {
        if (!g_str_equal(each->name, call->name) || !takes(each->takes, signature) ||
            g_ptr_array_find(translator->rewriting, each, NULL)) {
            continue;
        }
        g_autofree char *sql = sql_fill(each->sql, SQL_PARTS("type", call->type));
        g_autofree char *typed = sql_format("CAST({sql} AS {sql})", sql, call->type);
        g_ptr_array_add(translator->rewriting, (Rewrite *)each);
        const Term *term = rewrite_with(translator, typed, call->arguments);
        g_ptr_array_remove(translator->rewriting, (Rewrite *)each);
        return term->always_fails
                   ? term_refuse(translator, call->type, "%s with these arguments", call->name)
                   : term;
    }
    return NULL;
}

const Term *call_try(Translator *translator, const Call *call)
{
    const char *signature = signature_of(translator, call);
    const Term *rewritten = try_rewrite(translator, call, signature);
    if (rewritten != NULL) {
        return rewritten;
    }
    const char *template = find_template(translator, call->name, signature);
    TRY(template != NULL && type_is_held(translator, call->type));
    TRY(!call->is_distinct || strstr(template, "{distinct}") != NULL);
    TRY(call->window == NULL || strstr(template, "{over}") || strstr(template, "{window}"));
    return fill_template(translator, template, call);
}

const Term *call_spell(Translator *translator, const Call *call)
{
    const Term *term = call_try(translator, call);
    if (term != NULL) {
        return term;
    }
    g_autoptr(GString) types = g_string_new(NULL);
    for (guint i = 0; i < call->arguments->len; i++) {
        const Term *argument = call->arguments->pdata[i];
        g_string_append_printf(types, "%s%s", i > 0 ? ", " : "", argument->type);
        if (argument->lack != NULL) {
            term_sql(translator, argument);
        }
    }
    return term_refuse(translator, call->type, "the function %s(%s%s)%s", call->name,
                       call->is_distinct ? "DISTINCT " : "", types->str,
                       call->window != NULL ? " over a window" : "");
}
