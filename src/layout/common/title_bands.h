/* The titles of upright scales, in a band above them or, where they crowd, above and below. */
#pragma once

#include "chart/chart.h"

typedef struct {
    const Variable *variable;
    double x;              /* where it would be centred */
    double foot_offset_mm; /* added to that when it goes below a scale that slants */
    /* Found by title_bands_arrange. The origin's y is from the top of its band. */
    Block *block;
    Point origin;
    bool below;
} UprightTitle;

typedef struct {
    double top_mm, bottom_mm;
} TitleBands;

/* The width that the title of a variable would like, when `count` of them share the chart. */
double upright_title_width_mm(const Chart *chart, const Variable *variable, size_t count);

/* Fails if they do not fit across the chart. The blocks are the caller's either way. */
bool title_bands_arrange(const Chart *chart, UprightTitle *headers, size_t count,
                         TitleBands *bands);

/* Gives a scale the block of its title, and the place kept for it. */
void upright_title_attach(UprightTitle *header, Scale *scale, const Chart *chart, TitleBands bands);

/* The heights left for the scales. Below them is a strip for the names of any pivots. */
Range title_bands_leave(const Chart *chart, TitleBands bands, bool pivots);

/* Takes the bands out of the chart's area. */
void title_bands_reserve(Chart *chart, TitleBands bands);
