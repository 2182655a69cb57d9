/* A table's name as users write it: `orders`, `sales.orders` or `sales."orders 2024"`. */
#pragma once

#include "worker/sql/builder.h"

#include "common/error.h"

typedef struct {
    char *schema; /* NULL if neither the name nor the connection gives one */
    char *name;
    char *sql;               /* every part, quoted */
    char *qualifier;         /* all of that before the name */
    char *catalog_qualifier; /* and before the schema */
} TableName;

/* A name without a schema takes the connection's. */
TableName *table_name_parse(const Dialect *dialect, const json_t *connection, const char *text,
                            GError **error);
void table_name_free(TableName *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableName, table_name_free)

/* The connection's schema as the database spells it, or NULL. */
char *table_name_default_schema(const Dialect *dialect, const json_t *connection);

/* Where a name without quotes is read in upper case, a plain one is created so. */
char *name_to_create(const Dialect *dialect, const char *name);

/* Refuses the name of a table or a column that the database would cut. */
bool name_check_length(const Dialect *dialect, const char *name, GError **error);

/* The text that table_name_parse reads as this table. `schema` may be NULL. */
char *table_name_spell(const Dialect *dialect, const char *schema, const char *name);
