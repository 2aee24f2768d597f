/* From a Model to the numbers that the search for a plan works on. */
#pragma once

#include "chart/chart.h"
#include "layout/parallel/plan.h"

/* From the side of the frame to where a plan's x is 0. */
#define CHAIN_SIDE_MM 0.5

/* A term as a chain sees it. */
typedef struct {
    Function *curve;
    double middle; /* of its scores */
} ChainTerm;

/* Fills `terms`, one for each term, and all of `chain` but its height. */
void chain_init(Chain *chain, ChainTerm *terms, const Chart *chart);

/* How far the things behind the first result's line reach: a second result, then bands. */
double chain_second_result_mm(const Chart *chart);
double chain_classes_offset_mm(const Chart *chart);

/* The length that an input should have, if the page allows. */
double chain_wanted_mm(const Chart *chart, const Variable *variable);

/* What each kind of line needs around it, on a chart of so many titles. */
Clearance chain_input_clearance(const Chart *chart, const Variable *variable, size_t titles);
Clearance chain_result_clearance(const Chart *chart, size_t titles);
Clearance chain_pivot_clearance(const Chart *chart, double span);

/* `rises` is whether the variable's part in the sum rises with it. */
LinePins chain_pins(const Chart *chart, const Variable *variable, bool rises);
