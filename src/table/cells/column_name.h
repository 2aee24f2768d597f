/* The name and unit of a column, and how the names that people type are matched to them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* From the strictest to the loosest. */
typedef enum {
    MATCH_HEADER,
    MATCH_NAME,
    MATCH_HEADER_LOOSELY,
    MATCH_NAME_LOOSELY,
    MATCH_NAME_AND_UNIT,
    MATCH_STEM, /* what comes before the first bracket */
    N_MATCHES,
} Match;

typedef struct {
    char *keys[N_MATCHES];
    char *unit;    /* may be NULL */
    bool is_ratio; /* its unit is given as a dash, as 1 or as "ratio" */
    size_t column; /* in the sheet */
} Heading;

/* `unit` is a cell of the row of units, or NULL. */
Heading *heading_new(const char *header, const char *unit, size_t column);

/* A name as it was typed, ready to be matched. */
Heading *heading_new_wanted(const char *name);

void heading_free(Heading *heading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heading, heading_free)

/* An empty array that owns its headings. */
GPtrArray *headings_new(void);

/* Counts the headings that match in the strictest way that any does, and gives the first two. */
size_t headings_match(const GPtrArray *headings, const Heading *wanted, size_t found[2]);

/* Counts the `wanted` that match any of the `headings`. */
size_t headings_count_matches(const GPtrArray *headings, const GPtrArray *wanted);

/* Whether the whole text is in brackets, as units often are. */
bool heading_is_bracketed(const char *text);
