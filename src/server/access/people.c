#include "server/access/people.h"

#include "common/mail_address.h"
#include "server/catalog/folders.h"
#include "server/catalog/paths.h"

#define DESCRIBED_USERS                                                                            \
    "SELECT id, name, email, admin, can_script, active,"                                           \
    " password_hash IS NOT NULL AS has_password, '" PRIVATE_FOLDER "/' || name AS private_folder"  \
    " FROM users"

static void finish_user(json_t *user)
{
    json_set_flag(user, "has_password", json_int(user, "has_password") != 0);
}

json_t *user_describe(Transaction *transaction, int64_t id, GError **error)
{
    json_t *user = catalog_row(transaction, SQL(DESCRIBED_USERS " WHERE id = ?1", id), error);
    if (json_is_null(user)) {
        return fail_null(error, ERROR_NOT_FOUND, "There is no user %" G_GINT64_FORMAT ".", id);
    }
    finish_user(user);
    return user;
}

json_t *users_list(Transaction *transaction, Page page, GError **error)
{
    json_t *list = catalog_page(transaction, SQL(DESCRIBED_USERS " ORDER BY name"), page, error);
    JSON_EACH (user, json_member(list, "items")) {
        finish_user(user);
    }
    return list;
}

bool user_find(Transaction *transaction, const char *name, const char *field, int64_t *id,
               GError **error)
{
    TRY(catalog_number(transaction, SQL("SELECT id FROM users WHERE name = ?1", name), id, error));
    return *id != 0 || fail_field(error, ERROR_INVALID, field,
                                  "There is no user \"%s\". An administrator can add one.", name);
}

/* `group_id` is the group that may have the name already, or 0. */
static bool check_new_name(Transaction *transaction, const char *name, int64_t group_id,
                           GError **error)
{
    if (!g_regex_match_simple("^\\w([\\w .@+'-]{0,126}\\w)?$", name, G_REGEX_DOLLAR_ENDONLY, 0)) {
        return fail_field(error, ERROR_INVALID, "name",
                          "A name has up to 128 letters and digits, and between them spaces or any "
                          "of _ . @ + ' -");
    }
    int64_t is_taken = 0;
    TRY(catalog_number(transaction,
                       SQL("SELECT 1 FROM users WHERE name = ?1"
                           " UNION SELECT 1 FROM groups WHERE name = ?1 AND id <> ?2",
                           name, group_id),
                       &is_taken, error));
    return !is_taken || fail_field(error, ERROR_NAME_TAKEN, "name",
                                   "There is already a user or group \"%s\".", name);
}

bool user_create(Transaction *transaction, const char *name, int64_t *id, GError **error)
{
    TRY(check_new_name(transaction, name, 0, error));
    TRY(catalog_number(transaction, SQL("INSERT INTO users (name) VALUES (?1) RETURNING id", name),
                       id, error));
    g_autofree char *folder = path_join(PRIVATE_FOLDER, name);
    int64_t folder_id = 0;
    TRY(folder_make(transaction, folder, &folder_id, error));
    return catalog_run(
        transaction,
        SQL("INSERT INTO grants (folder_id, user_id, right_name) VALUES (?1, ?2, 'manage')",
            folder_id, *id),
        error);
}

/* An empty one removes it. */
static bool check_email(const char *email, GError **error)
{
    if (email[0] == '\0') {
        return true;
    }
    g_autoptr(MailAddress) address = mail_address_parse(email, error);
    error_attach(error, "field", json_string("email"));
    return address != NULL;
}

bool user_update(Transaction *transaction, int64_t id, const json_t *changes, GError **error)
{
    bool weakens = json_is_false(json_member(changes, "admin")) ||
                   json_is_false(json_member(changes, "active"));
    if (id == FIRST_ADMINISTRATOR && weakens) {
        return fail(error, ERROR_CONFLICT,
                    "The user \"admin\" stays an active administrator, because the command line "
                    "acts as that user on the server's own machine.");
    }
    TRY(check_email(json_text_or(changes, "email", ""), error));
    return catalog_run(transaction,
                       SQL("UPDATE users SET email = nullif(coalesce(?2 ->> 'email', email), ''),"
                           " admin = coalesce(?2 ->> 'admin', admin),"
                           " can_script = coalesce(?2 ->> 'can_script', can_script),"
                           " active = coalesce(?2 ->> 'active', active) WHERE id = ?1",
                           id, changes),
                       error);
}

bool user_set_password(Transaction *transaction, int64_t id, const char *hash, GError **error)
{
    return catalog_run(transaction,
                       SQL("UPDATE users SET password_hash = ?2 WHERE id = ?1", id, hash), error);
}

bool users_need_setup(Transaction *transaction, bool *needed, GError **error)
{
    int64_t ready = 0;
    TRY(catalog_number(
        transaction,
        SQL("SELECT count(*) FROM users WHERE admin AND active AND password_hash IS NOT NULL"),
        &ready, error));
    *needed = ready == 0;
    return true;
}

static bool add_members(Transaction *transaction, json_t *group, GError **error)
{
    json_t *members = catalog_values(transaction,
                                     SQL("SELECT name FROM members JOIN users ON id = user_id"
                                         " WHERE group_id = ?1 ORDER BY name",
                                         json_int(group, "id")),
                                     error);
    TRY(members);
    json_object_set_new(group, "members", members);
    return true;
}

json_t *group_describe(Transaction *transaction, int64_t id, GError **error)
{
    g_autoptr(json_t) group =
        catalog_row(transaction, SQL("SELECT id, name FROM groups WHERE id = ?1", id), error);
    TRY(group);
    if (json_is_null(group)) {
        return fail_null(error, ERROR_NOT_FOUND, "There is no group %" G_GINT64_FORMAT ".", id);
    }
    TRY(add_members(transaction, group, error));
    return g_steal_pointer(&group);
}

json_t *groups_list(Transaction *transaction, Page page, GError **error)
{
    g_autoptr(json_t) list =
        catalog_page(transaction, SQL("SELECT id, name FROM groups ORDER BY name"), page, error);
    JSON_EACH (group, json_member(list, "items")) {
        TRY(add_members(transaction, group, error));
    }
    return g_steal_pointer(&list);
}

bool group_create(Transaction *transaction, const char *name, int64_t *id, GError **error)
{
    TRY(check_new_name(transaction, name, 0, error));
    return catalog_number(
        transaction, SQL("INSERT INTO groups (name) VALUES (?1) RETURNING id", name), id, error);
}

static bool set_members(Transaction *transaction, int64_t id, const json_t *names, GError **error)
{
    TRY(catalog_run(transaction, SQL("DELETE FROM members WHERE group_id = ?1", id), error));
    JSON_EACH (name, names) {
        int64_t user_id = 0;
        TRY(user_find(transaction, json_string_value(name), "members", &user_id, error));
        TRY(catalog_run(transaction,
                        SQL("INSERT OR IGNORE INTO members VALUES (?1, ?2)", user_id, id), error));
    }
    return true;
}

bool group_update(Transaction *transaction, int64_t id, const json_t *changes, GError **error)
{
    const char *name = json_text(changes, "name");
    if (name != NULL) {
        TRY(check_new_name(transaction, name, id, error));
        TRY(catalog_run(transaction, SQL("UPDATE groups SET name = ?2 WHERE id = ?1", id, name),
                        error));
    }
    const json_t *members = json_member(changes, "members");
    return members == NULL || set_members(transaction, id, members, error);
}

bool group_delete(Transaction *transaction, int64_t id, GError **error)
{
    return catalog_run(transaction, SQL("DELETE FROM groups WHERE id = ?1", id), error);
}
