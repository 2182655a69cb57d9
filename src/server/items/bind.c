#include "server/items/bind.h"

#include "common/clock.h"
#include "server/catalog/bucket.h"
#include "server/catalog/environments.h"
#include "server/catalog/snapshots.h"
#include "server/catalog/spool.h"
#include "server/items/origins/origin.h"
#include "server/items/plan.h"
#include "server/items/targets.h"

static Item *load_referred(Binder binder, int64_t id, const char *noun, GError **error)
{
    Item *item = NULL;
    TRY(item_find(binder.transaction, id, &item, error));
    if (item != NULL) {
        return item;
    }
    g_autofree char *path = item_last_path(binder.transaction, id, error);
    TRY(path);
    if (!actor_may_at(binder.actor, path, RIGHT_VIEW)) {
        return fail_null(error, ERROR_INVALID, "A %s that it uses was deleted.", noun);
    }
    return fail_null(error, ERROR_INVALID,
                     "The %s \"%s\" was deleted. Choose another one, and save again.", noun, path);
}

json_t *connection_bind(Binder binder, int64_t id, GError **error)
{
    g_autoptr(Item) item = load_referred(binder, id, "connection", error);
    TRY(item);
    if (!actor_may(binder.actor, item->folder, RIGHT_CONNECT)) {
        return json_pack("{ss sb}", "type", json_text(item->document, "type"), "withheld", true);
    }
    g_autoptr(json_t) secrets = vault_read(binder.vault, binder.transaction, id, error);
    TRY(secrets);
    const char *field = NULL;
    json_t *secret = NULL;
    json_object_foreach (secrets, field, secret) {
        if (json_is_null(secret) && !binder.is_check) {
            return fail_null(error, ERROR_INVALID,
                             "The %s of the connection \"%s\" was stored with another key. Enter "
                             "it again.",
                             field, item->path);
        }
    }
    json_t *connection = json_deep_copy(item->document);
    json_object_update(connection, secrets);
    json_set_text(connection, "path", item->path);
    return connection;
}

static bool bind_connections(Binder binder, json_t *request, bool delivering, GError **error)
{
    g_autoptr(json_t) users = plan_connection_users(request, delivering);
    JSON_EACH (user, users) {
        json_t *connection = connection_bind(binder, json_int(user, "connection"), error);
        TRY(connection);
        json_object_set_new(user, "connection", connection);
    }
    return true;
}

/* The snapshot of this id, or with 0 the current one, as a source; JSON null if there is none. */
static json_t *bind_snapshot(Binder binder, json_t *request, const Item *datasource, int64_t id,
                             GError **error)
{
    if (id == 0) {
        Pointer pointer;
        TRY(pointer_read(binder.transaction, datasource->id, &pointer, error));
        id = pointer.snapshot_id;
    } else {
        g_autoptr(json_t) kept = snapshot_require(binder.transaction, datasource, id, error);
        TRY(kept);
    }
    if (id == 0) {
        return json_null();
    }
    json_t *source = snapshot_to_source(binder.transaction, id, error);
    JSON_EACH (file, json_member(source, "files")) {
        json_array_append(json_member(request, "files"), json_member(file, "path"));
    }
    return source;
}

/* A written datasource with no rows yet has its declared columns, if any. */
static json_t *source_without_rows(const Item *datasource)
{
    json_t *columns = json_member(json_member(datasource->document, "source"), "columns");
    return json_pack("{ss ss so s[] si sb}", "type", "snapshot", "path", datasource->path,
                     "columns", columns != NULL ? json_incref(columns) : json_array(), "files",
                     "rows", 0, "declared", true);
}

