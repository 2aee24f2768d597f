#include "fit/test_to_predicted.h"

#include <math.h>

/* EN 1990, Annex D: b is the least-squares slope through the origin, and V_δ comes from the
 * variance of the ratios' logarithms. Weights count relative to their mean. */
TestRatios ratios_of(const Dataset *data, Rows rows, const double *predicted)
{
    const TestRatios none = {NAN, NAN, NAN, NAN};
    if (data->kind != OUTCOME_NUMBER || rows.count < 2)
        return none;
    const double total = rows_weight(data, rows), n = (double)rows.count;
    double mean = 0, mean_log = 0, products = 0, squares = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rows_at(rows, i);
        const double y = data->y[row], share = dataset_weight(data, row) / total;
        if (!(y > 0 && predicted[i] > 0))
            return none;
        mean += share * y / predicted[i];
        mean_log += share * log(y / predicted[i]);
        products += share * y * predicted[i];
        squares += share * predicted[i] * predicted[i];
    }
    double variance = 0, log_variance = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rows_at(rows, i);
        const double ratio = data->y[row] / predicted[i];
        const double share = dataset_weight(data, row) / total * n / (n - 1);
        variance += share * pow(ratio - mean, 2);
        log_variance += share * pow(log(ratio) - mean_log, 2);
    }
    return (TestRatios){mean, sqrt(variance) / mean, products / squares, sqrt(expm1(log_variance))};
}
