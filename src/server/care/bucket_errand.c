#include "server/care/bucket_errand.h"

#include "server/catalog/bucket.h"

static bool add_store(Catalog *catalog, json_t *request, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(catalog, error);
    return transaction != NULL && json_put(request, "store", bucket_bind(transaction, error));
}

json_t *bucket_ask(BucketCaller caller, json_t *request, Descriptor *file, GError **error)
{
    g_autoptr(json_t) taken = request;
    TRY(json_member(request, "store") != NULL ||
        add_store(caller.services->catalog, request, error));
    json_set_flag(request, "background", true);
    Errand errand = {request, caller.client, .is_export = !caller.is_hurried};
    return desk_ask(caller.services->bucket_desk, errand, file, error);
}

json_t *bucket_list(BucketCaller caller, GError **error)
{
    return bucket_ask(caller, json_pack("{ss}", "job", "store_list"), NULL, error);
}

const char *bucket_file_fault(const json_t *listing, const json_t *file)
{
    const json_t *size = json_member(json_member(listing, "sizes"), json_text(file, "key"));
    if (size == NULL) {
        return "is missing";
    }
    return json_integer_value(size) != json_int(file, "bytes")
               ? "is not of the size that was written"
               : NULL;
}
