/* Sampling a Relation: the parameter that suits each scale, and grids of cases. */
#pragma once

#include "layout/curved/relation.h"
#include "numeric/scale_mapping.h"

typedef struct {
    const Relation *relation;
    /* The result's covers only what the inputs reach. An input's leaves out any long stretch that
     * gives no result in range. */
    ScaleParameter parameters[CURVED_SCALES];
} Parametrisation;

typedef enum {
    SAMPLE_READ,   /* its line must meet the result scale at its result */
    SAMPLE_BEYOND, /* its line must miss the result scale */
    SAMPLE_BARRED, /* nothing is claimed of it */
} SampleKind;

typedef struct {
    SampleKind kind;
    double t[CURVED_SCALES]; /* the parameter on each scale; a level's index */
    double weight;           /* of its miss in a fit; 1 at first */
} RelationSample;

/* Chooses parameters in which the relation is as near as may be to a plain sum. Fails if the
 * inputs give no spread of results within the result's range. */
bool parametrisation_init(Parametrisation *params, const Relation *relation);

/* Makes the result's parameter plain, and suits the inputs' to that. Fails, changing nothing, if it
 * is nearly plain already. */
bool parametrisation_make_plain(Parametrisation *params);

/* The case at these parameters of the inputs. */
RelationSample relation_sample(const Parametrisation *params, double t0, double t1);

/* Samples, none barred, on a grid of `side` by `side` (or finer, where little of it can be read)
 * and along the edge of the part that can be read. */
GArray *relation_samples_grid(const Parametrisation *params, size_t side);
