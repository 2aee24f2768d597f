/* Cox's partial likelihood, with Efron's rule for ties: where d rows fail at once, the k-th of them
 * meets a risk set from which k/d of each has gone.
 *
 * The intercept drops out of the likelihood. Its parameter is held, and only centres the sum. */
#include "fit/regression/likelihood.h"
#include "numeric/sort.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

/* Rows are summed side by side in chunks of whole risk sets, which depend on the rows alone. */
enum { MOST_CHUNKS = 16, LEAST_CHUNK_ROWS = 8192 };

/* Where a chunk starts, and so where the one before it ends. */
typedef struct {
    size_t row;
    size_t n_times; /* of failure, from here on */
    double hazard;  /* the sum of their shares */
} CoxChunk;

/* The rows, latest first, so that each risk set is the last one and a few rows more. */
typedef struct {
    const ModelMatrix *matrix;
    size_t n_rows, p; /* p regressors */
    guint32 *ranks;   /* of each of the Problem's rows */
    guint8 *flags;
    double *x;                /* by rows, in the matrix's frame */
    bool framed;              /* whether it had a frame when `x` was filled */
    double *weights, *offset; /* may be NULL */
    double *risks;            /* weight × exp(sum), at the last parameters */
    BaselineHazard *hazard;   /* likewise, but with each time's own share of the hazard */
    double *own_shares;       /* the part of that share which the rows that fail then meet */
    CoxChunk chunks[MOST_CHUNKS + 1];
    size_t n_chunks;
} Cox;

enum { FAILED = 1, LAST_OF_RISK_SET = 2 };

static void cox_clear(Cox *cox)
{
    g_free(cox->ranks);
    g_free(cox->flags);
    g_free(cox->x);
    g_free(cox->weights);
    g_free(cox->offset);
    g_free(cox->risks);
    g_free(cox->own_shares);
    hazard_free(cox->hazard);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cox, cox_clear)

static double *in_order(const Cox *cox, const double *column)
{
    double *values = column ? g_new(double, cox->n_rows) : NULL;
    for (size_t i = 0; column && i < cox->n_rows; i++)
        values[cox->ranks[i]] = column[rows_at(cox->matrix->problem->rows, i)];
    return values;
}

static void copy_block(const void *data, RowBlock block, double *totals G_GNUC_UNUSED)
{
    const Cox *cox = data;
    const size_t n = (size_t)block.n_rows;
    for (size_t i = 0; i < n; i++) {
        double *row = cox->x + cox->ranks[block.first + i] * cox->p;
        for (size_t j = 0; j < cox->p; j++)
            row[j] = block.x[(j + 1) * n + i];
    }
}

static void copy_matrix(Cox *cox)
{
    if (cox->x && cox->framed == (cox->matrix->frame != NULL))
        return;
    cox->x = g_renew(double, cox->x, cox->n_rows * cox->p);
    cox->framed = cox->matrix->frame != NULL;
    g_free(matrix_sum(cox->matrix, copy_block, cox, 1));
}

