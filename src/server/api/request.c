#include "server/api/request.h"

#include <gio/gio.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <sys/stat.h>

#include "server/api/route.h"

const char *request_header(const Request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result add_argument(void *arguments, enum MHD_ValueKind kind, const char *key,
                                    const char *value)
{
    g_autofree char *name = g_utf8_make_valid(key, -1);
    json_t *text = json_from_text(value != NULL ? value : "true");
    json_t *earlier = json_member(arguments, name);
    if (json_is_array(earlier)) {
        json_array_append_new(earlier, text);
    } else {
        json_put(arguments, name, earlier != NULL ? json_pack("[Oo]", earlier, text) : text);
    }
    return MHD_YES;
}

json_t *request_arguments(const Request *request)
{
    json_t *arguments = json_object();
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, add_argument, arguments);
    return arguments;
}

Descriptor request_client(const Request *request)
{
    return MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
        ->connect_fd;
}

char *request_address(const Request *request)
{
    if (request->is_local) {
        return g_strdup("local");
    }
    struct sockaddr *peer =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    size_t size =
        peer->sa_family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6);
    g_autoptr(GSocketAddress) address = g_socket_address_new_from_native(peer, size);
    return g_inet_address_to_string(
        g_inet_socket_address_get_address((GInetSocketAddress *)address));
}

Page request_page(const Request *request)
{
    return (Page){json_int(request->query, "limit"), json_int(request->query, "offset")};
}

json_t *request_page_of(const Request *request, const json_t *all)
{
    Page page = request_page(request);
    json_t *items = json_array();
    for (int64_t i = 0; i < page.limit && page.offset + i < (int64_t)json_array_size(all); i++) {
        json_array_append(items, json_array_get(all, (size_t)(page.offset + i)));
    }
    return json_pack("{so sI}", "items", items, "total", (json_int_t)json_array_size(all));
}

Transaction *request_read(const Request *request, GError **error)
{
    return catalog_read(request->core->services.catalog, error);
}

Transaction *request_begin(const Request *request, GError **error)
{
    return catalog_begin(request->core->services.catalog, error);
}

Item *request_item(const Request *request, Transaction *transaction, GError **error)
{
    const Route *route = request->route;
    return item_require(transaction, request->actor, route->kind ? route->kind : request->kind,
                        request->id, route->right != 0 ? route->right : RIGHT_VIEW, error);
}

json_t *commit_with(Transaction *transaction, json_t *answer, GError **error)
{
    g_autoptr(json_t) owned = answer;
    TRY(owned != NULL && catalog_commit(transaction, error));
    return g_steal_pointer(&owned);
}

void request_add_header(Request *request, const char *name, const char *value)
{
    json_set_text(request->headers, name, value);
}

json_t *respond_with_file(Request *request, Descriptor *file, const char *type, GError **error)
{
    struct stat status;
    TRY(fstat(*file, &status) == 0 || fail_errno(error, "Cannot read the result"));
    request->response = MHD_create_response_from_fd64((uint64_t)status.st_size, *file);
    *file = -1;
    request_add_header(request, "Content-Type", type);
    return json_null();
}

json_t *respond_with_bytes(Request *request, GBytes *bytes, const char *type)
{
    size_t size = 0;
    void *data = (void *)g_bytes_get_data(bytes, &size);
    request->response = MHD_create_response_from_buffer_with_free_callback_cls(
        size, data, (MHD_ContentReaderFreeCallback)g_bytes_unref, g_bytes_ref(bytes));
    request_add_header(request, "Content-Type", type);
    return json_null();
}
