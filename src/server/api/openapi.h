/* The API's OpenAPI 3.1 description, made from the routes and their field tables. */
#pragma once

#include "common/json.h"

json_t *openapi_document(void);
