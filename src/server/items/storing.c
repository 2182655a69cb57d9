/* Stores each placed draft of a save as its item's next version. */
#include "server/access/audit.h"
#include "server/catalog/paths.h"
#include "server/items/bindings.h"
#include "server/items/code.h"
#include "server/items/links.h"
#include "server/items/origins/origin.h"
#include "server/items/references.h"
#include "server/items/staging.h"
#include "server/items/tables.h"

static const json_t *earlier_version(const Entry *entry)
{
    const json_t *restored = entry->draft->earlier;
    return restored == NULL && entry->before != NULL ? entry->before->row : restored;
}

static const char *text_with_tables(const Kind *kind, const json_t *document)
{
    return kind == &script_kind ? json_text(document, "code") : kind->catalog_sql(document);
}

/* While the text stays the same, so does the meaning of its names. */
static json_t *bind_tables(const Staging *staging, const Entry *entry, GError **error)
{
    const Draft *draft = entry->draft;
    if (draft->tables == NULL) {
        return json_object();
    }
    const json_t *earlier = earlier_version(entry);
    const json_t *bindings = json_member(earlier, "bindings");
    const char *sql =
        earlier ? text_with_tables(draft->kind, json_member(earlier, "document")) : NULL;

    int64_t deleted = 0;
    TRY(catalog_number(staging->transaction,
                       SQL("SELECT count(*) FROM json_each(?1) JOIN deleted_items"
                           " ON deleted_items.id = value",
                           bindings),
                       &deleted, error));
    bool is_moved = entry->before != NULL && !g_str_equal(entry->before->path, draft->path);
    bool is_same = g_strcmp0(sql, text_with_tables(draft->kind, draft->document)) == 0;
    g_autofree char *folder = path_folder(draft->path);
    TableScope scope = {staging->transaction,
                        staging->save->actor,
                        folder,
                        bindings,
                        .is_code = draft->kind == &script_kind,
                        .given = json_member(draft->bindings, "reads"),
                        .keeps_earlier = is_same && (deleted == 0 || is_moved)};
    return tables_bind(scope, draft->tables, error);
}

static bool differs_apart_from_description(const json_t *one, const json_t *other)
{
    g_autoptr(json_t) left = json_copy((json_t *)one);
    g_autoptr(json_t) right = json_copy((json_t *)other);
    json_object_del(left, "description");
    json_object_del(right, "description");
    return !json_equal(left, right);
}

static bool audit_change(const Entry *entry, const Change *change, GError **error)
{
    const Item *before = entry->before;
    g_autoptr(json_t) detail = json_object();
    json_set_int(detail, "version", before != NULL ? before->version + 1 : 1);
    if (before != NULL && !g_str_equal(before->path, change->path)) {
        json_set_text(detail, "from", before->path);
    }
    if (change_touches(change, "source")) {
        json_share_member(detail, change->document, "source");
    }
    g_autofree char *action =
        g_strconcat(entry->draft->kind->name, before != NULL ? ".update" : ".create", NULL);
    return audit_record(change->transaction, change->actor,
                        (AuditEntry){action, change->path, entry->id, detail}, error);
}

static bool write_version(const Entry *entry, const Change *change, const json_t *bindings,
                          GError **error)
{
    Transaction *transaction = change->transaction;
    TRY(item_add_version(transaction, entry->id, change->document, bindings, change->actor->id,
                         error));
    TRY(links_rebuild(transaction, entry->id, error));
    g_autoptr(Item) item = item_load(transaction, entry->id, error);
    TRY(item);
    TRY(!datasource_is_written(item) || writers_adopt(transaction, item, error));
    return audit_change(entry, change, error);
}

/* A datasource that was stored just now may have respelled the targets in `before`. */
static bool reload_document(const Staging *staging, Entry *entry, GError **error)
{
    if (entry->before == NULL) {
        return true;
    }
    g_autoptr(Item) now = item_load(staging->transaction, entry->id, error);
    TRY(now);
    json_object_update(entry->before->document, now->document);
    return true;
}

static bool store(Staging *staging, Entry *entry, GError **error)
{
    const Draft *draft = entry->draft;
    const Save *save = staging->save;
    Transaction *transaction = staging->transaction;
    TRY(bindings_check_names(draft, error));
    TRY(reload_document(staging, entry, error));
    const Item *before = entry->before;

    g_autoptr(json_t) document = json_deep_copy(draft->document);
    TRY(code_keep_targets(transaction, document, json_member(earlier_version(entry), "document"),
                          json_member(draft->bindings, "writes"), error));
    Resolver resolver = {transaction, save->actor, entry->id};
    TRY(references_resolve(resolver, &item_shape, document, error));
    g_autoptr(json_t) bindings = bind_tables(staging, entry, error);
    TRY(bindings);
    g_autoptr(json_t) secrets =
        draft_secret_changes(draft, save->services->vault, transaction, before, error);
    TRY(secrets);

    entry->is_reworked = before == NULL || !json_equal(bindings, before->bindings) ||
                         differs_apart_from_description(document, before->document);
    if (!entry->is_reworked && json_equal(document, before->document) &&
        g_str_equal(draft->path, before->path) && json_object_size(secrets) == 0) {
        entry->action = "unchanged";
        return true;
    }
    entry->action = before == NULL ? "created" : "updated";
    Change change = {transaction, save->actor, draft->path, document, before};
    entry->may_change_columns = draft->kind != &datasource_kind
                                    ? entry->is_reworked
                                    : before != NULL && change_touches(&change, "source");
    TRY(draft->kind->check_change == NULL || draft->kind->check_change(&change, error));
    TRY(vault_write(save->services->vault, transaction, entry->id, secrets, error));
    return write_version(entry, &change, bindings, error);
}

bool staging_store(Staging *staging, GError **error)
{
    for (const Kind *const *kind = kinds; *kind != NULL; kind++) {
        for (size_t i = 0; i < staging->count; i++) {
            Entry *entry = &staging->entries[i];
            TRY(entry->draft->kind != *kind || store(staging, entry, error) ||
                staging_fail(staging, entry, error));
        }
    }
    return true;
}
