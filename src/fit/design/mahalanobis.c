#include "fit/design/mahalanobis.h"

#include "formula/internal_formulas.h"
#include "numeric/arithmetic.h"
#include "numeric/javascript_writer.h"

#include <cblas.h>
#include <string.h>

typedef struct {
    Design *design;
    size_t first, count;
    const double *matrix;
    double centre[];
} Distance;

static double distance_body(const void *data, const double *values)
{
    const Distance *distance = data;
    const size_t count = distance->count;
    g_autofree double *row = g_memdup2(distance->centre, count * sizeof *row);
    for (size_t j = 0; j < distance->design->n_regressors; j++)
        row[distance->first + j] -= program_run(distance->design->regressors[j].program, values);
    double total = 0;
    for (size_t j = 0; j < count; j++)
        total += square(cblas_ddot((int)count, row, 1, distance->matrix + j * count, 1));
    return total;
}

static void distance_script(const void *data, Script *script)
{
    const Distance *distance = data;
    script_write(script, "squaredDistance(%v,%v,%u,[", distance->matrix,
                 distance->count * distance->count, distance->centre, distance->count,
                 distance->first);
    for (size_t j = 0; j < distance->design->n_regressors; j++)
        script_write(script, "f[%u](x),",
                     script_add(script, program_script, distance->design->regressors[j].program));
    script_write(script, "])");
}

static void distance_free(void *distance)
{
    design_unref(((Distance *)distance)->design);
    g_free(distance);
}

Function *design_distance(Design *design, size_t first, size_t count, const double *centre,
                          const double *matrix)
{
    if (!matrix)
        return formula_function("", "0/0", NULL);
    Distance *distance = g_malloc(sizeof *distance + count * sizeof *centre);
    *distance = (Distance){design_ref(design), first, count, matrix};
    memcpy(distance->centre, centre, count * sizeof *centre);
    return function_scripted(function_new(distance_body, distance, distance_free), distance_script);
}
