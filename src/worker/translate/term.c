#include "worker/translate/term.h"

#include "common/settings.h"
#include "worker/databases/literal.h"
#include "worker/engine/types.h"
#include "worker/translate/spelling.h"

void *hold(Translator *translator, void *block)
{
    g_ptr_array_add(translator->owned, block);
    return block;
}

const char *hold_printf(Translator *translator, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return hold(translator, text);
}

GPtrArray *list_new(Translator *translator)
{
    GPtrArray *list = g_ptr_array_new();
    g_ptr_array_add(translator->owned_lists, list);
    return list;
}

const Term *term_new(Translator *translator, Term term)
{
    return hold(translator, g_memdup2(&term, sizeof term));
}

const Term *term_computed(Translator *translator, const char *type, const char *sql)
{
    /* A spelling may repeat its arguments, so that nested ones multiply. */
    if ((int64_t)strlen(sql) > settings()->max_sql) {
        return term_refuse(translator, type,
                           "an expression this long in its SQL (MILLRACE_MAX_SQL). Compute its "
                           "parts as columns of their own");
    }
    return term_new(translator, (Term){.type = type, .sql = sql});
}

const Term *term_of_text(Translator *translator, const char *text)
{
    const char *constant = hold(translator, sql_format("CAST({text} AS VARCHAR)", text));
    return term_new(translator, (Term){.type = "VARCHAR", .constant = constant});
}

const Term *term_of_number(Translator *translator, int64_t number)
{
    const char *constant = hold(translator, sql_format("CAST({int} AS BIGINT)", number));
    return term_new(translator, (Term){.type = "BIGINT", .constant = constant});
}

bool translator_refuse(const Translator *translator, const char *what, GError **error)
{
    return fail(
        error, ERROR_INVALID, "%s cannot give DuckDB's answer for %s%s, or run the flow on DuckDB.",
        translator->dialect->name, what, strstr(what, ". ") != NULL ? "" : ". Do it another way");
}

const Term *term_refuse(Translator *translator, const char *type, const char *what, ...)
{
    va_list arguments;
    va_start(arguments, what);
    g_autofree char *words = g_strdup_vprintf(what, arguments);
    va_end(arguments);
    if (translator->problem == NULL) {
        translator_refuse(translator, words, &translator->problem);
    }
    return term_new(translator, (Term){.type = type, .sql = "NULL"});
}

/* DuckDB's text for the SQL of a constant. */
static const char *evaluate(Translator *translator, const char *value)
{
    const char *query = hold(translator, sql_format("SELECT {sql}", value));
    if (json_object_get(translator->answers, query) == NULL && translator->problem == NULL) {
        g_autofree char *text = NULL;
        if (engine_value(translator->job->engine, query, &text, &translator->problem)) {
            json_set_text(translator->answers, query, text);
        }
    }
    return json_text(translator->answers, query);
}

const char *term_text(Translator *translator, const Term *term)
{
    return term->constant != NULL ? evaluate(translator, term->constant) : NULL;
}

static bool is_bare_number(const Translator *translator, char kind, const char *text)
{
    if (kind == 'n') {
        return translator->dialect->computing->has_decimal_literals && strchr(text, '.') != NULL;
    }
    return (kind == 'i' || kind == 'h') && strlen(text) < strlen("2147483648");
}

static const char *spell_constant(Translator *translator, const Term *term)
{
    const Dialect *dialect = translator->dialect;
    char kind = kind_of(term->type);
    if (!type_is_held(translator, term->type) || kind == 'y') {
        return term_refuse(translator, term->type, "a constant of the type %s", term->type)->sql;
    }
    const char *as_text = hold(translator, literal_text_sql(dialect, term->constant, term->type));
    const char *text = evaluate(translator, as_text);
    if (text != NULL && (kind == 'b' || is_bare_number(translator, kind, text))) {
        return text[0] == '-' ? hold_printf(translator, "(%s)", text) : text;
    }
    if (text != NULL && strchr("dsz", kind) != NULL &&
        !g_regex_match_simple(dialect->computing->years, text, G_REGEX_ANCHORED, 0)) {
        return term_refuse(translator, term->type, "the date %s, which is out of its range", text)
            ->sql;
    }
    const Term *quoted =
        term_computed(translator, "VARCHAR", hold(translator, sql_string(dialect, text)));
    return kind == 't' && text != NULL ? quoted->sql
                                       : spell(translator, "constant", term->type, quoted)->sql;
}

