#include "worker/translate/select.h"

#include "worker/translate/expressions.h"

enum {
    SHORT_LIST = 80,
};

Select *select_new(Translator *translator)
{
    Select *select = hold(translator, g_new0(Select, 1));
    select->terms = list_new(translator);
    select->where = list_new(translator);
    select->order = list_new(translator);
    return select;
}

const char *alias_new(Translator *translator)
{
    return hold_printf(translator, "t%d", ++translator->aliases);
}

const char *sql_indented(Translator *translator, const char *sql)
{
    const Dialect *dialect = translator->dialect;
    GString *text = g_string_new("  ");
    for (char quote = '\0'; *sql != '\0'; sql++) {
        g_string_append_c(text, *sql);
        if (*sql == quote) {
            quote = '\0';
        } else if (quote == '\0' && (*sql == '\'' || *sql == dialect->quote)) {
            quote = *sql;
        } else if (quote == '\0' && *sql == '\n') {
            g_string_append(text, "  ");
        }
    }
    return hold(translator, g_string_free(text, FALSE));
}

typedef const Term *(*TermMap)(Translator *translator, const Term *term, void *state);

static GPtrArray *map_keys(Translator *translator, const GPtrArray *keys, TermMap map, void *state)
{
    GPtrArray *mapped = list_new(translator);
    for (guint i = 0; i < keys->len; i++) {
        SortKey *key = hold(translator, g_memdup2(keys->pdata[i], sizeof *key));
        key->term = map(translator, key->term, state);
        g_ptr_array_add(mapped, key);
    }
    return mapped;
}

/* The terms and their order, with each term that has SQL replaced. */
static Table map_table(Translator *translator, Table table, TermMap map, void *state)
{
    GPtrArray *columns = list_new(translator);
    for (guint i = 0; i < table.columns->len; i++) {
        const Term *term = table.columns->pdata[i];
        if (term->place != NULL) {
            GPtrArray *place = map_keys(translator, term->place, map, state);
            term = term_new(translator, (Term){.type = term->type, .place = place});
        } else if (term->lack == NULL) {
            term = map(translator, term, state);
        }
        g_ptr_array_add(columns, (Term *)term);
    }
    return (Table){columns, map_keys(translator, table.order, map, state)};
}

static const Term *qualify(Translator *translator, const Term *term, void *alias)
{
    Term qualified = *term;
    qualified.sql = hold_printf(translator, "%s.%s", (const char *)alias, term->sql);
    return term_new(translator, qualified);
}

Select *select_from(Translator *translator, const char *source, const Table *table)
{
    Select *select = select_new(translator);
    const char *alias = alias_new(translator);
    Table qualified = map_table(translator, *table, qualify, (char *)alias);
    select->from = hold_printf(translator, "%s AS %s", source, alias);
    select->is_one_table = true;
    select->terms = qualified.columns;
    select->order = qualified.order;
    return select;
}

typedef struct {
    GPtrArray *list;     /* of "value AS name" */
    GHashTable *columns; /* by the value's SQL */
    GHashTable *names;   /* in lower case */
    guint own_count;     /* the first ones are the select's terms, which each need a column */
} Export;

/* Engines differ in how long a name may be, and in which two are the same. */
static const char *choose_name(Translator *translator, Export *export, const char *wish)
{
    const char *name = wish;
    if (name == NULL || !g_regex_match_simple("^[A-Za-z]\\w{0,49}\\z", name, G_REGEX_RAW, 0)) {
        name = hold_printf(translator, "c%u", export->list->len + 1);
    }
    while (!g_hash_table_add(export->names, g_ascii_strdown(name, -1))) {
        name = hold_printf(translator, "%.40s_%u", name,
                           g_hash_table_size(export->names) + export->list->len);
    }
    return name;
}

static const Term *export_term(Translator *translator, const Term *term, void *state)
{
    Export *export = state;
    const char *sql = term_sql(translator, term);
    const Term *column = g_hash_table_lookup(export->columns, sql);
    if (column != NULL && export->list->len >= export->own_count) {
        return column;
    }
    const char *name = choose_name(translator, export, term->name);
    const char *quoted = hold(translator, sql_name(translator->dialect, name));
    const char *value = term->is_column ? sql : spell(translator, "column", term->type, term)->sql;
    g_ptr_array_add(export->list, (char *)hold_printf(translator, "%s AS %s", value, quoted));
    column = term_new(translator,
                      (Term){.type = term->type, .name = name, .sql = quoted, .is_column = true});
    g_hash_table_insert(export->columns, (char *)sql, (Term *)column);
    return column;
}

const char *select_export(Translator *translator, const Select *select, Table *table)
{
    g_autoptr(GHashTable) columns = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Export export = {list_new(translator), columns, names};
    for (guint i = 0; i < select->terms->len; i++) {
        const Term *term = select->terms->pdata[i];
        export.own_count += term->place == NULL && term->lack == NULL;
    }
    *table = map_table(translator, (Table){select->terms, select->order}, export_term, &export);
    g_ptr_array_add(export.list, export.list->len == 0 ? "1 AS one" : NULL);
    g_ptr_array_add(export.list, NULL);
    const char *list = hold(translator, g_strjoinv(", ", (char **)export.list->pdata));
    if (strlen(list) > SHORT_LIST) {
        list = hold(translator, g_strjoinv(",\n       ", (char **)export.list->pdata));
    }
    return select_print(translator, select, list);
}

const char *select_print(Translator *translator, const Select *select, const char *list)
{
    GString *sql = g_string_new(NULL);
    g_string_append_printf(sql, "SELECT %s", list);
    if (select->from != NULL) {
        g_string_append_printf(sql, "\nFROM %s", select->from);
    }
    if (select->where->len > 0) {
        g_string_append_printf(sql, "\nWHERE %s",
                               terms_join(translator, select->where, "\n  AND "));
    }
    if (select->groups != NULL && select->groups->len > 0) {
        g_string_append_printf(sql, "\nGROUP BY %s", terms_join(translator, select->groups, ", "));
    }
    if (select->limit != NULL && select->order->len > 0) {
        g_string_append_printf(sql, "\nORDER BY %s", sort_keys_sql(translator, select->order));
    }
    if (select->limit != NULL) {
        g_string_append_printf(sql, "\n%s", select->limit);
    }
    return hold(translator, g_string_free(sql, FALSE));
}

Select *select_nest(Translator *translator, const Select *select)
{
    Table table;
    const char *sql = sql_indented(translator, select_export(translator, select, &table));
    return select_from(translator, hold_printf(translator, "(\n%s\n)", sql), &table);
}

Select *select_flat(Translator *translator, Select *select)
{
    bool is_flat = select->from != NULL && select->groups == NULL && select->limit == NULL &&
                   !select->has_windows && !select->is_projected;
    return is_flat ? select : select_nest(translator, select);
}

Select *select_bare(Translator *translator, Select *select)
{
    Select *flat = select_flat(translator, select);
    return flat->is_one_table && flat->where->len == 0 ? flat : select_nest(translator, flat);
}
