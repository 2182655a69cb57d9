/* The field tables that both the server and the worker know. Each file beside this one declares
 * one family. */
#pragma once

#include "common/schema/field.h"

/* columns.c */
extern const Shape column_shape;
extern const Shape sort_key_shape;
extern const Shape param_shape;

/* contracts.c: a union by `rule` */
extern const Shape contract_rule_shape;

/* nodes.c: a union by `op` */
extern const Shape node_shape;
extern const Shape computed_column_shape;
extern const Shape aggregation_shape;
extern const Shape pivot_shape;

/* destinations.c: a union by `type` */
extern const Shape destination_shape;

/* table_destination.c: one of its variants */
extern const Shape table_destination_shape;

/* origins.c: a union by `type`, the `source` of a datasource */
extern const Shape origin_shape;

/* reading.c: how a file is read */
extern const Shape reading_options_shape;

/* connections.c: a union by `type` */
extern const Shape connection_type_shape;

/* triggers.c: what a schedule and an automation share, and a schedule */
extern const Shape trigger_shape;
extern const Shape schedule_shape;

#define ENGINE_FIELD(name, help)                                                                   \
    {                                                                                              \
        name, FIELD_REFERENCE, help,                                                               \
            .kind = "connection", .role = ROLE_READS_FROM,                                         \
            .choices = CHOICES("postgresql", "trino", "clickhouse", "snowflake")                   \
    }

/* The `choices` of a reference to a database. */
#define DATABASE_TYPES                                                                             \
    CHOICES("postgresql", "mysql", "mariadb", "clickhouse", "trino", "oracle", "sqlserver",        \
            "snowflake", "odbc")

/* views.c: what the Viewer shows of a datasource */
extern const Shape view_shape;

/* Fields that stand in several tables. */
#define ORDER_BY_FIELD(text)                                                                       \
    {                                                                                              \
        "order_by", FIELD_OBJECT, text, FIELD_LIST, .shape = &sort_key_shape                       \
    }
#define CONTRACT_FIELD                                                                             \
    {                                                                                              \
        "contract", FIELD_OBJECT, "Rules that new data must keep.", FIELD_LIST,                    \
            .shape = &contract_rule_shape                                                          \
    }
#define PARAMS_FIELD                                                                               \
    {                                                                                              \
        "params", FIELD_OBJECT, "Values that a run may set, read as $name in SQL.", FIELD_MAP,     \
            .shape = &param_shape                                                                  \
    }
#define SCHEDULE_FIELD                                                                             \
    {                                                                                              \
        "schedule", FIELD_OBJECT, "When it runs by itself, with the rights of whoever sets this.", \
            .shape = &schedule_shape, .editor = "hidden"                                           \
    }
#define ZONE_FIELD                                                                                 \
    {                                                                                              \
        "zone", FIELD_TEXT, "The IANA time zone of its dates; by default the installation's."      \
    }
