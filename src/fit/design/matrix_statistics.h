/* Variances, and the roots of inverse matrices. Matrices go by columns, and a symmetric one has
 * only its upper triangle. Free them with g_free. */
#pragma once

#include <stddef.h>

/* Of `count` values; `mean` may be NULL. */
double values_variance(const double *values, size_t count, double *mean);

/* Of `width` columns of `count` rows, from which it takes their `means`. */
double *covariance_new(double *columns, size_t count, size_t width, double *means);

/* scale × U⁻¹, for an upper triangle whose columns lie `stride` apart. */
double *triangle_inverse(const double *triangle, size_t stride, size_t size, double scale);

/* R, where R Rᵀ is the inverse of a symmetric matrix; NULL unless that is positive definite. */
double *inverse_root(const double *matrix, size_t size);
