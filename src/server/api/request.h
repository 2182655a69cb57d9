/* One HTTP request, as a route's handler sees it: who asks, and what, already validated. */
#pragma once

#include "server/access/passwords.h"
#include "server/care/metrics.h"
#include "server/items/kind.h"
#include "server/runs/runner.h"

/* What all requests share. */
typedef struct {
    Services services;
    Runner *runner;
    Doorman *doorman;
    Metrics *metrics;
    char *url; /* where it listens; NULL if on the socket alone */
} Core;

/* A connection that is silent for this long is closed. */
#define IDLE_SECONDS 60

typedef struct Route Route;

typedef struct {
    const Core *core;
    struct MHD_Connection *connection;
    bool is_local; /* it came through the data folder's socket */
    const char *method;
    const char *path;

    const Route *route;
    const Kind *kind; /* that {items} named; NULL for "items" */
    int64_t id;       /* {id} */
    int64_t version;  /* {version} */
    char *name;       /* {name} */

    Actor *actor;  /* NULL only on an open route */
    json_t *token; /* the token or session that was shown; or NULL */
    Item *item;    /* {items}/{id}, on which the actor has the route's right */
    json_t *query;
    json_t *body;
    GByteArray *bytes; /* the body as it came */
    char *spool_id;    /* the same, on a route that spools it */
    int64_t size;

    struct MHD_Response *response; /* once a handler has made its own */
    int status;                    /* if it is not the route's */
    json_t *headers;               /* to add to the answer */
} Request;

/* A request header, or NULL. Borrowed. */
const char *request_header(const Request *request, const char *name);

/* The query string's members: text, or a list where a name comes twice. */
json_t *request_arguments(const Request *request);

/* The client's socket, by which a job sees that it went away. */
Descriptor request_client(const Request *request);

/* The client's IP address, or "local". */
char *request_address(const Request *request);

/* From the query's `limit` and `offset`. */
Page request_page(const Request *request);

/* That page of a whole list, as {"items", "total"}. */
json_t *request_page_of(const Request *request, const json_t *all);

Transaction *request_read(const Request *request, GError **error);
Transaction *request_begin(const Request *request, GError **error);

/* Loads its item again inside the transaction, with the same check. */
Item *request_item(const Request *request, Transaction *transaction, GError **error);

/* Commits, and returns `answer`, which it takes. With a NULL `answer` it only fails. */
json_t *commit_with(Transaction *transaction, json_t *answer, GError **error);

/* Each makes the answer something other than JSON, and returns what the handler is to return. */
json_t *respond_with_file(Request *request, Descriptor *file, const char *type, GError **error);
json_t *respond_with_bytes(Request *request, GBytes *bytes, const char *type);

/* lines.c: an answer of JSON lines, each sent as it is made. `next` may block, and returns NULL at
 * the end. It is called after the handler has returned, while the request still lasts. */
typedef struct {
    char *(*next)(void *state);
    void *state;
    GDestroyNotify release;
} LineSource;
json_t *respond_with_lines(Request *request, LineSource source);

void request_add_header(Request *request, const char *name, const char *value);