static void cox_init(Cox *cox, const ModelMatrix *matrix)
{
    const Problem *problem = matrix->problem;
    const Dataset *data = problem->design->data;
    const size_t n = problem->rows.count;
    *cox = (Cox){matrix,
                 n,
                 matrix->width - 1,
                 g_new(guint32, n),
                 .flags = g_new0(guint8, n),
                 .risks = g_new(double, n)};
    double *times = cox->risks;
    rows_gather(problem->rows, 0, n, problem->response, 0, times);
    g_autofree guint32 *places = sort_places(times, n);
    for (size_t i = 0; i < n; i++)
        cox->ranks[places[i]] = (guint32)(n - 1 - i);
    for (size_t i = 0; i < n; i++) {
        times[cox->ranks[i]] = problem->response[rows_at(problem->rows, i)];
        cox->flags[cox->ranks[i]] = data->status[rows_at(problem->rows, i)] != 0;
    }
    size_t count = 0;
    for (size_t i = 0, failed = 0; i < n; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.*): it takes the bytes of g_new0 to be unset
        failed |= cox->flags[i];
        if (i + 1 < n && times[i + 1] == times[i])
            continue;
        cox->flags[i] |= failed ? LAST_OF_RISK_SET : 0;
        count += failed;
        failed = 0;
    }
    cox->hazard = hazard_new(count);
    cox->own_shares = g_new(double, count);
    cox->chunks[0].n_times = count;
    for (size_t i = 0; i < n; i++) {
        if (!(cox->flags[i] & LAST_OF_RISK_SET))
            continue;
        cox->hazard->times[--count] = times[i];
        if (count == 0 ||
            i + 1 - cox->chunks[cox->n_chunks].row > MAX(n / MOST_CHUNKS, LEAST_CHUNK_ROWS))
            cox->chunks[++cox->n_chunks] = (CoxChunk){i + 1, count, 0};
    }
    cox->weights = in_order(cox, data->weights);
    cox->offset = in_order(cox, data->offset);
}

static double weight_of(const Cox *cox, size_t i)
{
    return cox->weights ? cox->weights[i] : 1;
}

/* Sets the risks of some rows, and adds them and their products with x to `carried`. Gives the
 * weighted total of the failures' sums. */
static double set_risks(const Cox *cox, const double *parameters, size_t first, size_t end,
                        double *restrict carried)
{
    double total = 0;
    for (size_t i = first; i < end; i++) {
        const double *x = cox->x + i * cox->p;
        double sum = parameters[0] + (cox->offset ? cox->offset[i] : 0);
        for (size_t j = 0; j < cox->p; j++)
            sum += parameters[j + 1] * x[j];
        const double risk = cox->risks[i] = weight_of(cox, i) * exp(sum);
        total += (cox->flags[i] & FAILED) * weight_of(cox, i) * sum;
        for (size_t j = 0; carried && j <= cox->p; j++)
            carried[j] += j < cox->p ? risk * x[j] : risk;
    }
    return total;
}

/* One time at which rows fail. With f = k/d, D = the risk that the k-th meets, and w the failures'
 * mean weight, the sums are over k. */
typedef struct {
    size_t index;            /* among the hazard's times */
    size_t end;              /* of its rows */
    double risk;             /* of the whole set */
    double *all, *own;       /* Σ risk × x over the set, and over the rows that fail */
    double weight;           /* of the rows that fail */
    double logs;             /* Σ w log D */
    double share, own_share; /* Σ w/D and Σ w (1 − f)/D */
    double squares[3];       /* Σ w/D², Σ w f/D² and Σ w f²/D² */
} RiskSet;

static RiskSet risk_set_first(const Cox *cox)
{
    double *sums = g_new0(double, 2 * cox->p);
    return (RiskSet){.index = cox->hazard->count, .all = sums, .own = sums + cox->p};
}

static void risk_set_clear(RiskSet *set)
{
    g_free(set->all);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RiskSet, risk_set_clear)

/* Moves to the time before, if there is one. */
static bool risk_set_next(const Cox *cox, RiskSet *set)
{
    if (set->index == 0)
        return false;
    const size_t p = cox->p;
    double *restrict all = set->all, *restrict own = set->own;
    double own_risk = 0, weight = 0, risk = set->risk;
    size_t n_failed = 0, i = set->end;
    do {
        const double *x = cox->x + i * p, row_risk = cox->risks[i];
        risk += row_risk;
        for (size_t j = 0; j < p; j++)
            all[j] += row_risk * x[j];
        if (!(cox->flags[i] & FAILED))
            continue;
        for (size_t j = 0; j < p; j++)
            own[j] = (n_failed > 0 ? own[j] : 0) + row_risk * x[j];
        n_failed++, own_risk += row_risk, weight += weight_of(cox, i);
    } while (!(cox->flags[i++] & LAST_OF_RISK_SET));
    *set = (RiskSet){set->index - 1, i, risk, all, own, .weight = weight};
    const double mean = weight / (double)n_failed;
    for (size_t k = 0; k < n_failed; k++) {
        const double f = (double)k / (double)n_failed, met = risk - f * own_risk;
        const double share = mean / met, squared = share / met;
        set->logs += mean * log(met);
        set->share += share, set->own_share += (1 - f) * share;
        set->squares[0] += squared, set->squares[1] += f * squared;
        set->squares[2] += f * f * squared;
    }
    return true;
}

