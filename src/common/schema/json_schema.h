/* Field tables as JSON Schema. The x- members tell the web app how to draw a form. */
#pragma once

#include "common/schema/field.h"

/* A named shape is added to `schemas`, and referred to. */
json_t *shape_to_schema(const Shape *shape, json_t *schemas);
json_t *field_to_schema(const Field *field, json_t *schemas);
