#include "learn/learner_names.h"

#include "base/names.h"
#include "base/number.h"
#include "learn/learners/chart_learner.h"
#include "learn/learners/learner_list.h"
#include "learn/tune/tuner.h"

#include <math.h>

#define ANY_SIZE G_MAXSIZE

/* A row with more features than this counts as more than one. */
enum { USUAL_FEATURES = 20 };

static const struct {
    const Method *method;
    size_t most_rows; /* on which it runs unasked */
    const char *members;
} catalogue[] = {
    {&method_chart, ANY_SIZE, NULL},
    {&method_linear, ANY_SIZE, NULL},
    {&method_knn, 30000, NULL},
    {&method_tree, ANY_SIZE, NULL},
    {&method_forest, 10000, NULL},
    {&method_extra_trees, 10000, NULL},
    {&method_adaboost, 30000, NULL},
    {&method_gbm, ANY_SIZE, NULL},
    {&method_xgboost, 100000, NULL},
    {&method_svm, 3000, NULL},
    {&method_mlp, 10000, NULL},
    {&method_bagging, 0, "tree"},
    {&method_stacking, 0, "linear+knn+tree/mlp"},
    {&method_voting, 0, "linear+knn+tree+mlp"},
};

char **list_split(const char *text, const char *separator)
{
    char **parts = *text ? g_strsplit(text, separator, 0) : g_strdupv((char *[]){"", NULL});
    for (char **part = parts; *part; part++)
        g_strstrip(*part);
    return parts;
}

static bool find_name(const char *const *names, size_t count, const char *noun, const char *name,
                      size_t *index, GError **error)
{
    if (names_find(names, count, name, index))
        return true;
    g_autofree char *hint = names_suggest(names, count, name);
    return FAIL(error, ERROR_USAGE, "there is no %s '%s'; %s", noun, name, hint);
}

static bool find_method(const char *name, size_t *index, GError **error)
{
    const char *names[G_N_ELEMENTS(catalogue)];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        names[i] = catalogue[i].method->name;
    return find_name(names, G_N_ELEMENTS(names), "learner", name, index, error);
}

static bool add_member(Learner *ensemble, const char *text, const Learner *chart, GError **error)
{
    Learner *member = learner_parse(text, chart, error);
    if (!member)
        return false;
    g_ptr_array_add(ensemble->members, member);
    if (learner_uses(member, ensemble->method))
        return FAIL(error, ERROR_USAGE, "%s cannot hold '%s', which is %s too; name its members",
                    ensemble->method->name, text, ensemble->method->name);
    return true;
}

static bool add_members(Learner *ensemble, const char *text, const Learner *chart, GError **error)
{
    if (ensemble->method == &method_bagging)
        return add_member(ensemble, text, chart, error);
    const bool stacked = ensemble->method == &method_stacking;
    const char *slash = stacked ? strrchr(text, '/') : NULL;
    g_autofree char *lower = slash ? g_strndup(text, (size_t)(slash - text)) : g_strdup(text);
    g_auto(GStrv) names = list_split(lower, "+");
    for (char **name = names; *name; name++)
        if (!add_member(ensemble, *name, chart, error))
            return false;
    if (!stacked)
        return true;
    if (!add_member(ensemble, slash ? slash + 1 : "mlp", chart, error))
        return false;
    if (learner_uses(ensemble->members->pdata[ensemble->members->len - 1], &method_chart))
        return FAIL(error, ERROR_USAGE,
                    "the chart cannot top a stack, as in '%s'; put it before the slash", text);
    return true;
}

Learner *learner_parse(const char *text, const Learner *chart, GError **error)
{
    enum { LONGEST = 200 };
    if (strlen(text) > LONGEST)
        return FAIL_NULL(error, ERROR_USAGE, "a learner's name has at most %d letters", LONGEST);
    const char *colon = strchr(text, ':');
    g_autofree char *name = g_strndup(text, strcspn(text, ":"));
    size_t index;
    if (!find_method(name, &index, error))
        return NULL;
    const Method *method = catalogue[index].method;
    const char *members = catalogue[index].members;
    if (colon && !members)
        return FAIL_NULL(error, ERROR_USAGE,
                         "'%s': only bagging, stacking and voting take a colon; give settings as "
                         "--set gbm.trees=300",
                         text);
    g_autoptr(Learner) learner =
        method == &method_chart ? learner_copy(chart) : learner_new(method, NULL);
    if (members && !add_members(learner, colon ? colon + 1 : members, chart, error))
        return NULL;
    return g_steal_pointer(&learner);
}