/* Adds factor × v vᵀ to the curvature of the slopes, for many vectors at once. */
typedef struct {
    int p, count;
    double *vectors, *scaled, *curvature;
} OuterSum;

static void outer_flush(OuterSum *sum)
{
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, sum->p, sum->p, sum->count, 1,
                sum->vectors, sum->p, sum->scaled, sum->p, 1, sum->curvature, sum->p + 1);
    sum->count = 0;
}

/* v is `a` − `part` × `b`. */
static inline void outer_add(OuterSum *sum, double factor, const double *a, double part,
                             const double *b)
{
    double *restrict vector = sum->vectors + (ptrdiff_t)sum->count * sum->p;
    double *restrict scaled = sum->scaled + (ptrdiff_t)sum->count * sum->p;
    for (int j = 0; j < sum->p; j++) {
        vector[j] = a[j] - part * b[j];
        scaled[j] = factor * vector[j];
    }
    if (++sum->count == BLOCK_ROWS)
        outer_flush(sum);
}

/* One sum of the derivatives. */
typedef struct {
    Cox *cox;
    const double *parameters;
    double *totals[MOST_CHUNKS];
    double *carried[MOST_CHUNKS + 1]; /* as by set_risks, for the rows before each chunk */
} CoxPass;

static OuterSum outer_new(const CoxPass *pass, size_t chunk)
{
    const size_t p = pass->cox->p, block = BLOCK_ROWS * p;
    double *vectors = g_new(double, 2 * block);
    return (OuterSum){(int)p, 0, vectors, vectors + block,
                      derivatives_in(pass->totals[chunk], p + 1).curvature + p + 2};
}

static void outer_finish(OuterSum *sum)
{
    outer_flush(sum);
    g_free(sum->vectors);
}

static void add_risks(void *data, size_t chunk)
{
    CoxPass *pass = data;
    const Cox *cox = pass->cox;
    pass->totals[chunk] = g_new0(double, derivatives_size(cox->p + 1));
    pass->carried[chunk + 1] = chunk + 1 < cox->n_chunks ? g_new0(double, cox->p + 1) : NULL;
    *pass->totals[chunk] = set_risks(cox, pass->parameters, cox->chunks[chunk].row,
                                     cox->chunks[chunk + 1].row, pass->carried[chunk + 1]);
}

/* Takes off the outer products of the risk sets' means, and keeps their shares of the hazard. */
static void add_risk_sets(void *data, size_t chunk)
{
    const CoxPass *pass = data;
    const Cox *cox = pass->cox;
    CoxChunk *own = &pass->cox->chunks[chunk];
    OuterSum outer = outer_new(pass, chunk);
    g_auto(RiskSet) set = risk_set_first(cox);
    set.index = own->n_times, set.end = own->row;
    if (chunk > 0) {
        memcpy(set.all, pass->carried[chunk], cox->p * sizeof *set.all);
        set.risk = pass->carried[chunk][cox->p];
    }
    double logs = 0, hazard = 0;
    while (set.index > own[1].n_times && risk_set_next(cox, &set)) {
        logs += set.logs, hazard += set.share;
        cox->hazard->hazards[set.index] = set.share;
        cox->own_shares[set.index] = set.own_share;
        const double part = set.squares[1] / set.squares[0];
        outer_add(&outer, -set.squares[0], set.all, part, set.own);
        if (part > 0)
            outer_add(&outer, part * set.squares[1] - set.squares[2], set.own, 0, set.own);
    }
    outer_finish(&outer);
    *pass->totals[chunk] -= logs, own->hazard = hazard;
}

