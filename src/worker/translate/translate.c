#include "worker/translate/translate.h"

#include "worker/translate/expressions.h"
#include "worker/translate/select.h"

Translator *translator_new(Job *job, const Dialect *dialect, const char *zone)
{
    Translator *translator = g_new0(Translator, 1);
    *translator = (Translator){
        .job = job,
        .dialect = dialect,
        .zone = zone,
        .owned = g_ptr_array_new_with_free_func(g_free),
        .owned_lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .answers = json_object(),
        .subplans = g_hash_table_new(NULL, NULL),
    };
    translator->definitions = list_new(translator);
    translator->rewriting = list_new(translator);
    return translator;
}

void translator_free(Translator *translator)
{
    g_ptr_array_unref(translator->owned);
    g_ptr_array_unref(translator->owned_lists);
    json_decref(translator->answers);
    g_hash_table_unref(translator->subplans);
    g_free(translator);
}

Definition *translator_find(const Translator *translator, const char *name)
{
    for (guint i = translator->definitions->len; i-- > 0;) {
        Definition *definition = translator->definitions->pdata[i];
        if (g_strcmp0(definition->stand_in, name) == 0 ||
            g_strcmp0(definition->relation, name) == 0) {
            return definition;
        }
    }
    return NULL;
}

static void begin(Translator *translator, bool keeps_order)
{
    translator->reads = list_new(translator);
    translator->aliases = 0;
    translator->keeps_order = keeps_order;
}

static bool end(Translator *translator, GError **error)
{
    if (translator->problem != NULL) {
        g_propagate_error(error, g_steal_pointer(&translator->problem));
        return false;
    }
    return true;
}

bool translator_add_stand_in(Translator *translator, Definition *definition, const char *relation,
                             GError **error)
{
    const json_t *scan = plan_of(translator, hold(translator, sql_format("FROM {name}", relation)));
    while (json_member(scan, "children") != NULL) {
        scan = json_array_get(json_member(scan, "children"), 0);
    }
    definition->stand_in = json_text(scan, "name");
    definition->relation = hold(translator, g_strdup(relation));
    return end(translator, error);
}

static Definition *define(Translator *translator, const char *label, const char *sql, Table table,
                          GError **error)
{
    TRY(end(translator, error));
    Definition *definition = hold(translator, g_new0(Definition, 1));
    g_ptr_array_add(translator->definitions, definition);
    g_autofree char *name = g_strdup_printf("step_%u%s%.30s", translator->definitions->len,
                                            label != NULL ? "_" : "", label != NULL ? label : "");
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    *definition = (Definition){
        .label = hold(translator, g_strdup(label)),
        .name = hold(translator, sql_name(translator->dialect, name)),
        .sql = sql,
        .table = table,
        .reads = translator->reads,
    };
    return definition;
}

Definition *translate_query(Translator *translator, const char *query, const json_t *columns,
                            const char *label, bool keeps_order, GError **error)
{
    begin(translator, keeps_order);
    Select *select = operator_translate(translator, plan_of(translator, query));
    if (!keeps_order && select->limit == NULL) {
        select->order = list_new(translator);
    }
    for (guint i = 0; i < select->terms->len && i < json_array_size(columns); i++) {
        Term named = *(const Term *)select->terms->pdata[i];
        named.name = hold(translator, g_strdup(json_text(json_array_get(columns, i), "name")));
        select->terms->pdata[i] = (Term *)term_new(translator, named);
        if (named.place != NULL) {
            term_sql(translator, &named);
        }
    }
    Table table;
    const char *sql = select_export(translator, select, &table);
    return define(translator, label, sql, table, error);
}

static const Term *source_term(Translator *translator, const json_t *column)
{
    Term term = {
        .name = hold(translator, g_strdup(json_text(column, "name"))),
        .type = hold(translator, g_strdup(json_text(column, "type"))),
        .sql = hold(translator, g_strdup(json_text(column, "value"))),
    };
    if (term.sql == NULL || !type_is_held(translator, term.type)) {
        const char *why = json_text_or(column, "lack", hold_printf(translator, "is %s", term.type));
        term.lack =
            hold_printf(translator, "the column \"%s\", which %s. Leave it out", term.name, why);
    }
    if (term.lack == NULL) {
        term.sql = spell(translator, "source", term.type, term_new(translator, term))->sql;
    }
    return term_new(translator, term);
}

Definition *translate_tables(Translator *translator, const GPtrArray *tables, const json_t *columns,
                             const char *label, GError **error)
{
    begin(translator, false);
    Select *select = select_new(translator);
    JSON_EACH (column, columns) {
        g_ptr_array_add(select->terms, (Term *)source_term(translator, column));
    }
    Table table = {0};
    const char *sql = NULL;
    for (guint i = 0; i < tables->len; i++) {
        select->from = hold_printf(translator, "%s AS t", (const char *)tables->pdata[i]);
        const char *one = select_export(translator, select, &table);
        sql = i == 0 ? one : hold_printf(translator, "%s\nUNION ALL\n%s", sql, one);
    }
    return define(translator, label, sql, table, error);
}

