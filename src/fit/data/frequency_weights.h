/* Tables of counts, in which a row's weight is the number of tests that it stands for. */
#pragma once

#include "fit/data/dataset.h"

/* Whether the weights are whole numbers, in a likelihood. In least squares, they are precisions. */
bool dataset_has_counts(const Dataset *data);

/* In least squares, such weights are taken as the counts of tests that each row is the mean of. */
bool dataset_has_whole_weights(const Dataset *data);

/* The variance of one new test of a plain number, over that of a row of weight 1. Unless the
 * weights are whole, it is as precise as the table's rows are on average. */
double dataset_test_variance(const Dataset *data);

/* The tests that failed or, of two classes, had the event. 0 for any other outcome. */
size_t dataset_events(const Dataset *data);

/* A Dataset of counts as if each test had a row, so that folds and resamples part the tests. Very
 * many are listed in batches, which keep a weight. It borrows from `data`; free it with
 * listed_tests_free. */
Dataset *dataset_list_tests(const Dataset *data);
void listed_tests_free(Dataset *listed);
