#include "server/assistant/models.h"

#include "common/settings.h"
#include "server/items/bind.h"

json_t *models_list(Transaction *transaction, const Actor *actor, GError **error)
{
    g_autoptr(json_t) rows = catalog_rows(transaction,
                                          SQL("SELECT * FROM placed_items WHERE kind = 'connection'"
                                              " AND document ->> 'type' = 'llm' ORDER BY path"),
                                          error);
    TRY(rows);
    json_t *models = json_array();
    JSON_EACH (row, rows) {
        const json_t *document = json_member(row, "document");
        if (actor_may(actor, json_text(row, "folder"), RIGHT_CONNECT)) {
            g_autofree char *host = NULL;
            g_uri_split_network(json_text(document, "url"), G_URI_FLAGS_ENCODED, NULL, &host, NULL,
                                NULL);
            json_t *model = json_pack("{ss}", "host", host ?: "");
            json_share_member(model, row, "id");
            json_share_member(model, row, "path");
            json_share_member(model, document, "model");
            json_share_member(model, document, "descriptions_only");
            json_array_append_new(models, model);
        }
    }
    return models;
}

static bool find_only_model(Transaction *transaction, const Actor *actor, int64_t *id,
                            GError **error)
{
    g_autoptr(json_t) models = models_list(transaction, actor, error);
    TRY(models);
    if (json_array_size(models) == 0) {
        return fail(
            error, ERROR_INVALID,
            "There is no language model that you may use, so nothing was sent anywhere. Add "
            "a connection of the type llm, or ask for CONNECT on the folder of one.");
    }
    if (json_array_size(models) > 1) {
        g_autofree const char **paths = json_texts(models, "path");
        g_autofree char *listed = g_strjoinv("\", \"", (char **)paths);
        return fail_field(error, ERROR_INVALID, "connection",
                          "There are several language models: \"%s\". Name one as the connection.",
                          listed);
    }
    *id = json_int(json_array_get(models, 0), "id");
    return true;
}

json_t *model_choose(Transaction *transaction, const Vault *vault, const Actor *actor, int64_t id,
                     GError **error)
{
    TRY(id != 0 || find_only_model(transaction, actor, &id, error));
    g_autoptr(Item) item = item_load(transaction, id, error);
    TRY(item);
    TRY(actor_require_on(actor, item->path, RIGHT_CONNECT, "the model's connection", error));
    json_t *connection = connection_bind((Binder){transaction, vault, actor}, id, error);
    TRY(connection);
    json_set_int(connection, "id", id);
    return connection;
}

static json_t *list_functions(const Caller *caller)
{
    g_autofree const Tool **offered = tools_offered(caller);
    json_t *functions = json_array();
    for (const Tool **tool = offered; *tool != NULL; tool++) {
        json_array_append_new(functions,
                              json_pack("{ss s{ss ss so}}", "type", "function", "function", "name",
                                        (*tool)->name, "description", (*tool)->description,
                                        "parameters", tool_schema(*tool)));
    }
    return functions;
}

json_t *model_ask(const Caller *caller, const json_t *connection, const json_t *messages,
                  bool may_call, GError **error)
{
    g_autoptr(json_t) job =
        json_pack("{ss sO s{sO so ss*}}", "job", "model_turn", "connection", connection, "request",
                  "messages", messages, "tools", list_functions(caller), "tool_choice",
                  may_call ? NULL : "none");
    Errand errand = {job, caller->client, .time_limit = settings()->assistant_time_limit};
    json_t *choice = desk_ask(caller->services->model_desk, errand, NULL, error);
    if (choice == NULL && error_code(*error) == ERROR_TIMEOUT) {
        g_clear_error(error);
        return fail_null(error, ERROR_TIMEOUT,
                         "The model did not answer within %" G_GINT64_FORMAT
                         " s (MILLRACE_ASSISTANT_TIME_LIMIT). Ask again, or raise that setting.",
                         errand.time_limit);
    }
    return choice;
}
