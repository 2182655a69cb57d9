#include "server/items/save.h"

#include "server/catalog/changes.h"
#include "server/items/bind.h"
#include "server/items/code.h"
#include "server/items/destinations/destination.h"
#include "server/items/staging.h"
#include "server/items/tables.h"

bool fail_in_document(GError **error, size_t index, const char *path)
{
    error_attach(error, "document", json_integer((json_int_t)index));
    return path != NULL ? fail_within(error, "%s: ", path)
                        : fail_within(error, "Document %zu: ", index + 1);
}

static bool fail_in_draft(const Save *save, size_t index, GError **error)
{
    const Draft *draft = save->drafts->pdata[index];
    return save->is_apply && fail_in_document(error, index, draft->path);
}

static Staging *staging_new(const Save *save, Transaction *transaction)
{
    Staging *staging = g_new0(Staging, 1);
    *staging = (Staging){
        .save = save,
        .transaction = transaction,
        .entries = g_new0(Entry, save->drafts->len),
        .count = save->drafts->len,
        .others = json_array(),
        .warnings = json_array(),
    };
    for (size_t i = 0; i < staging->count; i++) {
        staging->entries[i].draft = save->drafts->pdata[i];
    }
    return staging;
}

static void staging_free(Staging *staging)
{
    for (size_t i = 0; i < staging->count; i++) {
        g_clear_pointer(&staging->entries[i].before, item_free);
    }
    g_free(staging->entries);
    json_decref(staging->others);
    json_decref(staging->warnings);
    g_free(staging);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Staging, staging_free)

bool staging_fail(const Staging *staging, const Entry *entry, GError **error)
{
    return fail_in_draft(staging->save, (size_t)(entry - staging->entries), error);
}

void staging_note(Staging *staging, const Item *item, const char *action)
{
    json_t *note = item_to_reference(item);
    json_set_text(note, "action", action);
    json_array_append_new(staging->others, note);
}

static const char *sql_of(const Draft *draft)
{
    return draft->kind->catalog_sql != NULL ? draft->kind->catalog_sql(draft->document) : NULL;
}

static bool parse_queries(const Save *save, GError **error)
{
    g_autoptr(json_t) queries = json_array();
    for (guint i = 0; i < save->drafts->len; i++) {
        json_array_append_new(queries, json_string(sql_of(save->drafts->pdata[i])));
    }
    if (json_array_size(queries) == 0) {
        return true;
    }
    g_autoptr(json_t) results = tables_parse(save->services->desk, save->client, queries, error);
    TRY(results);
    size_t next = 0;
    for (guint i = 0; i < save->drafts->len; i++) {
        Draft *draft = save->drafts->pdata[i];
        if (sql_of(draft) != NULL) {
            draft->tables = json_share(tables_parsed(json_array_get(results, next++), error));
            error_attach(error, "field", json_string("sql"));
            TRY(draft->tables != NULL || fail_in_draft(save, i, error));
        }
    }
    return true;
}

/* The datasources whose columns this save may change, once what it changes has run. */
static json_t *find_unsettled(const Staging *staging, GError **error)
{
    g_autoptr(json_t) changed = json_array();
    for (size_t i = 0; i < staging->count; i++) {
        const Entry *entry = &staging->entries[i];
        if (entry->may_change_columns && staging->count > 1) {
            json_array_append_new(changed, json_integer(entry->id));
        }
    }
    return catalog_values(
        staging->transaction,
        SQL("WITH RECURSIVE reached(id) AS (SELECT value FROM json_each(?1)"
            " UNION SELECT target_id FROM links JOIN reached ON item_id = id WHERE role = 'writes'"
            " UNION SELECT item_id FROM links JOIN reached ON target_id = id WHERE role = 'reads')"
            " SELECT id FROM reached WHERE id IS NOT NULL",
            changed),
        error);
}

static bool check_destinations(const json_t *plan, GError **error)
{
    g_autoptr(json_t) faults = json_array();
    g_autoptr(json_t) outputs = destinations_foresee(plan, faults);
    return json_array_size(faults) == 0 || error_from_json(json_array_get(faults, 0), error);
}

