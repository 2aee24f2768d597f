/* A scale while it is being graduated: the ticks so far, and how its stretches measure up. */
#pragma once

#include "chart/ticks/tick_request.h"

/* More than the largest page holds. A scale of mere rounding noise would take them without end. */
enum { MOST_TICKS = 2500 };

typedef struct {
    TickRequest request; /* with its defaults filled in */
    bool even;           /* straight, with equal lengths for equal steps */
    GArray *ticks;       /* Graduation; the caller's to free */
} TickEngine;

/* It has the tick at the start of the range. */
TickEngine engine_start(const TickRequest *request);

Point engine_place(const TickEngine *engine, double value);

/* The part of a stretch that is within the range, and whether there is any. */
Range engine_visible(const TickEngine *engine, Range stretch);
bool engine_shows(const TickEngine *engine, Range stretch);

/* The length that a stretch would have if the scale ran on past its ends. */
double engine_length_mm(const TickEngine *engine, Range stretch);

/* The same, but infinite for a sliver of `whole` at the end of an uneven scale. That says little:
 * by a turn it has no length. */
double engine_telling_length_mm(const TickEngine *engine, Range part, Range whole);

/* How far from its true place a reader puts a value, by interpolating evenly over a stretch. */
double engine_error_mm(const TickEngine *engine, Range stretch);

/* The length that a stretch needs to have a label at each end. */
double engine_label_room_mm(const TickEngine *engine, Range stretch, double step);

/* Ticks must be added in order of value. The second ignores the ends and what is beyond them. */
void engine_add(const TickEngine *engine, double value, TickRank rank);
void engine_add_inside(const TickEngine *engine, double value, TickRank rank);
