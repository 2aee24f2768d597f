/* The equations of a set of sheets: one for each value of the inputs that have each="...". */
#pragma once

#include "model/cases/case.h"
#include "spec/spec.h"

typedef struct {
    size_t input; /* of the whole Model */
    double value; /* as a case has it */
} HeldInput;

/* A description in which a <let> stands for each such input. The rest is the whole one's. */
typedef struct {
    Spec spec;
    Spec *made;   /* owns those lets */
    GArray *held; /* HeldInput */
    char *name;   /* for messages: "fy = 500" */
    char *title;  /* the same as markup, for whoever draws it to set */
    Model *model;
} Variant;

/* Variants, which the array frees, with the last such input changing fastest. It is empty if there
 * is no such input. `whole` is the Model of `spec`, and both must outlive them. */
GPtrArray *variants_new(const Spec *spec, const Model *whole, GError **error);

/* Whether a case of the whole Model belongs on its sheet. */
bool variant_holds(const Variant *variant, const Case *worked);
