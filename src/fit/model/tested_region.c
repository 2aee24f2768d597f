#include "fit/model/tested_region.h"

#include "fit/design/mahalanobis.h"
#include "fit/design/matrix_statistics.h"
#include "numeric/javascript_writer.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

enum { STRIP_ROWS = 256, LEAST_TIED_ROWS = 10 };
/* Of two inputs, with the others free or held: each then explains half the variance of the other.
 */
static const double TIED_CORRELATION = 0.7;
/* Added to each variance, as a share of it, for columns that are collinear under a ridge. */
static const double JITTER = 1e-10;

static const double WIDER_MARGIN = 1.05;

/* As covariance_new, but it has an inverse. */
static double *jittered_covariance(double *columns, size_t count, size_t width, double *means)
{
    double *covariance = covariance_new(columns, count, width, means);
    for (size_t j = 0; j < width; j++) {
        double *variance = &covariance[j * width + j];
        *variance = *variance > 0 ? *variance * (1 + JITTER) : 1;
    }
    return covariance;
}

/* Distances are Mahalanobis's, squared, among the regressors. A row's leverage is (1 + distance)/n.
 */
typedef struct {
    Design *design;
    double *means;
    double *root; /* U⁻¹, where UᵀU is the covariance */
    Function *distance;
    double edge;             /* beyond it a case is remote, whatever rows lie there */
    double furthest_sampled; /* of the rows that gave it */
    double *furthest;        /* of all the rows: found only if a case lies beyond those */
} TestedRegion;

static double furthest_of(const TestedRegion *region, Rows rows)
{
    const size_t width = region->design->n_regressors;
    g_autofree double *strip = g_new(double, STRIP_ROWS *width);
    double furthest = 0;
    for (size_t first = 0; first < rows.count; first += STRIP_ROWS) {
        const size_t count = MIN(rows.count - first, STRIP_ROWS);
        for (size_t j = 0; j < width; j++)
            design_fill(region->design, j, rows, first, count, region->means[j], strip + j * count);
        cblas_dtrmm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, (int)count,
                    (int)width, 1, region->root, (int)width, strip, (int)count);
        for (size_t i = 0; i < count; i++)
            furthest = fmax(furthest,
                            cblas_ddot((int)width, strip + i, (int)count, strip + i, (int)count));
    }
    /* So that rounding does not set a row apart from itself. */
    return furthest * (1 + 1e-6);
}

static double furthest_of_all(const TestedRegion *region)
{
    double **known = (double **)&region->furthest;
    if (g_once_init_enter(known)) {
        const double furthest = furthest_of(region, dataset_rows(region->design->data));
        g_once_init_leave(known, g_memdup2(&furthest, sizeof furthest));
    }
    return **known;
}

static double remoteness_body(const void *data, const double *values)
{
    const TestedRegion *region = data;
    const double distance = function_at(region->distance, values);
    return distance > region->edge ||
                   (distance > region->furthest_sampled && distance > furthest_of_all(region))
               ? (1 + distance) / (1 + (double)region->design->n_regressors)
               : 0;
}

static void remoteness_script(const void *data, Script *script)
{
    const TestedRegion *region = data;
    script_write(script, "{const d=%f(x);return d>%n?(1+d)/(1+%u):0}", region->distance,
                 fmin(furthest_of_all(region), region->edge), region->design->n_regressors);
}

static void region_free(void *data)
{
    TestedRegion *region = data;
    design_unref(region->design);
    function_unref(region->distance);
    g_free(region->means);
    g_free(region->root);
    g_free(region->furthest);
    g_free(region);
}

/* A few stray rows do not make the cases near them sure. So with a bound, the region also ends
 * where the leverage h is twice the mean, and the exact margin, which goes as √(1 + h), is clearly
 * wider than the scale's. */
static double edge_of(const Design *design)
{
    const double n = (double)design->data->n_rows, mean = (double)(design->n_regressors + 1) / n;
    const double leverage = fmax(2 * mean, (1 + mean) * WIDER_MARGIN * WIDER_MARGIN - 1);
    return design->data->options->bounds ? n * leverage - 1 : INFINITY;
}

Function *remoteness_new(Design *design)
{
    const size_t width = design->n_regressors;
    if (width == 0)
        return NULL;
    g_auto(OwnRows) rows = rows_sample(design->data);
    g_autofree double *columns = design_columns(design, rows), *means = g_new(double, width);
    g_autofree double *covariance = jittered_covariance(columns, rows.count, width, means);
    double *root = inverse_root(covariance, width);
    if (!root)
        return NULL;
    TestedRegion *region = g_new(TestedRegion, 1);
    *region =
        (TestedRegion){design_ref(design), g_steal_pointer(&means), root, .edge = edge_of(design)};
    region->distance = design_distance(design, 0, width, region->means, root);
    region->furthest_sampled = furthest_of(region, rows);
    return function_scripted(function_new(remoteness_body, region, region_free), remoteness_script);
}

static bool correlated(const double *matrix, size_t width, size_t a, size_t b)
{
    return fabs(matrix[b * width + a]) >=
           TIED_CORRELATION * sqrt(matrix[a * width + a] * matrix[b * width + b]);
}

size_t *tied_inputs_new(const Model *model)
{
    const size_t width = model->n_inputs, count = model->n_rows;
    size_t *first = g_new(size_t, width);
    for (size_t j = 0; j < width; j++)
        first[j] = j;
    if (count < MAX(LEAST_TIED_ROWS, 2 * width))
        return first;
    /* Levels have no order, and a derived input is tied by its definition. */
    g_autofree double *columns = g_new0(double, count *width), *means = g_new(double, width);
    for (size_t j = 0; j < width; j++)
        for (size_t i = 0;
             i < count && model->inputs[j].n_levels <= 2 && !model->inputs[j].derivation; i++)
            columns[j * count + i] = model->rows[i * width + j];
    g_autofree double *covariance = jittered_covariance(columns, count, width, means);
    g_autofree double *inverse = g_memdup2(covariance, width * width * sizeof *covariance);
    const bool inverted =
        LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (int)width, inverse, (int)width) == 0 &&
        LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'U', (int)width, inverse, (int)width) == 0;
    for (size_t b = 0; b < width; b++)
        for (size_t a = 0; a < b; a++) {
            if (!correlated(covariance, width, a, b) &&
                !(inverted && correlated(inverse, width, a, b)))
                continue;
            const size_t kept = MIN(first[a], first[b]), merged = MAX(first[a], first[b]);
            for (size_t j = 0; j < width; j++)
                first[j] = first[j] == merged ? kept : first[j];
        }
    return first;
}
