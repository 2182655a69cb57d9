#include "worker/databases/table_name.h"

/* Each reads one part, and leaves `*at` behind it. NULL is a malformed one. */

static char *read_quoted_part(const char **at)
{
    char closing = (char)(**at == '[' ? ']' : **at);
    g_autoptr(GString) part = g_string_new(NULL);
    for (++*at; **at != closing || *++*at == closing; ++*at) {
        TRY(**at != '\0');
        g_string_append_c(part, **at);
    }
    *at += strspn(*at, " ");
    return g_strdup(part->str);
}

static char *read_part(const Dialect *dialect, const char **at)
{
    *at += strspn(*at, " ");
    if (**at != '\0' && strchr("\"`[", **at) != NULL) {
        return read_quoted_part(at);
    }
    size_t length = strcspn(*at, ".");
    g_autofree char *part = g_strstrip(g_strndup(*at, length));
    *at += length;
    return dialect->folds_upward ? g_utf8_strup(part, -1) : g_steal_pointer(&part);
}

static GPtrArray *split_parts(const Dialect *dialect, const char *text)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    do {
        char *part = read_part(dialect, &text);
        g_ptr_array_add(parts, part);
        TRY(part != NULL && part[0] != '\0' && (*text == '.' || *text == '\0'));
    } while (*text++ == '.');
    return g_steal_pointer(&parts);
}

char *table_name_default_schema(const Dialect *dialect, const json_t *connection)
{
    const char *schema = json_text_or(connection, "schema", "");
    TRY(schema[0] != '\0');
    const char *rest = schema;
    g_autofree char *part = read_part(dialect, &rest);
    return part != NULL && *rest == '\0' ? g_steal_pointer(&part) : g_strdup(schema);
}

bool name_check_length(const Dialect *dialect, const char *name, GError **error)
{
    return dialect->name_bytes == 0 || strlen(name) <= dialect->name_bytes ||
           fail(error, ERROR_INVALID,
                "The name \"%s\" is longer than the %zu bytes that %s keeps. Choose a shorter one.",
                name, dialect->name_bytes, dialect->name);
}

/* The first `count` parts, each followed by a dot. */
static char *qualify(const Dialect *dialect, const GPtrArray *parts, int count)
{
    g_autoptr(Sql) sql = sql_new(dialect);
    for (int i = 0; i < count; i++) {
        sql_add(sql, "{name}.", parts->pdata[i]);
    }
    return g_strdup(sql_text(sql));
}

TableName *table_name_parse(const Dialect *dialect, const json_t *connection, const char *text,
                            GError **error)
{
    g_autoptr(GPtrArray) parts = split_parts(dialect, text);
    if (parts == NULL || parts->len > (dialect->has_catalogs ? 3 : 2)) {
        return fail_field_null(error, ERROR_INVALID, "table",
                               "\"%s\" is no name of a table in %s. Write name%s schema.name, "
                               "with double quotes around a part that holds a dot.",
                               text, dialect->name,
                               dialect->has_catalogs ? ", database.schema.name or" : " or");
    }
    g_autofree char *schema = table_name_default_schema(dialect, connection);
    if (parts->len == 1 && schema != NULL) {
        g_ptr_array_insert(parts, 0, g_steal_pointer(&schema));
    }
    int last = (int)parts->len - 1;
    TRY(name_check_length(dialect, parts->pdata[last], error));
    g_autofree char *quoted = sql_name(dialect, parts->pdata[last]);
    TableName *table = g_new0(TableName, 1);
    table->name = g_strdup(parts->pdata[last]);
    table->schema = last > 0 ? g_strdup(parts->pdata[last - 1]) : NULL;
    table->qualifier = qualify(dialect, parts, last);
    table->catalog_qualifier = qualify(dialect, parts, last - 1);
    table->sql = g_strconcat(table->qualifier, quoted, NULL);
    return table;
}

void table_name_free(TableName *table)
{
    g_free(table->schema);
    g_free(table->name);
    g_free(table->sql);
    g_free(table->qualifier);
    g_free(table->catalog_qualifier);
    g_free(table);
}

static char *spell_part(const Dialect *dialect, const char *part)
{
    const char *plain = dialect->folds_upward ? "^[A-Z0-9_]+$" : "^\\w+$";
    bool is_plain = g_regex_match_simple(plain, part, G_REGEX_DOLLAR_ENDONLY, 0);
    return is_plain ? g_strdup(part) : sql_name(&duckdb_dialect, part);
}

char *table_name_spell(const Dialect *dialect, const char *schema, const char *name)
{
    g_autofree char *last = spell_part(dialect, name);
    if (schema == NULL || schema[0] == '\0') {
        return g_steal_pointer(&last);
    }
    g_autofree char *first = spell_part(dialect, schema);
    return g_strconcat(first, ".", last, NULL);
}

char *name_to_create(const Dialect *dialect, const char *name)
{
    bool folds = dialect->folds_upward && g_regex_match_simple("^[a-z0-9_]+$", name, 0, 0);
    return folds ? g_ascii_strup(name, -1) : g_strdup(name);
}