/* Each row counts by the failures that are expected of it. */
static void add_rows(void *data, size_t chunk)
{
    const CoxPass *pass = data;
    const Cox *cox = pass->cox;
    const CoxChunk next = cox->chunks[chunk + 1];
    double *restrict gradient = derivatives_in(pass->totals[chunk], cox->p + 1).gradient + 1;
    OuterSum outer = outer_new(pass, chunk);
    double hazard = next.hazard, own_hazard = 0;
    for (size_t i = next.row, index = next.n_times; i-- > cox->chunks[chunk].row;) {
        if (cox->flags[i] & LAST_OF_RISK_SET) {
            own_hazard = hazard + cox->own_shares[index];
            hazard += cox->hazard->hazards[index++];
        }
        const bool failed = cox->flags[i] & FAILED;
        const double expected = cox->risks[i] * (failed ? own_hazard : hazard);
        const double residual = failed * weight_of(cox, i) - expected, *x = cox->x + i * cox->p;
        for (size_t j = 0; j < cox->p; j++)
            gradient[j] += residual * x[j];
        outer_add(&outer, expected, x, 0, x);
    }
    outer_finish(&outer);
}

/* The rows after the last chunk were stopped before any failure, and have no say. */
static double *differentiate(void *data, const double *parameters,
                             const double *information G_GNUC_UNUSED)
{
    Cox *cox = data;
    const size_t count = cox->p + 1, n_chunks = cox->n_chunks;
    const Work *work = cox->matrix->problem->work;
    copy_matrix(cox);
    CoxPass pass = {cox, .parameters = parameters};
    work_run(work, NULL, n_chunks, add_risks, &pass);
    for (size_t chunk = 2; chunk < n_chunks; chunk++)
        cblas_daxpy((int)count, 1, pass.carried[chunk - 1], 1, pass.carried[chunk], 1);
    work_run(work, NULL, n_chunks, add_risk_sets, &pass);
    for (size_t chunk = n_chunks; chunk-- > 0;)
        cox->chunks[chunk].hazard += cox->chunks[chunk + 1].hazard;
    work_run(work, NULL, n_chunks, add_rows, &pass);
    for (size_t chunk = 1; chunk < n_chunks; chunk++) {
        cblas_daxpy((int)derivatives_size(count), 1, pass.totals[chunk], 1, pass.totals[0], 1);
        g_free(pass.totals[chunk]);
        g_free(pass.carried[chunk]);
    }
    derivatives_in(pass.totals[0], count).curvature[0] = 1;
    return pass.totals[0];
}

static void start(void *data, const double *estimates, double *parameters)
{
    const ModelMatrix *matrix = ((const Cox *)data)->matrix;
    for (size_t j = 0; j < matrix->width; j++)
        parameters[j] = estimates ? estimates[j] : 0;
    matrix_to_parameters(matrix, parameters);
    parameters[0] = -matrix_mean_offset(matrix);
}

/* As R's survfit has them (Tsiatis, 1981). */
static void add_cells(const Cox *cox)
{
    BaselineHazard *hazard = cox->hazard;
    const size_t p = cox->p, size = CELL_MEANS + p;
    hazard->n_cells = MIN(hazard->count, MOST_HAZARD_CELLS), hazard->n_regressors = p;
    hazard->cells = g_new0(double, hazard->n_cells *size);
    g_auto(RiskSet) set = risk_set_first(cox);
    while (risk_set_next(cox, &set)) {
        double *cell = hazard_cell(hazard, set.index);
        cell[CELL_VARIANCE] += set.squares[0];
        cell[CELL_HAZARD] += set.share;
        for (size_t j = 0; j < p; j++)
            cell[CELL_MEANS + j] += set.squares[0] * set.all[j] - set.squares[1] * set.own[j];
    }
    for (size_t i = size; i < hazard->n_cells * size; i++)
        hazard->cells[i] += hazard->cells[i - size];
    for (double *cell = hazard->cells; cell < hazard->cells + hazard->n_cells * size;
         cell += size) {
        matrix_to_plain_row(cox->matrix, cell + CELL_HAZARD);
        cblas_dscal((int)p, 1 / cell[CELL_HAZARD], cell + CELL_MEANS, 1);
    }
}

