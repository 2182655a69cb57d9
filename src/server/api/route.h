/* A route: what it takes, who may call it, and what it answers. routes/ has a file for each family.
 * The router enforces all of it before the handler runs, and OpenAPI is made from it. */
#pragma once

#include "server/api/request.h"

typedef enum {
    ACCESS_SIGNED_IN,
    ACCESS_OPEN,
    ACCESS_ADMIN,
} Access;

typedef enum {
    BODY_VALIDATED, /* JSON of the route's `body`, if it has one */
    BODY_DOCUMENT,  /* a JSON object that the handler validates */
    BODY_ROWS,      /* like the first, but its `rows` are for a worker, from the request's bytes */
    BODY_UNPARSED,  /* JSON that the handler parses, from the request's bytes */
    BODY_SPOOLED,   /* any bytes, written to a file as they come */
} BodyHandling;

struct Route {
    const char *method;

    /* {id} and {version} are numbers, and {name} is any segment. {items} is "items" or a kind's
     * route; with an {id}, the router loads that item. */
    const char *path;

    /* Returns the answer. */
    json_t *(*handle)(Request *request, GError **error);
    const char *summary;

    Access access;
    const Kind *kind;                /* the one kind that {items} may be; NULL for any */
    bool (*suits)(const Kind *kind); /* or those that it is documented for */
    Right right;                     /* needed on the item; VIEW if 0 */
    bool only_reads;                 /* a POST that a read-only token may send */

    const Shape *query;
    const Shape *body;
    BodyHandling body_handling;

    int status;          /* 200 if 0 */
    const Shape *answer; /* NULL for a file */
    bool is_list;        /* it answers with a page of those, and takes `limit` and `offset` */
};

/* Each family's table ends with an empty entry. The list ends with NULL. */
extern const Route *const route_families[];

/* `limit` and `offset` */
extern const Shape page_shape;

/* The fields that the route's query string may have. */
Shape route_query_shape(const Route *route);

/* Finds the request's route, authenticates it, and checks its rights and its query. */
bool route_admit(Request *request, GError **error);

/* Validates the body, which has all come, and calls the handler. */
json_t *route_perform(Request *request, GError **error);
