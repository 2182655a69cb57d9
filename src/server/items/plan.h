/* A plan: what a job will do, with datasources and connections named by id. It holds no secret
 * and no file's path, so it can be stored. bind.h turns it into a worker's request.
 *
 *   nodes      As the worker knows them. A source node has a `datasource`, and perhaps one of its
 *              `snapshot`s, or else a `source`. There, `held` is a datasource whose current
 *              snapshot the worker should see, and `spool` names a spooled file.
 *   sinks      As the worker knows them. targets.h describes a `datasource` sink.
 *   script     Code that comes between the nodes and the sinks, with its environment's name.
 *   engine     {"connection"}, if another engine than DuckDB computes the nodes.
 *   item_version  If that is not the item's latest.
 *   params, zone, as_of, dry_run
 *   steps      Only in a group's plan, which has no nodes: see runs/groups.h.
 *   exclusive  No other such run of the item may overlap it.
 *   warnings   What the run's record says from its launch on.
 *   audit      {"action", "detail"}, recorded when a run is launched. */
#pragma once

#include "server/access/actor.h"

/* An empty plan, with the `params` and `zone` of a document, which may be NULL. */
json_t *plan_new(const json_t *document);

/* Each of these adds a step that reads the one before, and returns it. Borrowed. */
json_t *plan_add_datasource(json_t *plan, int64_t id);
json_t *plan_add_sink(json_t *plan, const char *type);

/* Takes `source`. */
void plan_add_source(json_t *plan, json_t *source);

/* A query on the catalog, whose tables `bindings` names. */
void plan_add_query(json_t *plan, const char *sql, const json_t *bindings);

/* A query that a database computes. */
void plan_add_remote_query(json_t *plan, const char *sql, const json_t *connection);

/* The Viewer's settings, if there are any among the members of `view`. */
void plan_add_view(json_t *plan, const json_t *view);

/* Takes `detail`, which may be NULL. */
void plan_set_audit(json_t *plan, const char *action, json_t *detail);

/* Takes `message`, a string. */
void plan_add_warning(json_t *plan, json_t *message);

/* Takes `params`, `as_of` and `dry_run` from the options of a run. Every param needs a value that
 * suits it. */
bool plan_set_options(json_t *plan, const json_t *options, GError **error);

/* `as_of` may be NULL. A date, or a time with no offset, is in the plan's zone. */
bool plan_set_as_of(json_t *plan, const char *as_of, GError **error);

/* The engine, nodes, sources and sinks that have a `connection`: those that read, or those that
 * deliver. */
json_t *plan_connection_users(const json_t *plan, bool delivering);

/* {"datasources", "connections"}: the ids of what it reads. */
json_t *plan_needs(const json_t *plan);

/* Fails with ERROR_FORBIDDEN unless the actor has VIEW on those datasources, and CONNECT on those
 * connections. */
bool needs_require(Transaction *transaction, const Actor *actor, const json_t *needs,
                   GError **error);

/* The same for CONNECT on the connections that it delivers to. */
bool plan_require_deliveries(Transaction *transaction, const Actor *actor, const json_t *plan,
                             GError **error);
