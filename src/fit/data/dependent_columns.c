/* Columns that add nothing to those before them, found by a Cholesky factorisation that skips them.
 */
#include "fit/data/predictor_screening.h"

#include "base/names.h"
#include "numeric/arithmetic.h"

#include <cblas.h>

/* More variates than that are too many for any design, so they need not be compared. */
enum { MOST_NAMED = 4, ROWS_AT_ONCE = 256, MOST_VARIATES = 1000 };

/* Shares of a column's variance that others leave: nothing but the arithmetic's own error, and the
 * most that is put down to the rounding of the cells. */
static const double EXACT = 1e-10, ROUNDED = 5e-4;
/* A serial column is an input if it explains this share of what the others leave, with this t. */
static const double LEAST_SHARE = 0.25, LEAST_T = 4;

/* A column of numbers, or the indicator of one level. */
typedef struct {
    DotCandidate *owner;
    const double *values;
    double level; /* NaN for numbers */
    double step;  /* of the last decimal place in its cells; 0 for a level */
} Variate;

typedef struct {
    Variate *variates; /* the last is the outcome */
    size_t width, n_rows;
    double *products; /* about the means, or 0; the upper triangle, by columns */
    size_t *kept, rank;
    double *factor;  /* R of those kept, by columns of `width` */
    double *effects; /* the outcome along each of those */
} ColumnBasis;

static double last_place(const double *values, Rows rows)
{
    double scale = 1;
    for (size_t i = 0; i < MIN(rows.count, ROWS_AT_ONCE); i++) {
        const double value = values[rows_at(rows, i)];
        while (scale < 1e15 &&
               fabs(value * scale - round(value * scale)) > 1e-12 * fabs(value * scale))
            scale *= 10;
    }
    return 1 / scale;
}

static void add_variates(GArray *variates, DotCandidate *candidate, Rows rows)
{
    const Column *column = candidate->column;
    if (!column_is_text(column)) {
        const Variate own = {candidate, column->values, NAN, last_place(column->values, rows)};
        g_array_append_val(variates, own);
        return;
    }
    /* The first row's level is the reference, and those with no rows have no indicator. */
    g_autofree bool *seen = g_new0(bool, column->n_levels);
    for (size_t i = 0; i < rows.count; i++) {
        const double level = column->values[rows_at(rows, i)];
        if (i > 0 && !seen[(size_t)level])
            g_array_append_vals(variates, &(Variate){candidate, column->values, level, 0}, 1);
        seen[(size_t)level] = true;
    }
}

/* Sums about the first row do not cancel, as those about 0 might. */
static double *cross_products(const Variate *variates, size_t width, Rows rows, bool centred)
{
    double *products = g_new0(double, width *width);
    g_autofree double *sums = g_new0(double, width), *block = g_new(double, width *ROWS_AT_ONCE);
    for (size_t first = 0; first < rows.count; first += ROWS_AT_ONCE) {
        const size_t count = MIN(rows.count - first, ROWS_AT_ONCE);
        for (size_t j = 0; j < width; j++) {
            const Variate *variate = &variates[j];
            const bool number = isnan(variate->level);
            double *own = block + j * count, sum = 0;
            rows_gather(rows, first, count, variate->values,
                        !number   ? variate->level
                        : centred ? variate->values[rows_at(rows, 0)]
                                  : 0,
                        own);
            for (size_t i = 0; i < count; i++)
                sum += own[i] = number ? own[i] : own[i] == 0;
            sums[j] += sum;
        }
        cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, (int)width, (int)count, 1, block,
                    (int)count, 1, products, (int)width);
    }
    if (centred)
        cblas_dsyr(CblasColMajor, CblasUpper, (int)width, -1 / (double)rows.count, sums, 1,
                   products, (int)width);
    return products;
}

static double squares_of(const ColumnBasis *basis, size_t j)
{
    return basis->products[j * (basis->width + 1)];
}

static void solve(const ColumnBasis *basis, CBLAS_TRANSPOSE transpose, double *values)
{
    cblas_dtrsv(CblasColMajor, CblasUpper, transpose, CblasNonUnit, (int)basis->rank, basis->factor,
                (int)basis->width, values, 1);
}

/* Names the columns that have a part in the combination `weights`, which gives variate `j`. */
static char *reason_of(const ColumnBasis *basis, size_t j, const double *weights)
{
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t k = 0; k < basis->rank; k++) {
        DotCandidate *owner = basis->variates[basis->kept[k]].owner;
        if (square(weights[k]) * squares_of(basis, basis->kept[k]) >
                ROUNDED * squares_of(basis, j) &&
            owner != basis->variates[j].owner && !g_ptr_array_find(owners, owner, NULL)) {
            g_ptr_array_add(owners, owner);
            g_ptr_array_add(names, g_strdup_printf("'%s'", candidate_heading(owner)));
        }
    }
    g_autofree char *list = names_join((const char *const *)names->pdata, names->len);
    const bool partly = basis->variates[j].owner->column->n_levels > 2;
    return g_strdup_printf("%s %s", partly ? "with levels that follow from" : "following from",
                           names->len > 0 && names->len <= MOST_NAMED ? list : "other columns");
}

