/* The address of a database or another server, with the secrets that open it. */
#include "common/schema/shapes.h"
#include "server/items/links.h"

static bool check_connection_place(const Actor *actor, const json_t *document, const char *folder,
                                   GError **error)
{
    TRY(actor_require(actor, folder, RIGHT_CONNECT, "create, change or move a connection", error));
    return !json_text_is(document, "type", "local") ||
           actor_require_admin(actor, "create, change or move a local connection", error);
}

static bool check_connection(const Change *change, GError **error)
{
    const char *const *field =
        CHOICES("url", "endpoint", "token_url", "site", "login_url", "graph_url");
    for (; *field != NULL; field++) {
        if (g_regex_match_simple("://[^/?#]*@", json_text_or(change->document, *field, ""), 0, 0)) {
            return fail_field(error, ERROR_INVALID, *field,
                              "The field \"%s\" holds a user or a password, which all who view the "
                              "connection would see. Give those in their own fields.",
                              *field);
        }
    }
    const char *root = json_text(change->document, "root");
    return root == NULL || g_path_is_absolute(root) ||
           fail_field(error, ERROR_INVALID, "root",
                      "The root \"%s\" is not an absolute path. Start it with a slash.", root);
}

static bool check_connection_delete(Transaction *transaction, const Actor *actor, const Item *item,
                                    GError **error)
{
    return links_refuse_if_used(transaction, actor, item, NULL, error);
}

const Kind connection_kind = {
    .name = "connection",
    .noun = "connection",
    .route = "connections",
    .shape = &connection_type_shape,
    .check_place = check_connection_place,
    .check_change = check_connection,
    .check_delete = check_connection_delete,
};
