#include "common/connection_address.h"
#include "common/settings.h"
#include "worker/mail/message.h"

enum {
    CONNECT_SECONDS = 30,
    LONGEST_SILENCE_SECONDS = 600, /* RFC 5321 gives a server that long to take a message */
    IMPLICIT_TLS_PORT = 465,
    LONGEST_REPLY = 300,
    MEGABYTE = 1 << 20,
};

typedef struct {
    Job *job;
    const json_t *connection;
    MailAddress *from;
    CURL *curl;
    char *refusal; /* the server's first reply that was one */
    char problem[CURL_ERROR_SIZE];
} Smtp;

static void smtp_free(Smtp *smtp)
{
    curl_easy_cleanup(smtp->curl);
    g_clear_pointer(&smtp->from, mail_address_free);
    g_free(smtp->refusal);
    g_free(smtp);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Smtp, smtp_free)

static size_t note_reply(char *line, size_t size, size_t length, void *data)
{
    Smtp *smtp = data;
    if (smtp->refusal == NULL && length > 0 && (line[0] == '4' || line[0] == '5')) {
        smtp->refusal = g_strchomp(g_utf8_make_valid(line, MIN((gssize)length, LONGEST_REPLY)));
    }
    return length;
}

static int is_cancelled(void *job, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d)
{
    return !job_check(job, NULL);
}

static bool is_encrypted(const json_t *connection)
{
    return !json_text_is(connection, "tls", "none");
}

static bool uses_starttls(const json_t *connection)
{
    return json_member(connection, "starttls") != NULL
               ? json_flag(connection, "starttls")
               : is_encrypted(connection) && json_int(connection, "port") != IMPLICIT_TLS_PORT;
}

static void set_address(Smtp *smtp)
{
    const char *host = json_text_or(smtp->connection, "host", "");
    bool is_tls = is_encrypted(smtp->connection) && !uses_starttls(smtp->connection);
    g_autofree char *url = g_uri_join(G_URI_FLAGS_NONE, is_tls ? "smtps" : "smtp", NULL, host,
                                      (int)json_int(smtp->connection, "port"), "", NULL, NULL);
    curl_easy_setopt(smtp->curl, CURLOPT_URL, url);
    curl_easy_setopt(smtp->curl, CURLOPT_PROXY, "");
}

static void set_encryption(Smtp *smtp)
{
    long verifies = !json_text_is(smtp->connection, "tls", "trust");
    curl_easy_setopt(smtp->curl, CURLOPT_USE_SSL, (long)CURLUSESSL_ALL);
    curl_easy_setopt(smtp->curl, CURLOPT_SSL_VERIFYPEER, verifies);
    curl_easy_setopt(smtp->curl, CURLOPT_SSL_VERIFYHOST, 2 * verifies);
    const char *authority = json_text_or(smtp->connection, "ca_cert", "");
    if (authority[0] != '\0') {
        struct curl_blob blob = {(char *)authority, strlen(authority), CURL_BLOB_COPY};
        curl_easy_setopt(smtp->curl, CURLOPT_CAINFO_BLOB, &blob);
        curl_easy_setopt(smtp->curl, CURLOPT_CAPATH, NULL);
    }
}

static Smtp *smtp_new(Job *job, const json_t *connection, GError **error)
{
    TRY(connection_check_address(connection, error));
    Smtp *smtp = g_new0(Smtp, 1);
    *smtp = (Smtp){.job = job, .connection = connection, .curl = curl_easy_init()};
    smtp->from = mail_address_parse(json_text(connection, "from"), NULL);
    set_address(smtp);
    if (is_encrypted(connection)) {
        set_encryption(smtp);
    }

    CURL *curl = smtp->curl;
    if (json_text_or(connection, "user", "")[0] != '\0') {
        curl_easy_setopt(curl, CURLOPT_USERNAME, json_text(connection, "user"));
        curl_easy_setopt(curl, CURLOPT_PASSWORD, json_text_or(connection, "password", ""));
    }
    long silence = MIN(settings()->read_timeout, LONGEST_SILENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, MIN(silence, CONNECT_SECONDS));
    curl_easy_setopt(curl, CURLOPT_SERVER_RESPONSE_TIMEOUT, silence);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, silence);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, smtp->problem);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, note_reply);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, smtp);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, is_cancelled);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, job);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    return smtp;
}

