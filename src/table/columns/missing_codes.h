/* Codes for a missing value, such as -999: those that are declared, and those that should be. */
#pragma once

#include "table/cells/column_name.h"

typedef struct {
    GArray *numbers;  /* double */
    GPtrArray *texts; /* as words_key gives them */
} Codes;

/* Reads the codes for `column` from a list such as "-999 9999, not tested, bp=0", where the name of
 * one of the `headings` before = limits a code to that one. `list` may be NULL. */
Codes codes_parse(const char *list, const GPtrArray *headings, const Heading *column);
void codes_clear(Codes *codes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Codes, codes_clear)

bool codes_have_number(const Codes *codes, double value);
bool codes_have_text(const Codes *codes, const char *text);

typedef struct {
    double value;
    size_t count, first; /* its first row */
    double rest_min, rest_max;
} SuspectedCode;

/* Finds a repeated negative or all-nines value, not listed in `real`, that is further from the
 * other values than they are wide. */
bool codes_find_suspect(const double *values, size_t count, const Codes *real,
                        SuspectedCode *suspect);
