/* The engine's own tables: those that a flow reads, and the tables and views that it writes. */
#pragma once

#include "worker/databases/writer.h"
#include "worker/remote/remote.h"

/* A live table, by its name as a user wrote it. With `has_rows` it may read them, to find the type
 * of a number that declares none. */
Relation *remote_open_table(Remote *remote, const char *table, const char *label, bool has_rows,
                            GError **error);

/* For a Change whose rows are remote. */
extern const HeldRows remote_held_rows;

/* The statement that makes `relation` a view. */
char *remote_view_statement(Remote *remote, const Relation *relation, const char *view,
                            GError **error);

/* Replaces the view, so that its readers see the old one or the new, and keeps its grants. */
bool remote_replace_view(Remote *remote, const Relation *relation, const char *view,
                         GError **error);
