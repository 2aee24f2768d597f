/* Lives whose logarithm has a logistic error. Only test_new_family.py's program has it. */
#include "fit/families/life_regression.h"
#include "numeric/arithmetic.h"

static double survival(double z)
{
    return logistic(-z);
}

static ErrorTerm term(double z, bool failed)
{
    const double count = 1 + failed, softplus = fmax(z, 0) + log1p(exp(-fabs(z)));
    return (ErrorTerm){failed * z - count * softplus, failed - count * logistic(z),
                       count * logistic(z) * survival(z)};
}

static Expr *print_survival(Expr *z)
{
    return expr_binary(EXPR_SUBTRACT, expr_number(1), expr_call("logistic", z));
}

static const ErrorLaw errors = {term, survival, logit, print_survival, 0, (G_PI * G_PI) / 3};
static const Estimator estimator = {LIFE_ESTIMATOR(errors)};

const Family family_loglogistic = {LIFE_FAMILY("loglogistic", estimator), .logarithmic = true};
