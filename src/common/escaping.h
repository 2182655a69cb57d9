/* Spells out what could rewrite a screen: control codes, and marks that reorder text. */
#pragma once

#include <glib.h>

typedef enum {
    TEXT_INLINE, /* line breaks and tabs are escaped too */
    TEXT_LINES,
} TextLayout;

/* `length` may be -1. Bytes that are no UTF-8 become U+FFFD. */
char *terminal_escape(const char *text, gssize length, TextLayout layout);
