/* The factors of a cumulative logit's likelihood, and the derivatives of their logarithms.
 *
 * A row of class c has the chance F(a) - F(b), where F is the logistic function, and a and b are
 * its sum plus the offsets of thresholds c and c + 1. That is F(a) × F(-b) × (1 - exp(b - a)): two
 * "sides", of which the outer classes have only one, and a gap that is the same for the whole
 * class. A logistic regression is the case of two classes. */
#pragma once

#include <math.h>

/* The likelihood is exp(-loss)/product, which takes one logarithm for many rows. Start at {0, 1}.
 */
typedef struct {
    double loss, product;
} LogitSum;

/* The first derivative, and the negated second. */
typedef struct {
    double score, weight;
} LogitTerm;

/* Each side may double the product, so a LogitSum holds at most 1,000. */
static inline double logit_log_likelihood(LogitSum total)
{
    return -(total.loss + log(total.product));
}

/* Adds F(sign × sum) to the total. */
static inline LogitTerm logit_side(double sign, double sum, LogitSum *total)
{
    const double size = fabs(sum), small = exp(-size), large = 1 / (1 + small);
    const double wrong = sign * sum < 0;
    total->loss += wrong * size;
    total->product *= 1 + small;
    return (LogitTerm){sign * large * (wrong + (1 - wrong) * small), small * large * large};
}

/* The same, for a row that counts `weight` times. */
static inline LogitTerm logit_weighted_side(double sign, double sum, double weight, LogitSum *total)
{
    if (weight == 1)
        return logit_side(sign, sum, total);
    LogitSum own = {0, 1};
    const LogitTerm side = logit_side(sign, sum, &own);
    total->loss -= weight * logit_log_likelihood(own);
    return (LogitTerm){weight * side.score, weight * side.weight};
}

/* Adds 1 - exp(-gap) for each of `count` rows. */
static inline LogitTerm logit_gap(double gap, double count, LogitSum *total)
{
    const double odds = 1 / expm1(gap), score = count * odds;
    total->loss -= count * log(-expm1(-gap));
    return (LogitTerm){score, score * (1 + odds)};
}
