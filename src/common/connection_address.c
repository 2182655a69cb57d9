#include "common/connection_address.h"

#include "common/error.h"
#include "common/mail_address.h"

#define WEB_ADDRESS "^https?://[^/@?#]+([/?#]|$)"

static const struct {
    const char *field;
    const char *pattern;
    const char *form;
} forms[] = {
    {"root", "^/", "an absolute path, which starts with a slash"},
    {"region", "^[\\w-]+$", "a name such as eu-west-1"},
    {"endpoint", "^https?://[^/@?#]+(/[^?#]*)?$", "https://host:port"},
    {"url", WEB_ADDRESS, "https://host/path"},
    {"token_url", WEB_ADDRESS, "https://host/path"},
    {"login_url", WEB_ADDRESS, "https://host"},
    {"graph_url", WEB_ADDRESS, "https://host"},
    {"site", WEB_ADDRESS, "its address, such as https://example.sharepoint.com/sites/Sales"},
};

static bool check_mail_server(const json_t *connection, GError **error)
{
    const char *host = json_text_or(connection, "host", "");
    if (!g_hostname_is_ip_address(host) && !g_regex_match_simple("^[\\w.-]+\\z", host, 0, 0)) {
        return fail_field(error, ERROR_INVALID, "host",
                          "\"%s\" is not a host. Give its name or address alone, such as "
                          "smtp.example.com.",
                          host);
    }
    if (json_flag(connection, "starttls") && json_text_is(connection, "tls", "none")) {
        return fail_field(error, ERROR_INVALID, "tls",
                          "The connection has `starttls: true` and `tls: none`. Set `tls` to "
                          "`verify` or `trust`, or remove `starttls`.");
    }
    g_autoptr(MailAddress) from = mail_address_parse(json_text_or(connection, "from", ""), error);
    if (from == NULL) {
        error_attach(error, "field", json_string("from"));
        return fail_within(error, "The connection's `from`: ");
    }
    return true;
}

bool connection_check_address(const json_t *connection, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        const char *value = json_text(connection, forms[i].field);
        if (value != NULL && g_regex_match_simple("://[^/?#]*@", value, 0, 0)) {
            return fail_field(error, ERROR_INVALID, forms[i].field,
                              "The field \"%s\" holds a user or a password, which all who view the "
                              "connection would see. Give those in their own fields.",
                              forms[i].field);
        }
        if (value != NULL &&
            !g_regex_match_simple(forms[i].pattern, value, G_REGEX_DOLLAR_ENDONLY, 0)) {
            return fail_field(error, ERROR_INVALID, forms[i].field,
                              "Write the connection's %s as %s.", forms[i].field, forms[i].form);
        }
    }
    return !json_text_is(connection, "type", "smtp") || check_mail_server(connection, error);
}
