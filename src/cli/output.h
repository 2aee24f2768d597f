/* Writing results. A file is replaced whole or not at all, and never when it is an input.
 *
 * Commands may also print to stdout as they please: it is flushed and checked when they return. */
#pragma once

#include "cli/command.h"
#include "page/document/tabular.h"

#include <jansson.h>

/* Whether any -o has one of these Formats. */
bool output_wanted(const Call *call, unsigned formats);

/* To `path` or, if that is NULL, to standard output. */
bool output_bytes(const Call *call, const char *path, const void *bytes, size_t size,
                  GError **error);
bool output_text(const Call *call, const char *path, const char *text, GError **error);
/* Takes `tabular`. */
bool output_csv(const Call *call, const char *path, Tabular *tabular, GError **error);

/* Takes `value`. Numbers keep their full precision. json_real() gives NULL for a NaN or an
 * infinity, and json_object_set_new() then leaves the key out, which is what is wanted. */
bool output_json(const Call *call, const char *path, json_t *value, GError **error);

/* Takes `value`, and writes it to every -o that is JSON and, with --json, to standard output. */
bool output_json_as_asked(const Call *call, json_t *value, GError **error);

/* Renders each Page of `pages` to every -o that is a PDF, SVG or PNG. `title` may be NULL. */
bool output_pages(Call *call, const GPtrArray *pages, const char *title, GError **error);
