/* Where a job's rows go. Each type is a file here and a line in sink.c. */
#pragma once

#include "worker/engine/relation.h"

/* One sink of a plan, from `prepare` to `deliver`. */
typedef struct {
    const json_t *plan;  /* its entry in the request's `sinks` */
    Relation *input;     /* borrowed */
    json_t *output;      /* its entry in `prepared` and `delivered` */
    void *state;         /* the type's own; release it with job_defer */
    void *earlier_state; /* that of the sink before it, as `prepare` left it */
} Sink;

typedef struct {
    const char *type;

    /* Optional. Finds the mistakes that the input's columns alone show. Reads no row. */
    bool (*check)(Job *job, Sink *sink, GError **error);

    /* Optional. Whether it takes the rows where another engine has them; else they are fetched. */
    bool (*takes_remote)(Job *job, const Sink *sink);

    /* Optional. The statement that such an engine is given for the sink, if that is no mere query.
     */
    char *(*statement)(Job *job, const Sink *sink, GError **error);

    /* Computes the rows and whatever can fail, writing only in the job's folder. */
    bool (*prepare)(Job *job, Sink *sink, GError **error);

    /* Only for an outside destination: sends what was prepared. */
    bool (*deliver)(Job *job, Sink *sink, GError **error);
} SinkType;

const SinkType *sink_type(const json_t *plan, GError **error);

/* For an output whose result has `rows`: applies its `if_empty`, and sets the output's `rows` and
 * `status`. Unless it is then skipped, check its contract next, with contract_enforce. */
bool sink_admit_rows(Sink *sink, int64_t rows, GError **error);
bool sink_is_skipped(const Sink *sink);

/* Puts the rows of its remote input in that one's place. See fetch_relation. */
bool sink_fetch_input(Job *job, Sink *sink, bool as_stream, GError **error);

/* Whether its `connection` is the flow's engine. */
bool sink_is_on_engine(Job *job, const Sink *sink);

/* For an interactive sink whose result is a small document. */
bool sink_write_result(Job *job, const json_t *result, GError **error);