static void collect_reads(const Definition *definition, bool uses_stored, GHashTable *needed)
{
    if (!g_hash_table_add(needed, (Definition *)definition) ||
        (uses_stored && definition->stored != NULL)) {
        return;
    }
    for (guint i = 0; i < definition->reads->len; i++) {
        collect_reads(definition->reads->pdata[i], uses_stored, needed);
    }
}

static const char *with_clause(Translator *translator, const Definition *last, bool uses_stored)
{
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    collect_reads(last, uses_stored, needed);
    GString *sql = g_string_new(NULL);
    for (guint i = 0; i < translator->definitions->len; i++) {
        const Definition *each = translator->definitions->pdata[i];
        if (g_hash_table_contains(needed, each)) {
            const char *query = uses_stored && each->stored != NULL
                                    ? hold_printf(translator, "SELECT * FROM %s", each->stored)
                                    : each->sql;
            g_string_append_printf(sql, "%s %s AS (\n%s\n)", sql->len > 0 ? "," : "WITH",
                                   each->name, sql_indented(translator, query));
        }
    }
    return hold(translator, g_string_free(sql, FALSE));
}

static void add_column(Translator *translator, Sql *list, const Term *term, const char *spelling,
                       const char *name)
{
    sql_separate(list, list->text->len, ",\n       ");
    sql_add(list, "{sql} AS {name}", spell(translator, spelling, term->type, term)->sql, name);
}

/* Adds the sort keys that are no columns, and gives the order in terms of the result's own. */
static const char *add_sort_keys(Translator *translator, Sql *list, const Table *own,
                                 const Select *select)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < own->columns->len; i++) {
        const Term *column = own->columns->pdata[i];
        g_hash_table_add(listed, (char *)(column->lack == NULL ? column->name : ""));
    }
    for (guint i = 0; i < select->order->len; i++) {
        const SortKey *key = select->order->pdata[i];
        if (g_hash_table_add(listed, (char *)key->term->name)) {
            add_column(translator, list, key->term, "result", key->term->name);
        }
    }
    return own->order->len > 0
               ? hold_printf(translator, " ORDER BY %s", sort_keys_sql(translator, own->order))
               : "";
}

bool statement_make(Translator *translator, const Definition *definition, StatementUse use,
                    const json_t *names, Statement *statement, GError **error)
{
    begin(translator, false);
    const Select *select = select_from(translator, definition->name, &definition->table);
    g_autoptr(Sql) list = sql_new(translator->dialect);
    for (guint i = 0; i < select->terms->len; i++) {
        const Term *term = select->terms->pdata[i];
        const char *name = names != NULL ? json_string_value(json_array_get(names, i)) : term->name;
        if (term->lack == NULL || use != STATEMENT_STORE) {
            add_column(translator, list, term, use == STATEMENT_VIEW ? "view column" : "result",
                       name);
        }
    }
    statement->order = use == STATEMENT_FETCH || use == STATEMENT_STORE
                           ? add_sort_keys(translator, list, &definition->table, select)
                           : "";
    statement->is_placed = use == STATEMENT_PLACED && select->order->len > 0;
    if (statement->is_placed) {
        sql_add(list, ",\n       row_number() OVER (ORDER BY {sql}) AS {name}",
                sort_keys_sql(translator, select->order), PLACE_COLUMN);
    }
    statement->query = hold_printf(translator, "%s\n%s",
                                   with_clause(translator, definition, use != STATEMENT_VIEW),
                                   select_print(translator, select, sql_text(list)));
    if (use == STATEMENT_SORTED && select->order->len > 0) {
        statement->query = hold_printf(translator, "%s\nORDER BY %s", statement->query,
                                       sort_keys_sql(translator, select->order));
    }
    return end(translator, error);
}

const char *translator_explain(const Translator *translator, GError **error)
{
    const char *start =
        error != NULL && *error != NULL ? strstr((*error)->message, FAILURE_START) : NULL;
    TRY(start != NULL && error_code(*error) == ERROR_REMOTE);
    char *rest = NULL;
    guint64 number = g_ascii_strtoull(start + strlen(FAILURE_START), &rest, 10);
    const char *stop = strstr(rest, FAILURE_END);
    TRY(stop != NULL && g_str_has_prefix(rest, "] ") && stop >= rest + strlen("] ") &&
        number < translator->definitions->len);
    g_autofree char *message = g_strndup(rest + strlen("] "), (gsize)(stop - rest) - strlen("] "));
    g_clear_error(error);
    error_set(error, ERROR_QUERY, NULL, "%s", message);
    return ((const Definition *)translator->definitions->pdata[number])->label;
}