/* Adds variate `j` to those kept, or gives the reason why it adds nothing. */
static char *extend(ColumnBasis *basis, size_t j)
{
    const size_t width = basis->width, rank = basis->rank;
    double *own = basis->factor + rank * width;
    for (size_t k = 0; k < rank; k++)
        own[k] = basis->products[j * width + basis->kept[k]];
    solve(basis, CblasTrans, own);
    const double left = squares_of(basis, j) - cblas_ddot((int)rank, own, 1, own, 1);
    const double variance = left / (double)(basis->n_rows - rank - 1);
    const double share = variance * (double)(basis->n_rows - 1) / squares_of(basis, j);
    if (share <= ROUNDED) {
        g_autofree double *weights = g_memdup2(own, (rank + 1) * sizeof *own);
        solve(basis, CblasNoTrans, weights);
        double steps = square(basis->variates[j].step);
        for (size_t k = 0; k < rank; k++)
            steps += square(weights[k] * basis->variates[basis->kept[k]].step);
        /* Rounding alone leaves a twelfth of that. */
        if (share <= EXACT || variance <= steps / 6)
            return reason_of(basis, j, weights);
    }
    own[rank] = sqrt(left);
    basis->effects[rank] = (basis->products[(width - 1) * width + j] -
                            cblas_ddot((int)rank, own, 1, basis->effects, 1)) /
                           own[rank];
    basis->kept[basis->rank++] = j;
    return NULL;
}

/* Whether the variate that was added last says much of the outcome. */
static bool last_explains(const ColumnBasis *basis)
{
    const double own = square(basis->effects[basis->rank - 1]);
    const double left = squares_of(basis, basis->width - 1) -
                        cblas_ddot((int)basis->rank, basis->effects, 1, basis->effects, 1);
    return own > LEAST_SHARE * (own + left) &&
           own * (double)(basis->n_rows - basis->rank - 1) > square(LEAST_T) * left;
}

static bool mark(ColumnBasis *basis)
{
    bool any = false;
    size_t start = 0; /* the rank before the current candidate */
    /* With hardly more rows than columns, any column is a combination of the others. */
    for (size_t j = 0; j + 1 < basis->width && basis->rank + 2 < basis->n_rows; j++) {
        DotCandidate *owner = basis->variates[j].owner;
        if (j == 0 || owner != basis->variates[j - 1].owner)
            start = basis->rank;
        if (owner->reason || !isnormal(squares_of(basis, j)))
            continue;
        g_autofree char *reason = extend(basis, j);
        if (!reason && owner->serial && !last_explains(basis))
            reason = g_strdup(REASON_IDENTIFIER);
        if (reason && !owner->named) {
            owner->reason = g_steal_pointer(&reason);
            basis->rank = start;
            any = true;
        }
    }
    return any;
}

/* Whether the variates explain a tenth of the outcome, and beat chance by six of its standard
 * deviations. */
static bool all_explain(ColumnBasis *basis)
{
    for (size_t j = 0; j + 1 < basis->width && basis->rank + 2 < basis->n_rows; j++)
        if (isnormal(squares_of(basis, j)))
            g_free(extend(basis, j));
    const double rank = (double)basis->rank, total = squares_of(basis, basis->width - 1);
    const double explained = cblas_ddot((int)basis->rank, basis->effects, 1, basis->effects, 1);
    const double variance = (total - explained) / ((double)basis->n_rows - rank - 1);
    return explained > 0.1 * total && explained > (rank + 6 * sqrt(2 * rank)) * variance;
}

/* What `test` says of the candidates' empty basis; false if they are too many for any fit. */
static bool test_basis(bool (*test)(ColumnBasis *), const GPtrArray *candidates,
                       const Column *outcome, Rows rows, bool constant)
{
    g_autoptr(GArray) variates = g_array_new(FALSE, FALSE, sizeof(Variate));
    for (size_t i = 0; i < candidates->len && variates->len <= MOST_VARIATES; i++)
        add_variates(variates, candidates->pdata[i], rows);
    if (variates->len > MOST_VARIATES)
        return false;
    g_array_append_vals(variates, &(Variate){NULL, outcome->values, NAN, 0}, 1);
    const size_t width = variates->len;
    g_autofree double *products = cross_products((Variate *)variates->data, width, rows, constant);
    g_autofree double *factor = g_new(double, width *width), *effects = g_new0(double, width);
    g_autofree size_t *kept = g_new(size_t, width);
    return test(&(ColumnBasis){(Variate *)variates->data, width, rows.count, products, kept, 0,
                               factor, effects});
}

bool candidates_explain(const GPtrArray *candidates, const Column *outcome, Rows rows)
{
    return test_basis(all_explain, candidates, outcome, rows, true);
}

bool candidates_mark_dependent(const GPtrArray *candidates, const Column *outcome, Rows rows,
                               bool constant)
{
    return test_basis(mark, candidates, outcome, rows, constant);
}
