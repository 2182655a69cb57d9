/* What every fuzz target has. A target aborts where it finds a fault. */
#pragma once

#include "common/error.h"
#include "common/json.h"

/* Each target defines this. Returns whether the input was a good one, and was read to its end. */
bool fuzz_one(const char *bytes, size_t length);

/* Starts the definition of what is called in the place of the function `name`. CMakeLists.txt
 * lists it for the linker. */
#define STAND_IN(result, name)                                                                     \
    typeof(name) __wrap_##name;                                                                    \
    result __wrap_##name

/* The bytes of an input that are not yet taken. */
typedef struct {
    const char *next;
    const char *end;
} Input;

static inline bool input_is_spent(const Input *input)
{
    return input->next == input->end;
}

/* Takes the bytes before the next `separator`, and that too; or all that is left. */
Input input_take_until(Input *input, char separator);

/* The same, as UTF-8 with no NUL, which is all that a document's field can hold. */
char *input_take_text(Input *input, char separator);

/* The same, as a decimal number; 0 if it is none. */
int64_t input_take_number(Input *input, char separator);

/* A step either succeeds, or fails with a message. */
void expect_outcome(bool succeeded, const GError *error);

/* A folder that is removed when the program ends. */
const char *scratch_folder(void);

/* What libFuzzer calls. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
