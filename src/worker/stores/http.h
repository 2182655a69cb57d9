/* HTTP requests to one server, tried again when that may help. */
#pragma once

#include "common/files.h"
#include "worker/engine/job.h"

typedef struct Http Http;

/* `title` starts its messages, as in "S3". `connection` gives `tls` and `ca_cert`. */
Http *http_new(Job *job, const char *title, const json_t *connection);
void http_free(Http *http);

/* From now on requests are signed for S3. */
void http_sign(Http *http, const char *region, const char *access_key, const char *secret_key);

/* From now on a download may be larger than MILLRACE_MAX_UPLOAD. */
void http_lift_size_limit(Http *http);

typedef struct {
    const char *method; /* NULL is GET */
    const char *url;
    const json_t *headers; /* a name to a text; may be NULL */
    const char *body;      /* or NULL */
    size_t body_length;
    const Descriptor *to; /* if set, the body of a successful answer replaces this file's content */
    bool accepts_gzip;
    int64_t longest_wait; /* if set, an answer that asks to wait more seconds is the last */
    bool tidies_up;       /* it is sent even after a cancel, but only once and briefly */
} HttpRequest;

typedef struct {
    long status;
    const GString *body; /* unless it went to the file; good until the next request */
} HttpAnswer;

/* Any answer is a success. After 429, a 5xx or a broken connection it waits, as long as Retry-After
 * asks, and tries again a few times. It follows no redirect. */
bool http_send(Http *http, const HttpRequest *request, HttpAnswer *answer, GError **error);

/* The values of a header of the last answer, with commas between; or NULL. */
char *http_header(Http *http, const char *name);

/* `text` for a part of a URL. */
char *http_escape(const char *text);

/* The same, but slashes stay. */
char *http_escape_path(const char *path);

/* A URL for messages: without its query and user, which may be secret. */
char *http_shown_url(const char *url);