/* `reference` has a `datasource`, and perhaps a `snapshot`. JSON null in a check with no data. */
static json_t *bind_input(Binder binder, json_t *request, const json_t *reference, GError **error)
{
    int64_t id = json_int(reference, "datasource");
    g_autoptr(Item) datasource = load_referred(binder, id, "datasource", error);
    TRY(datasource);
    bool is_withheld = !actor_may(binder.actor, datasource->folder, RIGHT_VIEW);
    JSON_EACH (unsettled, binder.unsettled) {
        is_withheld = is_withheld || json_integer_value(unsettled) == id;
    }
    if (is_withheld) {
        return json_null();
    }
    json_t *source =
        bind_snapshot(binder, request, datasource, json_int(reference, "snapshot"), error);
    if (json_is_object(source)) {
        json_array_append_new(json_member(request, "inputs"),
                              json_pack("{sI sO sO}", "datasource", (json_int_t)id, "snapshot",
                                        json_member(source, "id"), "rows",
                                        json_member(source, "rows")));
    }
    if (!json_is_null(source)) {
        return source;
    }
    if (datasource_is_written(datasource)) {
        return source_without_rows(datasource);
    }
    return binder.is_check
               ? json_null()
               : fail_null(error, ERROR_INVALID, "The datasource \"%s\" has no data yet. %s",
                           datasource->path, origin_of(datasource->document)->filling);
}

static bool bind_source(Binder binder, json_t *request, json_t *source, GError **error)
{
    if (json_text(source, "spool") != NULL) {
        g_autofree char *path = spool_open(transaction_catalog(binder.transaction), source, error);
        TRY(path);
        json_set_text(source, "path", path);
        json_array_append_new(json_member(request, "files"), json_from_text(path));
    }
    if (json_int(source, "held") == 0) {
        return true;
    }
    g_autoptr(Item) holder = load_referred(binder, json_int(source, "held"), "datasource", error);
    TRY(holder);
    json_t *held = bind_snapshot(binder, request, holder, 0, error);
    TRY(held);
    json_object_set_new(source, "held", held);
    if (json_text_is(source, "type", "push") && json_member(source, "columns") == NULL) {
        json_share_member(source, held, "columns");
    }
    return true;
}

/* Saving connects to no database, so there a live table's columns are not known. */
static void bind_live_table(Binder binder, const json_t *request, json_t *node)
{
    json_t *connection = json_member(node, "connection");
    const char *table = json_text_or(node, "table", "");
    bool may_connect = !binder.is_check || json_flag(request, "use_data");
    if (may_connect && table[0] != '\0' && !json_flag(connection, "withheld")) {
        json_put(node, "source",
                 json_pack("{ss sO ss}", "type", "live_table", "connection", connection, "table",
                           table));
    }
}

static bool bind_node(Binder binder, json_t *request, json_t *node, GError **error)
{
    if (json_member(node, "connection") != NULL) {
        bind_live_table(binder, request, node);
        return true;
    }
    if (json_member(node, "datasource") == NULL) {
        return bind_source(binder, request, json_member(node, "source"), error);
    }
    json_t *source = bind_input(binder, request, node, error);
    if (source == NULL && !json_flag(node, "unnamed")) {
        error_attach(error, "node", json_share(json_member(node, "id")));
        return fail_within(error, "Node \"%s\": ", json_text(node, "id"));
    }
    return json_put(node, "source", source);
}

/* The data must keep the datasource's contract as well as the output's own. */
static bool bind_target(Binder binder, json_t *request, json_t *sink, GError **error)
{
    g_auto(Target) target = {0};
    TRY(target_find(binder.transaction, sink, &target, error));
    json_set_text(sink, "target", target.path);
    const Item *datasource = target.datasource;
    if (datasource == NULL || !actor_may(binder.actor, datasource->folder, RIGHT_VIEW)) {
        return true;
    }
    json_set_int(sink, "datasource", datasource->id);
    if (binder.is_check) {
        return true;
    }
    json_t *contract = json_array();
    json_array_extend(contract, json_member(datasource->document, "contract"));
    json_array_extend(contract, json_member(sink, "contract"));
    json_object_set_new(sink, "contract", contract);
    return json_put(sink, "current", bind_snapshot(binder, request, datasource, 0, error));
}

static bool bind_sink(Binder binder, json_t *request, json_t *sink, GError **error)
{
    if (json_member(sink, "before") != NULL) {
        json_t *before = bind_input(binder, request, json_member(sink, "before"), error);
        return json_put(sink, "before", before);
    }
    return json_member(sink, "datasource") == NULL || bind_target(binder, request, sink, error);
}

