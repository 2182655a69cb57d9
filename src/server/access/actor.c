#include "server/access/actor.h"

#include "server/catalog/paths.h"

const char *const right_names[] = {"view", "run", "edit", "manage", "connect", NULL};

/* VIEW < RUN < EDIT < MANAGE. CONNECT stands apart. */
static unsigned rights_given_by(const json_t *grant)
{
    for (unsigned bit = 0; right_names[bit] != NULL; bit++) {
        if (json_text_is(grant, "right", right_names[bit])) {
            unsigned right = 1U << bit;
            return right == RIGHT_CONNECT ? right : right | (right - 1);
        }
    }
    return 0;
}

static json_t *read_user(Transaction *transaction, int64_t user_id, GError **error)
{
    g_autoptr(json_t) user = catalog_row(
        transaction, SQL("SELECT name, admin, active FROM users WHERE id = ?1", user_id), error);
    TRY(user);
    if (!json_flag(user, "active")) {
        return fail_null(error, ERROR_FORBIDDEN,
                         "The account \"%s\" is deactivated. Ask an administrator.",
                         json_text_or(user, "name", ""));
    }
    json_t *grants = catalog_rows(
        transaction,
        SQL("SELECT path AS folder, right_name AS 'right' FROM grants"
            " JOIN folders ON folders.id = folder_id WHERE user_id = ?1"
            " OR group_id IN (SELECT group_id FROM members WHERE members.user_id = ?1)",
            user_id),
        error);
    TRY(json_put(user, "grants", grants));
    return g_steal_pointer(&user);
}

Actor *actor_load(Transaction *transaction, int64_t user_id, GError **error)
{
    g_autofree char *key = g_strdup_printf("user %" G_GINT64_FORMAT, user_id);
    g_autoptr(json_t) user =
        catalog_recall(transaction, key)
            ?: catalog_remember(transaction, key, read_user(transaction, user_id, error));
    TRY(user);

    Actor *actor = g_new0(Actor, 1);
    actor->id = user_id;
    actor->name = g_strdup(json_text(user, "name"));
    actor->is_admin = json_flag(user, "admin");
    actor->grants = json_share(json_member(user, "grants"));
    return actor;
}

void actor_free(Actor *actor)
{
    g_free(actor->name);
    json_decref(actor->grants);
    g_free(actor);
}

bool actor_may(const Actor *actor, const char *folder, Right right)
{
    if (actor->is_admin) {
        return true;
    }
    JSON_EACH (grant, actor->grants) {
        if ((rights_given_by(grant) & right) &&
            path_is_within(folder, json_text(grant, "folder"))) {
            return true;
        }
    }
    return false;
}

bool actor_may_at(const Actor *actor, const char *path, Right right)
{
    g_autofree char *folder = path_folder(path);
    return actor_may(actor, folder, right);
}

json_t *actor_rights(const Actor *actor, const char *folder)
{
    json_t *names = json_array();
    for (unsigned bit = 0; right_names[bit] != NULL; bit++) {
        if (actor_may(actor, folder, 1U << bit)) {
            json_array_append_new(names, json_string(right_names[bit]));
        }
    }
    return names;
}

char *right_spell(Right right)
{
    return g_ascii_strup(right_names[g_bit_nth_lsf(right, -1)], -1);
}

bool actor_require(const Actor *actor, const char *folder, Right right, const char *purpose,
                   GError **error)
{
    if (actor_may(actor, folder, right)) {
        return true;
    }
    g_autofree char *name = right_spell(right);
    if (folder[0] != '\0' && !actor_may(actor, folder, RIGHT_VIEW)) {
        return fail(error, ERROR_NOT_FOUND,
                    "There is no folder \"%s\" that you can see. You need %s on it to %s.", folder,
                    name, purpose);
    }
    g_autofree char *place = path_describe_folder(folder);
    return fail(error, ERROR_FORBIDDEN, "You need %s on %s to %s. Ask someone who manages it.",
                name, place, purpose);
}

bool actor_require_on(const Actor *actor, const char *path, Right right, const char *what,
                      GError **error)
{
    if (actor_may_at(actor, path, right)) {
        return true;
    }
    g_autofree char *name = right_spell(right);
    if (!actor_may_at(actor, path, RIGHT_VIEW)) {
        return fail(error, ERROR_FORBIDDEN,
                    "You need %s on the folder of %s. Ask an administrator.", name, what);
    }
    return fail(error, ERROR_FORBIDDEN,
                "You need %s on the folder of \"%s\", %s. Ask someone who manages that folder.",
                name, path, what);
}

bool actor_require_admin(const Actor *actor, const char *purpose, GError **error)
{
    return actor->is_admin ||
           fail(error, ERROR_FORBIDDEN, "Only an administrator may %s.", purpose);
}

json_t *actor_viewable(const Actor *actor)
{
    if (actor->is_admin) {
        return json_null();
    }
    json_t *folders = json_array();
    JSON_EACH (grant, actor->grants) {
        if (rights_given_by(grant) & RIGHT_VIEW) {
            json_array_append(folders, json_member(grant, "folder"));
        }
    }
    return folders;
}
