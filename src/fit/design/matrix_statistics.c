#include "fit/design/matrix_statistics.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>

double values_variance(const double *values, size_t count, double *mean)
{
    double total = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i];
    const double centre = total / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - centre) * (values[i] - centre);
    if (mean)
        *mean = centre;
    return squares / (double)count;
}

double *covariance_new(double *columns, size_t count, size_t width, double *means)
{
    for (size_t j = 0; j < width; j++) {
        double *column = columns + j * count;
        values_variance(column, count, &means[j]);
        for (size_t i = 0; i < count; i++)
            column[i] -= means[j];
    }
    double *covariance = g_new0(double, width *width);
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, (int)width, (int)count, 1 / (double)count,
                columns, (int)count, 0, covariance, (int)width);
    return covariance;
}

double *triangle_inverse(const double *triangle, size_t stride, size_t size, double scale)
{
    const int n = (int)size;
    double *inverse = g_new0(double, size *size);
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', n, n, triangle, (int)stride, inverse, n);
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', n, inverse, n);
    cblas_dscal(n * n, scale, inverse, 1);
    return inverse;
}

double *inverse_root(const double *matrix, size_t size)
{
    g_autofree double *factor = g_memdup2(matrix, size * size * sizeof *matrix);
    return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (int)size, factor, (int)size) == 0
               ? triangle_inverse(factor, size, size, 1)
               : NULL;
}