const char *term_sql(Translator *translator, const Term *term)
{
    if (term->constant != NULL) {
        return spell_constant(translator, term);
    }
    if (term->place != NULL) {
        return term_refuse(translator, term->type,
                           "row_number() OVER (), since it keeps no order of rows. Give the window "
                           "an ORDER BY")
            ->sql;
    }
    return term->lack != NULL ? term_refuse(translator, term->type, "%s", term->lack)->sql
                              : term->sql;
}

static const struct {
    const char *type;
    char kind;
} kinds[] = {
    {"BOOLEAN", 'b'}, {"UBIGINT", 'h'},   {"HUGEINT", 'h'}, {"UHUGEINT", 'h'},
    {"FLOAT", 'r'},   {"DOUBLE", 'f'},    {"VARCHAR", 't'}, {"DATE", 'd'},
    {"TIME", 'c'},    {"TIMESTAMP", 's'}, {"UUID", 'u'},    {"TIMESTAMP WITH TIME ZONE", 'z'},
    {"BLOB", 'y'},    {"INTERVAL", 'v'},
};

char kind_of(const char *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_equal(kinds[i].type, type)) {
            return kinds[i].kind;
        }
    }
    TypeFamily family = type_family(type);
    if (family == TYPE_INTEGER) {
        return 'i';
    }
    return family == TYPE_DECIMAL ? (char)'n' : (char)'?';
}

bool type_is_held(const Translator *translator, const char *type)
{
    return strchr(translator->dialect->computing->kinds, kind_of(type)) != NULL;
}

const char *type_in_engine(Translator *translator, const char *type)
{
    g_autoptr(DataType) parsed = type_parse(kind_of(type) == 'h' ? "DECIMAL(38,0)" : type);
    const char *precision = hold_printf(translator, "%d", parsed->whole_digits + parsed->scale);
    const char *scale = hold_printf(translator, "%d", parsed->scale);
    const char *pattern = dialect_type(translator->dialect, parsed->text)->column;
    return hold(translator, sql_fill(pattern, SQL_PARTS("precision", precision, "scale", scale,
                                                        "zone", "'UTC'")));
}

const char *type_in_plan(Translator *translator, const json_t *type)
{
    const json_t *details = json_member(type, "type_info");
    if (json_text_is(type, "id", "DECIMAL")) {
        return hold_printf(translator, "DECIMAL(%.0f,%.0f)",
                           json_number_value(json_member(details, "width")),
                           json_number_value(json_member(details, "scale")));
    }
    if (json_text_is(type, "id", "LIST")) {
        return hold_printf(translator, "%s[]",
                           type_in_plan(translator, json_member(details, "child_type")));
    }
    if (json_text(details, "collation") != NULL) {
        return hold_printf(translator, "VARCHAR COLLATE %s", json_text(details, "collation"));
    }
    return json_text_is(type, "id", "NULL")
               ? "INTEGER"
               : json_text_or(details, "alias", json_text_or(type, "id", "UNKNOWN"));
}

/* DuckDB's own skip_empty would also drop the empty set that tells a ROLLUP from a GROUP BY. */
static json_t *without_empty_members(json_t *tree)
{
    JSON_EACH (element, tree) {
        without_empty_members(element);
    }
    const char *key = NULL;
    json_t *member = NULL;
    void *next = NULL;
    json_object_foreach_safe(tree, next, key, member)
    {
        without_empty_members(member);
        bool is_empty =
            json_array_size(member) + json_object_size(member) + json_string_length(member) == 0;
        if (is_empty &&
            (json_is_array(member) || json_is_object(member) || json_is_string(member))) {
            json_object_del(tree, key);
        }
    }
    return tree;
}

bool plan_has_only(const json_t *part, const char *members)
{
    g_auto(GStrv) known = g_strsplit(members, " ", 0);
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach ((json_t *)part, key, member) {
        TRY(!(json_is_array(member) || json_is_object(member)) || g_str_equal(key, "children") ||
            g_str_has_suffix(key, "type") || g_str_has_suffix(key, "arguments") ||
            g_strv_contains((const char *const *)known, key));
    }
    return true;
}

const json_t *plan_of(Translator *translator, const char *query)
{
    g_autofree char *call =
        sql_format("json_serialize_plan({text}, optimize := false, skip_null := true)", query);
    if (json_member(translator->answers, call) == NULL && translator->problem == NULL) {
        json_put(translator->answers, call,
                 without_empty_members(
                     engine_tree(translator->job->engine, call, &translator->problem)));
    }
    const json_t *answer = json_member(translator->answers, call);
    const json_t *plan = json_array_get(json_member(answer, "plans"), 0);
    if (plan == NULL) {
        term_refuse(translator, "", "this (%s)", json_text_or(answer, "error_message", ""));
    }
    return plan;
}
