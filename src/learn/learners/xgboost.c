/* XGBoost (Chen and Guestrin, 2016), by its own library.
 *
 * A booster is held to one thread. The library's random numbers belong to that thread and are
 * seeded as training starts, so the result does not depend on which thread it is. */
#include "base/number.h"
#include "config.h"
#include "learn/learners/learner_list.h"

enum { TREES, RATE, DEPTH, WEIGHT, ROWS, FEATURES, LAMBDA };

#if NOMO_HAVE_XGBOOST

#include <dlfcn.h>
#include <math.h>
#include <xgboost/c_api.h>

/* With more rows than this, histograms are faster than trying every cut. */
enum { MOST_EXACT_ROWS = 2000 };

static const char *const library_names[] = {
    [RATE] = "eta",       [DEPTH] = "max_depth",           [WEIGHT] = "min_child_weight",
    [ROWS] = "subsample", [FEATURES] = "colsample_bytree", [LAMBDA] = "lambda",
};

#define EACH_FUNCTION(X)          \
    X(XGDMatrixCreateFromMat_omp) \
    X(XGDMatrixSetFloatInfo)      \
    X(XGDMatrixFree)              \
    X(XGBoosterCreate)            \
    X(XGBoosterSetParam)          \
    X(XGBoosterUpdateOneIter) X(XGBoosterPredictFromDMatrix) X(XGBoosterFree) X(XGBGetLastError)
#define DECLARE(name) __typeof__(name) *name;
#define LOOK_UP(name) complete = complete && (found.name = dlsym(handle, #name));

typedef struct {
    EACH_FUNCTION(DECLARE)
} Library;

static void *load_library(G_GNUC_UNUSED void *data)
{
    static const char *const files[] = {"libxgboost.so.0", "libxgboost.so", "libxgboost.dylib"};
    static Library found;
    void *handle = NULL;
    for (size_t i = 0; !handle && i < G_N_ELEMENTS(files); i++)
        handle = dlopen(files[i], RTLD_LAZY);
    bool complete = handle != NULL;
    EACH_FUNCTION(LOOK_UP)
    return complete ? &found : NULL;
}

/* Loaded on first use, since linking it would slow the start of every command. NULL if absent. */
static const Library *library(void)
{
    static GOnce loaded = G_ONCE_INIT;
    return g_once(&loaded, load_library, NULL);
}

bool xgboost_is_present(void)
{
    return library() != NULL;
}

static void booster_free(void *booster)
{
    library()->XGBoosterFree(booster);
}

static void matrix_free(void *matrix)
{
    library()->XGDMatrixFree(matrix);
}

typedef void Matrix, Booster;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, matrix_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Booster, booster_free)

static float *floats_of(const double *values, size_t count)
{
    float *floats = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)CLAMP(values[i], -G_MAXFLOAT, G_MAXFLOAT);
    return floats;
}

/* Here, as in the library, a call that fails gives something other than 0. */
static int make_matrix(const FeatureMatrix *samples, Matrix **matrix)
{
    g_autofree float *x = floats_of(samples->x, samples->n_rows * samples->n_features);
    return library()->XGDMatrixCreateFromMat_omp(x, samples->n_rows, samples->n_features, NAN,
                                                 matrix, 1);
}

static int set_number(Booster *booster, const char *name, double value)
{
    return library()->XGBoosterSetParam(booster, name, number_plain(value, 10).text);
}

static int configure(Booster *booster, const Learner *learner, const FeatureMatrix *samples,
                     Rng *random)
{
    const size_t n_classes = samples->n_classes;
    for (size_t s = RATE; s <= LAMBDA; s++)
        if (set_number(booster, library_names[s], learner_value(learner, s, samples)))
            return -1;
    const char *objective = n_classes > 2                    ? "multi:softprob"
                            : features_have_classes(samples) ? "binary:logistic"
                                                             : "reg:squarederror";
    return set_number(booster, "nthread", 1) || set_number(booster, "verbosity", 0) ||
           set_number(booster, "seed", (int)(1 + rng_below(random, G_MAXINT32 - 1))) ||
           set_number(booster, "base_score", features_have_classes(samples) ? 0.5 : 0) ||
           set_number(booster, "num_class", n_classes > 2 ? (double)n_classes : 0) ||
           library()->XGBoosterSetParam(booster, "objective", objective) ||
           library()->XGBoosterSetParam(booster, "tree_method",
                                        samples->n_rows > MOST_EXACT_ROWS ? "hist" : "exact");
}

