/* One node of a flow while it is compiled, and what a node's file may ask of it. */
#pragma once

#include "worker/engine/cast.h"
#include "worker/engine/relation.h"
#include "worker/engine/user_sql.h"
#include "worker/sql/builder.h"

typedef struct Step Step;
typedef struct NodeType NodeType;

/* A query that computes what one field of a node asks for, and nothing else that could fail. */
typedef struct {
    char *field;
    char *query;
} Probe;

struct Step {
    Job *job;
    const json_t *node;
    const NodeType *type;
    GPtrArray *inputs; /* of Step, in the node's order */

    /* The first input's relation to begin with; each step_define replaces it. NULL where the
     * columns cannot be known. */
    Relation *output;

    bool has_rows;     /* false where a check puts empty tables in the place of the data */
    bool needs_order;  /* something that reads it can tell the order of its rows */
    bool is_unsteady;  /* computing it again may give other rows, or another order */
    bool is_live;      /* it is, or comes from, a table that is read straight from a database */
    int readers;       /* nodes and sinks */
    int weight;        /* how many views the engine expands to read it */
    GPtrArray *probes; /* of Probe */
    GPtrArray *made;   /* the relations that it owns */
    json_t *examined;  /* the flow's, for lineage_trace; NULL unless the flow is traced */
};

Step *step_new(Job *job, const json_t *node, const NodeType *type);
void step_free(Step *step);

const char *step_id(const Step *step);
Step *step_input(const Step *step, size_t index);

/* An empty query. */
Sql *step_sql(const Step *step);

/* Whether another engine than DuckDB computes it. Its queries are DuckDB's SQL all the same. */
bool step_is_remote(const Step *step);

/* The exact casts that its engine can compute. */
const Casts *step_casts(const Step *step);

/* Makes `query` the step's output. It may read the output so far, and the inputs. */
bool step_define(Step *step, const Sql *query, GError **error);

/* The same, and quicker, for a query that only chooses or orders the rows of the output so far. */
bool step_define_rows(Step *step, const Sql *query, GError **error);

/* Makes `relation`, which it takes, the step's output. Fails if that is NULL. */
bool step_adopt(Step *step, Relation *relation);

/* Stores the output so far, before it is read more than once. Another engine computes it again. */
bool step_keep(Step *step, GError **error);

/* Stores it only if a second reading could differ from the first, or would repeat a join. */
bool step_settle(Step *step, GError **error);

/* Counts the rows of the output so far that meet `condition`; 0 unless the step `has_rows`. */
bool step_count(Step *step, const char *condition, int64_t *count, GError **error);

/* Fails, saying that the step's engine cannot give DuckDB's answer for `what`, which ends with a
 * sentence of advice. */
bool step_refuse(const Step *step, const char *field, const char *what, GError **error);

/* Adds a warning about one of the step's columns, naming the node. */
void step_warn(Step *step, const char *column, int64_t count, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Notes that `field` is at fault if `expression` fails on the output so far. */
void step_probe(Step *step, const char *field, const char *expression);

/* The same for a whole query. */
void step_probe_query(Step *step, const char *field, const char *query);

/* Says which field an error that is already set is about. Returns false. */
bool fail_in_field(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for an error in binding an expression beside its row's columns. */
bool fail_in_expression(GError **error, const char *field);

/* Puts the node `id`, which may be NULL, and the error's field before its message. Does nothing
 * a second time, or to an error that is no fault of a node. Returns false. */
bool fail_in_node(GError **error, const char *id);

/* That for the step's node, unless it is `unnamed`. */
bool fail_in_step(GError **error, const Step *step);
