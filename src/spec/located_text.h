/* Some of the author's text, and where it was written. */
#pragma once

#include <stdbool.h>

typedef struct {
    char *name; /* of a <let> or a <case> */
    char *text;
    char *place;
    char *unit;      /* of a <let> */
    bool converts;   /* of an <equation>: units="convert" */
    bool is_caution; /* of a note: it is a <caution>, which is never omitted */
    double value;    /* of a <mark> */
} SpecText;