static bool solve(ModelMatrix *matrix, Regression *regression, GError **error)
{
    g_auto(Cox) cox;
    cox_init(&cox, matrix);
    if (cox.hazard->count == 0)
        return FAIL(error, ERROR_FIT, "no row has a failure");
    const Likelihood likelihood = {&cox, differentiate, start, NULL};
    if (!likelihood_maximise(&likelihood, matrix, regression, error))
        return false;
    if (regression->root) {
        regression->root[0] = 0;
        add_cells(&cox);
    }
    for (size_t k = 1; k < cox.hazard->count; k++)
        cox.hazard->hazards[k] += cox.hazard->hazards[k - 1];
    regression->hazard = g_steal_pointer(&cox.hazard);
    return true;
}

/* The rows of a set that are in no later one. `hazard` is the cumulative hazard up to its time, and
 * `moments` the same sum with each share times the mean of its risk set. */
static void add_set_scores(const Cox *cox, const RiskSet *set, size_t first, const size_t *rows,
                           double hazard, const double *moments, SeriesScores totals)
{
    const double spared = set->share - set->own_share;
    for (size_t i = first; i < set->end; i++)
        for (size_t j = 0; j < cox->p; j++) {
            const double x = cox->x[i * cox->p + j], all = set->all[j], own = set->own[j];
            double score = cox->risks[i] * (moments[j] - x * hazard);
            if (cox->flags[i] & FAILED)
                score +=
                    weight_of(cox, i) * (x - (set->share * all - spared * own) / set->weight) +
                    cox->risks[i] * (x * spared - set->squares[1] * all + set->squares[2] * own);
            series_scores_add(totals, rows[i], j + 1, score);
        }
}

/* A row's score depends on the risk sets, not on its sum alone, so all of it goes to `totals`. */
static void scores(const Regression *regression, const Problem *problem,
                   const void *data G_GNUC_UNUSED, double *sums, SeriesScores totals)
{
    memset(sums, 0, problem->rows.count * sizeof *sums);
    g_auto(ModelMatrix) matrix = {0};
    matrix_init(&matrix, problem, NULL);
    g_auto(Cox) cox;
    cox_init(&cox, &matrix);
    g_autofree double *parameters = g_new(double, matrix.width), *moments = g_new0(double, cox.p);
    start(&cox, regression->estimates, parameters);
    copy_matrix(&cox);
    set_risks(&cox, parameters, 0, cox.n_rows, NULL);
    g_autofree size_t *rows = g_new(size_t, cox.n_rows);
    for (size_t i = 0; i < cox.n_rows; i++)
        rows[cox.ranks[i]] = rows_at(problem->rows, i);
    /* The first pass adds up all the times, and the second takes them off again. */
    double hazard = 0;
    for (int sign = 1; sign >= -1; sign -= 2) {
        g_auto(RiskSet) set = risk_set_first(&cox);
        for (size_t first = 0; risk_set_next(&cox, &set); first = set.end) {
            if (sign < 0)
                add_set_scores(&cox, &set, first, rows, hazard, moments, totals);
            hazard += sign * set.share;
            for (size_t j = 0; j < cox.p; j++)
                moments[j] += sign * (set.squares[0] * set.all[j] - set.squares[1] * set.own[j]);
        }
    }
}

const Estimator cox_likelihood = {.iterative = true, .solve = solve, .scores = scores};