static void *booster_train(const Learner *learner, const FeatureMatrix *samples, Rng *random,
                           GError **error)
{
    if (!library())
        return FAIL_NULL(error, ERROR_INPUT, "libxgboost is not installed; install it, or use gbm");
    g_autoptr(Matrix) matrix = NULL;
    g_autoptr(Booster) booster = NULL;
    g_autofree float *labels = floats_of(samples->y, samples->n_rows);
    bool failed = make_matrix(samples, &matrix) ||
                  library()->XGDMatrixSetFloatInfo(matrix, "label", labels, samples->n_rows) ||
                  library()->XGBoosterCreate(&matrix, 1, &booster) ||
                  configure(booster, learner, samples, random);
    for (size_t round = 0; !failed && round < learner_count(learner, TREES, samples); round++)
        failed = library()->XGBoosterUpdateOneIter(booster, (int)round, matrix);
    if (failed)
        return FAIL_NULL(error, ERROR_FIT, "libxgboost failed: %s", library()->XGBGetLastError());
    return g_steal_pointer(&booster);
}

static void booster_predict(const void *learnt, const FeatureMatrix *samples, double *predictions)
{
    static const char options[] = "{\"type\": 0, \"training\": false, \"iteration_begin\": 0, "
                                  "\"iteration_end\": 0, \"strict_shape\": false}";
    g_autoptr(Matrix) matrix = NULL;
    const bst_ulong *shape;
    bst_ulong n_dimensions;
    const float *answers = NULL;
    const bool failed = make_matrix(samples, &matrix) ||
                        library()->XGBoosterPredictFromDMatrix((Booster *)learnt, matrix, options,
                                                               &shape, &n_dimensions, &answers);
    for (size_t i = 0; i < samples->n_rows * features_width(samples); i++)
        if (failed)
            predictions[i] = NAN;
        else if (samples->n_classes == 2)
            predictions[i] = i % 2 ? answers[i / 2] : 1.0 - answers[i / 2];
        else
            predictions[i] = answers[i];
}

#else

bool xgboost_is_present(void)
{
    return false;
}

static void *booster_train(G_GNUC_UNUSED const Learner *learner,
                           G_GNUC_UNUSED const FeatureMatrix *samples, G_GNUC_UNUSED Rng *random,
                           GError **error)
{
    return FAIL_NULL(error, ERROR_INPUT, "this nomo was built without libxgboost; use gbm instead");
}

#endif

const Method method_xgboost = {
    .name = "xgboost",
    .settings = {[TREES] = {"trees", {100, 100}, {1, 1e5}, {50, 400}, true},
                 [RATE] = {"rate", {0.3, 0.3}, {1e-6, 1}, {0.02, 0.4}, false},
                 [DEPTH] = {"depth", {6, 6}, {1, 30}, {2, 8}, true},
                 [WEIGHT] = {"leaf", {1, 1}, {0, 1e6}, {0.5, 20}, false},
                 [ROWS] = {"rows", {1, 1}, {0.01, 1}, {0.5, 1}, false},
                 [FEATURES] = {"features", {1, 1}, {0.01, 1}, {0.5, 1}, false},
                 [LAMBDA] = {"penalty", {1, 1}, {0, 1e6}, {0.1, 10}, false}},
    .train = booster_train,
#if NOMO_HAVE_XGBOOST
    .predict = booster_predict,
    .free = booster_free,
#endif
};
