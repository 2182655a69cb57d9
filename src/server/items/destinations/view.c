#include "server/items/destinations/destination.h"

static bool settle_view(const json_t *sink, const Placeholders *values, json_t *output,
                        GError **error)
{
    json_set_text(output, "target", json_text(sink, "view"));
    return true;
}

const DestinationType view_destination = {
    .type = "view",
    .settle = settle_view,
    .audit_action = "flow.export",
};
