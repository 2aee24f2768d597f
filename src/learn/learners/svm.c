/* Support vector machines with a Gaussian kernel, by libsvm.
 *
 * libsvm's own probabilities draw on rand(), which threads share, so they would change with the
 * number of jobs. Here the decision value f of two classes gives the odds exp(2f) instead, and the
 * pairs are joined by the rule of Price, Knerr, Personnaz and Dreyfus (1995). */
#include "learn/learners/learner_list.h"

#include <math.h>
#if __has_include(<svm.h>)
#include <svm.h>
#else
#include <libsvm/svm.h>
#endif

enum { COST, GAMMA, EPSILON };

typedef struct {
    struct svm_model *model;
    struct svm_node *nodes; /* the model points into these */
} Machine;

static void say_nothing(G_GNUC_UNUSED const char *text)
{
}

static void *silence_libsvm(G_GNUC_UNUSED void *data)
{
    svm_set_print_string_function(say_nothing);
    return NULL;
}

/* Each row takes one node more than it has features, to mark its end. */
static struct svm_node *nodes_of(const FeatureMatrix *samples)
{
    struct svm_node *nodes = g_new(struct svm_node, samples->n_rows * (samples->n_features + 1));
    for (size_t i = 0, next = 0; i < samples->n_rows; i++) {
        for (size_t f = 0; f < samples->n_features; f++)
            nodes[next++] = (struct svm_node){(int)f + 1, features_row(samples, i)[f]};
        nodes[next++] = (struct svm_node){.index = -1};
    }
    return nodes;
}

static void *machine_train(const Learner *learner, const FeatureMatrix *samples,
                           G_GNUC_UNUSED Rng *random, G_GNUC_UNUSED GError **error)
{
    static GOnce silenced = G_ONCE_INIT;
    g_once(&silenced, silence_libsvm, NULL);

    Machine *machine = g_new(Machine, 1);
    machine->nodes = nodes_of(samples);
    g_autofree struct svm_node **rows = g_new(struct svm_node *, samples->n_rows);
    for (size_t i = 0; i < samples->n_rows; i++)
        rows[i] = machine->nodes + i * (samples->n_features + 1);
    const struct svm_problem problem = {(int)samples->n_rows, samples->y, rows};
    const struct svm_parameter parameters = {
        .svm_type = features_have_classes(samples) ? C_SVC : EPSILON_SVR,
        .kernel_type = RBF,
        .gamma = learner_value(learner, GAMMA, samples) / (double)samples->n_features,
        .C = learner_value(learner, COST, samples),
        .p = learner_value(learner, EPSILON, samples),
        .cache_size = 200,
        .eps = 1e-3,
        .shrinking = 1,
    };
    machine->model = svm_train(&problem, &parameters);
    return machine;
}

/* A class's probability goes as 1 / (1 + the sum of the odds of each other class against it). */
static void join_pairs(const struct svm_model *model, const double *decisions, double *prediction)
{
    for (int a = 0; a < model->nr_class; a++)
        for (int b = a + 1; b < model->nr_class; b++, decisions++) {
            const double odds = exp(2 * CLAMP(*decisions, -100, 100));
            prediction[model->label[a]] += 1 / odds;
            prediction[model->label[b]] += odds;
        }
    double total = 0;
    for (int a = 0; a < model->nr_class; a++)
        total += prediction[model->label[a]] = 1 / (1 + prediction[model->label[a]]);
    for (int a = 0; a < model->nr_class; a++)
        prediction[model->label[a]] /= total;
}

static void machine_predict(const void *learnt, const FeatureMatrix *samples, double *predictions)
{
    const Machine *machine = learnt;
    const size_t width = features_width(samples);
    g_autofree struct svm_node *nodes = nodes_of(samples);
    g_autofree double *decisions = g_new(double, (width * width));
    for (size_t i = 0; i < samples->n_rows; i++) {
        svm_predict_values(machine->model, nodes + i * (samples->n_features + 1), decisions);
        if (features_have_classes(samples))
            join_pairs(machine->model, decisions, predictions + i * width);
        else
            predictions[i] = decisions[0];
    }
}

static void machine_free(void *learnt)
{
    Machine *machine = learnt;
    svm_free_and_destroy_model(&machine->model);
    g_free(machine->nodes);
    g_free(machine);
}

const Method method_svm = {
    .name = "svm",
    .settings = {[COST] = {"cost", {1, 1}, {1e-6, 1e6}, {0.1, 100}, false},
                 [GAMMA] = {"gamma", {1, 1}, {1e-6, 1e6}, {0.05, 10}, false},
                 [EPSILON] = {"epsilon", {0.1, 0.1}, {0, 10}, {0, 0}, false}},
    .train = machine_train,
    .predict = machine_predict,
    .free = machine_free,
};