static bool set_clock(json_t *request, GError **error)
{
    g_autoptr(GTimeZone) zone = zone_open(json_text(request, "zone"), error);
    TRY(zone);
    Instant now = clock_now();
    const char *as_of = json_text(request, "as_of");
    TRY(as_of == NULL || instant_parse(as_of, zone, &now, error));
    g_autoptr(GDateTime) local = instant_in_zone(now, zone);
    g_autofree char *today = g_date_time_format(local, "%F");
    g_autofree char *instant = instant_to_text(now);
    json_set_text(request, "now", instant);
    json_set_text(request, "today", today);
    return true;
}

bool plan_require_reach(const json_t *request, GError **error)
{
    const json_t *engine = json_member(json_member(request, "engine"), "connection");
    JSON_EACH (node, json_text_is(engine, "type", "trino") ? json_member(request, "nodes") : NULL) {
        const json_t *source = json_member(node, "source");
        JSON_EACH (file, json_member(source, "files")) {
            TRY(json_text(file, "key") != NULL ||
                fail(error, ERROR_INVALID,
                     "Trino reads snapshots from a bucket, and \"%s\" is in the data folder. Set "
                     "MILLRACE_STORE_URL and run `millrace store move bucket`, or run the flow on "
                     "DuckDB.",
                     json_text(source, "path")));
        }
    }
    return true;
}

json_t *plan_bind(Binder binder, const json_t *plan, GError **error)
{
    g_autoptr(json_t) request = json_deep_copy(plan);
    json_object_update_new(request, json_pack("{ss s[] s[]}", "job", "run", "files", "inputs"));
    TRY(set_clock(request, error));
    TRY(json_put(request, "store", bucket_bind_if_used(binder.transaction, error)));
    TRY(bind_connections(binder, request, false, error));
    TRY(bind_connections(binder, request, true, error));
    JSON_EACH (node, json_member(request, "nodes")) {
        TRY(bind_node(binder, request, node, error));
    }
    JSON_EACH (sink, json_member(request, "sinks")) {
        TRY(bind_sink(binder, request, sink, error));
    }
    TRY(binder.is_check || plan_require_reach(request, error));
    json_t *script = json_member(request, "script");
    TRY(script == NULL ||
        json_put(script, "environment", environment_to_run(binder.transaction, script, error)));
    return g_steal_pointer(&request);
}

static json_t *bind_for_reader(const Services *services, const Actor *actor, const json_t *plan,
                               GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(services->catalog, error);
    TRY(transaction);
    g_autoptr(json_t) needs = plan_needs(plan);
    TRY(needs_require(transaction, actor, needs, error));
    return plan_bind((Binder){transaction, services->vault, actor}, plan, error);
}

json_t *plan_ask(const Services *services, const Actor *actor, const json_t *plan, Errand errand,
                 Descriptor *file, GError **error)
{
    g_autoptr(Lease) lease = lease_begin(services->leases);
    g_autoptr(json_t) request = bind_for_reader(services, actor, plan, error);
    TRY(request);
    lease_narrow(lease, request);
    json_set_flag(request, "interactive", true);
    errand.request = request;
    return desk_ask(services->desk, errand, file, error);
}

json_t *plans_analyze(Desk *desk, Descriptor client, const json_t *plans, GError **error)
{
    json_t *files = json_array();
    JSON_EACH (plan, plans) {
        json_array_extend(files, json_flag(plan, "use_data") ? json_member(plan, "files") : NULL);
    }
    g_autoptr(json_t) request =
        json_pack("{ss sO so sO}", "job", "analyze", "plans", plans, "files", files, "zone",
                  json_member(json_array_get(plans, 0), "zone"));
    json_share_member(request, json_array_get(plans, 0), "store");
    g_autoptr(json_t) result = desk_ask(desk, (Errand){request, client}, NULL, error);
    return json_share(json_member(result, "results"));
}
