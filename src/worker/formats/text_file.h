/* A text file, plain or gzip, as a window of UTF-8 that moves through it. */
#pragma once

#include "worker/engine/job.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct TextDecoder TextDecoder;

typedef struct {
    const char *next; /* the reader moves this; what is before it may be dropped */
    const char *end;  /* has a NUL */
    bool is_last;     /* nothing comes after `end` */
    TextDecoder *decoder;
} TextFile;

/* `encoding` is a name that iconv knows, or NULL for UTF-8. The window starts empty. */
TextFile *text_file_open(Job *job, const char *path, const char *encoding, GError **error);
void text_file_close(TextFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextFile, text_file_close)

/* For plain UTF-8 only: starts at this byte of the file, before anything was read; and the byte
 * that `next` is at. */
bool text_file_start_at(TextFile *file, int64_t offset, GError **error);
int64_t text_file_offset(const TextFile *file);

/* Adds to the window, or sets `is_last`. The window moves in memory. `line` is that of `next`, for
 * messages. A byte order mark is left out. */
bool text_file_extend(TextFile *file, int64_t line, GError **error);
