/* The address of a database or another server, with the secrets that open it. */
#include "common/connection_address.h"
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
    return connection_check_address(change->document, error);
}

static bool check_connection_delete(Transaction *transaction, const Actor *actor, const Item *item,
                                    GError **error)
{
    return links_refuse_if_used(transaction, actor, item, NULL, error);
}

static bool describe_connection(Transaction *transaction, const Actor *actor, const Item *item,
                                json_t *state, GError **error)
{
    return json_put(state, "written_by", links_to(transaction, actor, item->id, true, error));
}

const Kind connection_kind = {
    .name = "connection",
    .noun = "connection",
    .route = "connections",
    .shape = &connection_type_shape,
    .check_place = check_connection_place,
    .check_change = check_connection,
    .describe = describe_connection,
    .check_delete = check_connection_delete,
};
