#include "server/items/bindings.h"

#include "common/schema/validate.h"
#include "server/catalog/paths.h"
#include "server/items/code.h"
#include "server/items/tables.h"

static const Shape bindings_shape = {
    .fields = FIELDS({"reads", FIELD_TEXT, "By name, the path of a table.", FIELD_MAP},
                     {"writes", FIELD_TEXT, "By name, the path of a marked target.", FIELD_MAP}),
};

/* In a document of their own, so that messages name the whole field. */
static const Shape lone_bindings = {
    .fields = FIELDS({"bindings", FIELD_OBJECT, "", .shape = &bindings_shape}),
};

static bool fail_in_bindings(GError **error)
{
    error_attach(error, "field", json_string("bindings"));
    return fail_within(error, "The field \"bindings\": ");
}

static bool parse_paths(json_t *paths, GError **error)
{
    const char *name = NULL;
    json_t *given = NULL;
    json_object_foreach (paths, name, given) {
        g_autofree char *path = path_parse_named(json_string_value(given), error);
        TRY(path != NULL || fail_in_bindings(error));
        json_set_text(paths, name, path);
    }
    return true;
}

bool bindings_read(Draft *draft, const json_t *input, GError **error)
{
    g_autoptr(json_t) alone = json_pack("{sO*}", "bindings", json_member(input, "bindings"));
    g_autoptr(json_t) valid = shape_validate(&lone_bindings, alone, VALIDATE_WHOLE, error);
    TRY(valid);
    draft->bindings = json_share(json_member(valid, "bindings"));
    return parse_paths(json_member(draft->bindings, "reads"), error) &&
           parse_paths(json_member(draft->bindings, "writes"), error);
}

static bool refuse_name(const char *verb, const char *name, GError **error)
{
    error_set(error, ERROR_INVALID, NULL, "The item %s no table by the name \"%s\". Remove it.",
              verb, name);
    return fail_in_bindings(error);
}

bool bindings_check_names(const Draft *draft, GError **error)
{
    const char *name = NULL;
    json_t *path = NULL;
    json_object_foreach (json_member(draft->bindings, "reads"), name, path) {
        TRY(json_has_text(draft->tables, name) || refuse_name("reads", name, error));
    }
    json_object_foreach (json_member(draft->bindings, "writes"), name, path) {
        TRY(json_member(json_member(draft->document, CODE_TARGETS), name) != NULL ||
            refuse_name("writes", name, error));
    }
    return true;
}

static json_t *spell_reads(Transaction *transaction, const Actor *actor, const Item *item,
                           GError **error)
{
    g_autoptr(json_t) paths = json_object();
    const char *name = NULL;
    json_t *id = NULL;
    json_object_foreach (item->bindings, name, id) {
        g_autofree char *path = item_last_path(transaction, json_integer_value(id), error);
        TRY(path);
        g_autofree char *near = path_join(item->folder, name);
        bool is_plain = g_str_equal(path, strchr(name, '/') != NULL ? name : near);
        if (is_plain || !actor_may_at(actor, path, RIGHT_VIEW)) {
            continue;
        }
        g_autoptr(json_t) names = json_pack("[s]", name);
        g_autoptr(json_t) afresh =
            tables_bind((TableScope){transaction, actor, item->folder}, names, NULL);
        if (!json_equal(json_member(afresh, name), id)) {
            json_set_text(paths, name, path);
        }
    }
    return g_steal_pointer(&paths);
}

static json_t *spell_writes(Transaction *transaction, const Actor *actor, const Item *item,
                            GError **error)
{
    g_autoptr(json_t) paths = json_object();
    const char *name = NULL;
    json_t *target = NULL;
    json_object_foreach (json_member(item->document, CODE_TARGETS), name, target) {
        g_autofree char *path =
            json_is_string(target) ? g_strdup(json_string_value(target))
                                   : item_last_path(transaction, json_integer_value(target), error);
        TRY(path);
        g_autofree char *afresh = code_target_path(item->folder, name, NULL);
        if (g_strcmp0(afresh, path) != 0 && actor_may_at(actor, path, RIGHT_VIEW)) {
            json_set_text(paths, name, path);
        }
    }
    return g_steal_pointer(&paths);
}

bool bindings_spell(Transaction *transaction, const Actor *actor, const Item *item,
                    json_t *document, GError **error)
{
    g_autoptr(json_t) reads = spell_reads(transaction, actor, item, error);
    TRY(reads);
    g_autoptr(json_t) writes = spell_writes(transaction, actor, item, error);
    TRY(writes);
    g_autoptr(json_t) bindings =
        json_pack("{sO* sO*}", "reads", json_object_size(reads) > 0 ? reads : NULL, "writes",
                  json_object_size(writes) > 0 ? writes : NULL);
    if (json_object_size(bindings) > 0) {
        json_object_set(document, "bindings", bindings);
    }
    return true;
}