static const char *advice_for(const Smtp *smtp, CURLcode code)
{
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
        return "Check the connection's host and port, and that the server is running.";
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return "Give the connection the host that the server's certificate names, and its "
               "authority as `ca_cert`; or set `tls: trust` to only encrypt.";
    case CURLE_USE_SSL_FAILED:
        return "Turn STARTTLS on in the server, or set the connection's `tls` to `none`.";
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_OPERATION_TIMEDOUT:
        return "Check the connection's port and `starttls`: port 587 usually has it, and 465 not. "
               "For a server that does not encrypt, set `tls` to `none`.";
    case CURLE_LOGIN_DENIED:
        return "Check the connection's user and password.";
    default:
        return smtp->refusal != NULL
                   ? "Check the recipients, and the connection's `from`, `user` and `tls`."
                   : "Check the server and the network, and run again.";
    }
}

static bool converse(Smtp *smtp, GError **error)
{
    CURLcode code = curl_easy_perform(smtp->curl);
    if (code == CURLE_OK) {
        return true;
    }
    TRY(job_check(smtp->job, error));
    const char *reason = smtp->refusal != NULL      ? smtp->refusal
                         : smtp->problem[0] != '\0' ? smtp->problem
                                                    : curl_easy_strerror(code);
    return fail(error, ERROR_REMOTE, "SMTP: %s%s %s", reason,
                g_str_has_suffix(reason, ".") ? "" : ".", advice_for(smtp, code));
}

bool mail_check_attachments(const json_t *attachments, GError **error)
{
    int64_t bytes = 0;
    JSON_EACH (attachment, attachments) {
        bytes += file_size(json_text(attachment, "path"));
    }
    if (bytes <= settings()->max_attachment) {
        return true;
    }
    return fail(error, ERROR_LIMIT,
                "The %s %.4g MB; the limit is %.4g MB (MILLRACE_MAX_ATTACHMENT). Send fewer rows, "
                "or deliver a file instead.",
                json_array_size(attachments) == 1 ? "attachment is" : "attachments are",
                (double)bytes / MEGABYTE, (double)settings()->max_attachment / MEGABYTE);
}

bool mail_send(Job *job, const json_t *connection, const Mail *mail, GError **error)
{
    TRY(mail_check_attachments(mail->attachments, error));
    TRY(mail_check_recipients(mail->recipients, connection, "recipients", error));
    TRY(mail_check_recipients(mail->cc, connection, "cc", error));
    g_autoptr(Smtp) smtp = smtp_new(job, connection, error);
    TRY(smtp);
    g_autoptr(Message) message = message_new(smtp->curl, smtp->from, mail, error);
    TRY(message);
    curl_easy_setopt(smtp->curl, CURLOPT_MAIL_FROM, smtp->from->address);
    curl_easy_setopt(smtp->curl, CURLOPT_MAIL_RCPT, message->envelope);
    curl_easy_setopt(smtp->curl, CURLOPT_HTTPHEADER, message->headers);
    curl_easy_setopt(smtp->curl, CURLOPT_MIMEPOST, message->parts);
    return converse(smtp, error);
}

char *mail_test(Job *job, const json_t *connection, GError **error)
{
    g_autoptr(Smtp) smtp = smtp_new(job, connection, error);
    TRY(smtp);
    curl_easy_setopt(smtp->curl, CURLOPT_CUSTOMREQUEST, "NOOP");
    curl_easy_setopt(smtp->curl, CURLOPT_NOBODY, 1L);
    TRY(converse(smtp, error));
    const char *way = uses_starttls(connection)  ? "with STARTTLS"
                      : is_encrypted(connection) ? "with TLS"
                                                 : "without encryption";
    return g_strdup_printf("Connected to the mail server %s, %s. No mail was sent.",
                           json_text(connection, "host"), way);
}
