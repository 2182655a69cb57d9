/* Printing that is safe for a terminal: names, values and messages come from other people, and a
 * control code among them could rewrite the screen. Such codes are shown as \n or \u001b. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

#include "common/escaping.h"
#include "common/json.h"

/* The columns that escaped text takes. */
size_t terminal_width_of(const char *text);

/* Cuts escaped text to at most `width` columns, with an ellipsis. */
char *terminal_fit(const char *text, size_t width);

bool is_terminal(FILE *stream);

void print_text(FILE *stream, const char *text, TextLayout layout);

/* One line, to which the line break is added. */
void print_line(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Data for stdout: untouched, unless that is a terminal. */
void print_data(const char *bytes, size_t length);

/* Prints one document to stdout. */
void yaml_print(const json_t *value);
