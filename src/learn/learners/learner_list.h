/* The methods that learn from a FeatureMatrix alone. Most defaults follow scikit-learn's and
 * XGBoost's, so that scores can be set beside published ones. */
#pragma once

#include "learn/learners/learner.h"

extern const Method method_linear, method_knn, method_svm, method_mlp;
extern const Method method_tree, method_forest, method_extra_trees;
extern const Method method_adaboost, method_gbm;

/* Without libxgboost, training fails and says so. */
extern const Method method_xgboost;
bool xgboost_is_present(void);

/* Ensembles of a learner's members. Bagging has one member; the last member of a stack learns from
 * the out-of-fold predictions of the others. */
extern const Method method_bagging, method_stacking, method_voting;