/* Gives the number of uses. */
static size_t set_everywhere(const GPtrArray *learners, const Method *method, size_t setting,
                             double value)
{
    size_t count = 0;
    for (size_t i = 0; i < learners->len; i++) {
        Learner *learner = learners->pdata[i];
        if (learner->method == method) {
            learner->values[setting] = value;
            count++;
        }
        count += set_everywhere(learner->members, method, setting, value);
    }
    return count;
}

static bool set_one(const GPtrArray *learners, const Method *method, const char *name,
                    const char *numeral, GError **error)
{
    const size_t count = method_count_settings(method);
    if (count == 0)
        return FAIL(error, ERROR_USAGE, "%s has no settings; leave out '%s'", method->name, name);
    const char *names[MOST_SETTINGS];
    for (size_t s = 0; s < count; s++)
        names[s] = method->settings[s].name;
    g_autofree char *noun = g_strdup_printf("%s setting", method->name);
    size_t index;
    if (!find_name(names, count, noun, name, &index, error))
        return false;
    const Hyperparameter *setting = &method->settings[index];
    double value;
    if (!number_parse(numeral, &value) || value < setting->allowed.min ||
        value > setting->allowed.max || (setting->whole && value != floor(value)))
        return FAIL(error, ERROR_USAGE, "%s.%s is '%s'; give a %snumber from %s to %s",
                    method->name, setting->name, numeral, setting->whole ? "whole " : "",
                    number_exact(setting->allowed.min).text,
                    number_exact(setting->allowed.max).text);
    if (set_everywhere(learners, method, index, value) == 0)
        return FAIL(error, ERROR_USAGE, "%s is not being compared; add it to --learners",
                    method->name);
    return true;
}

bool learners_set(const GPtrArray *learners, const char *text, GError **error)
{
    g_auto(GStrv) items = list_split(text, ",");
    const Method *method = NULL;
    for (char **item = items; *item; item++) {
        g_auto(GStrv) sides = list_split(*item, "=");
        g_auto(GStrv) path = list_split(sides[0], ".");
        const size_t depth = g_strv_length(path);
        if (g_strv_length(sides) != 2 || depth > 2 || (depth < 2 && !method))
            return FAIL(error, ERROR_USAGE,
                        "cannot read '%s'; write LEARNER.SETTING=VALUE, as in gbm.trees=300",
                        *item);
        size_t index;
        if (depth == 2) {
            if (!find_method(path[0], &index, error))
                return false;
            method = catalogue[index].method;
        }
        if (!set_one(learners, method, path[depth - 1], sides[1], error))
            return false;
    }
    return true;
}

char **learners_usual(const Dataset *data, Notes *notes)
{
    const size_t n_features = features_count_features(data);
    const size_t n_rows = data->n_rows * MAX(n_features, USUAL_FEATURES) / USUAL_FEATURES;
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    const char *slow[G_N_ELEMENTS(catalogue)];
    size_t n_slow = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(catalogue); i++)
        if (catalogue[i].method == &method_xgboost && !xgboost_is_present())
            notes_add(notes, "xgboost is left out, for want of libxgboost");
        else if (n_rows <= catalogue[i].most_rows)
            g_strv_builder_add(chosen, catalogue[i].method->name);
        else if (catalogue[i].most_rows > 0)
            slow[n_slow++] = catalogue[i].method->name;
    if (n_slow > 0) {
        g_autofree char *names = names_join(slow, n_slow);
        notes_add(notes,
                  "left out as slow on %zu rows of %zu features: %s; --learners runs any of them",
                  data->n_rows, n_features, names);
    }
    return g_strv_builder_end(chosen);
}

GPtrArray *tuners_parse(const char *text, GError **error)
{
    static const Tuner *const known[] = {&tuner_gwo,    &tuner_igwo,  &tuner_pso, &tuner_ga,
                                         &tuner_random, &tuner_bayes, NULL};
    const char *names[G_N_ELEMENTS(known)];
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        names[i] = known[i] ? known[i]->name : "none";
    g_autoptr(GPtrArray) tuners = g_ptr_array_new();
    g_auto(GStrv) items = list_split(text, ",");
    for (char **item = items; *item; item++) {
        size_t index;
        if (!find_name(names, G_N_ELEMENTS(names), "tuner", *item, &index, error))
            return NULL;
        if (!g_ptr_array_find(tuners, known[index], NULL))
            g_ptr_array_add(tuners, (void *)known[index]);
    }
    return g_steal_pointer(&tuners);
}
