/* The rules for writing a datasource: which one a sink means, and whether it may be written.
 *
 * A plan's `datasource` sink has the fields of that destination, and:
 *   datasource  An id, or the path of one that did not exist at launch.
 *   anchor      {"id", "path"} of the nearest folder of that path at launch, which it moves with.
 *   writer      The id of the flow or script. It sets the description and the sort keys.
 *   is_own      The datasource is filling itself, by a refresh or a push.
 *   upload      {"source", "description"} to give it, for an upload.
 *   origin      Stored with the snapshot: what an import read. */
#pragma once

#include "server/items/kind.h"

typedef struct {
    char *path;
    Item *datasource; /* NULL if the write would make a new one */
    Item *obstacle;   /* what has taken the path instead, or NULL */
} Target;

void target_clear(Target *target);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)

/* The sink's id, or its path as it is now. */
json_t *target_reference(Transaction *transaction, const json_t *sink, GError **error);

/* Where the sink would write now. Fails if its datasource was deleted. */
bool target_find(Transaction *transaction, const json_t *sink, Target *target, GError **error);

/* At launch: refuses a taken name, and pins the sink to the datasource that it will write. */
bool target_claim(Transaction *transaction, json_t *sink, GError **error);

/* The actor needs EDIT where a writer or an upload publishes. */
bool target_require_right(Transaction *transaction, const Actor *actor, const json_t *sink,
                          GError **error);

/* Whether it builds on the rows that are there, and so must take turns with other writers. */
bool sink_accumulates(const json_t *sink);

/* Makes a datasource; with no `document` a written one, which the writers of that path follow. */
Item *target_create(Transaction *transaction, const Actor *actor, const char *path,
                    const json_t *document, GError **error);

/* One of a datasource's kept snapshots, as the API shows it. */
json_t *snapshot_require(Transaction *transaction, const Item *datasource, int64_t id,
                         GError **error);
