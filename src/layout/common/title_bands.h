/* The titles of upright scales, in a band above them or, where they crowd, above and below. */
#pragma once

#include "chart/chart.h"

typedef struct {
    const Variable *variable;
    double x;              /* where it would be centred */
    double foot_offset_mm; /* added to that when it goes below a scale that slants */
    /* Found by headers_arrange. The origin's y is from the top of its band. */
    Block *block;
    Point origin;
    bool below;
} Header;

typedef struct {
    double top_mm, bottom_mm;
} Bands;

/* The width that the title of a variable would like, when `count` of them share the chart. */
double header_width_mm(const Chart *chart, const Variable *variable, size_t count);

/* Fails if they do not fit across the chart. The blocks are the caller's either way. */
bool headers_arrange(const Chart *chart, Header *headers, size_t count, Bands *bands);

/* Gives a scale the block of its header, and the place kept for it. */
void header_attach(Header *header, Scale *scale, const Chart *chart, Bands bands);

/* The heights left for the scales. Below them is a strip for the names of any pivots. */
Range headers_leave(const Chart *chart, Bands bands, bool pivots);

/* Takes the bands out of the chart's area. */
void headers_reserve(Chart *chart, Bands bands);