/* The plans to analyze. Each has the index of its draft as `draft`. */
static json_t *outline_changes(const Staging *staging, GError **error)
{
    g_autoptr(json_t) unsettled = find_unsettled(staging, error);
    TRY(unsettled);
    const Save *save = staging->save;
    Binder binder = {staging->transaction, save->services->vault, save->actor, true, unsettled};
    g_autoptr(json_t) plans = json_array();
    for (size_t i = 0; i < staging->count; i++) {
        const Entry *entry = &staging->entries[i];
        if (!entry->is_reworked || entry->draft->kind->outline == NULL) {
            continue;
        }
        g_autoptr(Item) item = item_load(staging->transaction, entry->id, error);
        TRY(item);
        g_autoptr(json_t) outline = entry->draft->kind->outline(item);
        if (outline != NULL) {
            g_autoptr(json_t) plan = plan_bind(binder, outline, error);
            TRY((plan && check_destinations(plan, error)) || staging_fail(staging, entry, error));
            json_set_int(plan, "draft", (int64_t)i);
            json_array_append(plans, plan);
        }
    }
    return g_steal_pointer(&plans);
}

static bool analyze(const Save *save, const json_t *plans, GError **error)
{
    g_autoptr(json_t) results = plans_analyze(save->services->desk, save->client, plans, error);
    TRY(results);
    JSON_EACH (result, results) {
        const json_t *fault = json_array_get(json_member(result, "errors"), 0);
        if (fault != NULL) {
            error_from_json(fault, error);
            int64_t index = json_int(json_array_get(plans, result_index), "draft");
            return fail_in_draft(save, (size_t)index, error);
        }
    }
    return true;
}

static json_t *report(const Staging *staging)
{
    json_t *items = json_array();
    for (size_t i = 0; i < staging->count; i++) {
        const Entry *entry = &staging->entries[i];
        json_array_append_new(items, json_pack("{sI ss ss ss}", "id", (json_int_t)entry->id, "kind",
                                               entry->draft->kind->name, "path", entry->draft->path,
                                               "action", entry->action));
        if (entry->draft->kind == &script_kind) {
            g_autofree char *bindings = code_summarize(entry->draft->document);
            json_set_text(json_array_get(items, i), "bindings", bindings);
        }
    }
    json_array_extend(items, staging->others);
    return json_pack("{so sO}", "items", items, "warnings", staging->warnings);
}

static bool announce_new_items(const Staging *staging, GError **error)
{
    const Save *save = staging->save;
    for (size_t i = 0; save->on_create != NULL && i < staging->count; i++) {
        if (staging->entries[i].before == NULL) {
            g_autoptr(Item) item = item_load(staging->transaction, staging->entries[i].id, error);
            TRY(item != NULL && save->on_create(save, staging->transaction, item, error));
        }
    }
    return true;
}

static bool review(const Staging *staging, GError **error)
{
    const Save *save = staging->save;
    for (size_t i = 0; i < staging->count; i++) {
        const Entry *entry = &staging->entries[i];
        SaveNote note = {entry->id, entry->before,
                         .is_changed = !g_str_equal(entry->action, "unchanged"),
                         .is_apply = save->is_apply};
        TRY(changes_note_save(staging->transaction, note, error));
    }
    int64_t culprit = 0;
    if (save->services->review_saves(staging->transaction, save->actor, staging->warnings, &culprit,
                                     error)) {
        return true;
    }
    for (size_t i = 0; i < staging->count; i++) {
        TRY(staging->entries[i].id != culprit ||
            staging_fail(staging, &staging->entries[i], error));
    }
    return false;
}

/* With `plans`, this is only a rehearsal if it finds anything there to analyze. */
static json_t *attempt(const Save *save, json_t **plans, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_begin(save->services->catalog, error);
    TRY(transaction);
    g_autoptr(Staging) staging = staging_new(save, transaction);
    TRY(staging_place(staging, error));
    TRY(!save->is_apply || staging_make_placeholders(staging, error));
    TRY(staging_store(staging, error));
    TRY(save->prune == NULL || staging_prune(staging, error));
    TRY(review(staging, error));
    if (plans != NULL) {
        *plans = outline_changes(staging, error);
        TRY(*plans);
    }
    bool is_rehearsal = save->dry_run || (plans != NULL && json_array_size(*plans) > 0);
    TRY(is_rehearsal || (announce_new_items(staging, error) && catalog_commit(transaction, error)));
    return report(staging);
}

json_t *items_save(const Save *save, GError **error)
{
    TRY(parse_queries(save, error));
    g_autoptr(json_t) plans = NULL;
    g_autoptr(json_t) outcome = attempt(save, &plans, error);
    TRY(outcome);
    if (json_array_size(plans) == 0) {
        return g_steal_pointer(&outcome);
    }
    TRY(analyze(save, plans, error));
    return save->dry_run ? g_steal_pointer(&outcome) : attempt(save, NULL, error);
}
