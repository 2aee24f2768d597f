/* How a regression's sum becomes its outcome. */
#pragma once

#include "formula/expr.h"

/* The name of the sum in a printed equation, unless an input has it. */
#define LINK_SUM "S"

typedef struct {
    Function *of_sum; /* monotone, and NaN where no outcome gives that sum */
    Function *to_sum;
    /* For print, the equation is `left = sum`, or `left = right` with `right` in LINK_SUM. */
    Expr *left, *right;
} Link;

/* The link of a transformed outcome, such as log(y), where `left` uses only `name`. Fails unless it
 * is finite and monotone over `seen`. It then holds as far beyond `seen` as it stays so. */
bool link_init(Link *link, const Expr *left, const char *name, Range seen, GError **error);

/* The usual links, by what they do to the sum. Their inverses need no search. */
typedef enum { POWER_NONE, POWER_SQUARE, POWER_EXP, N_POWERS } Power;

Link link_of_power(Power power, const char *name);
double power_undo(Power power, double outcome);

/* That of a probability, which rises with the sum: from a formula in LINK_SUM, and its inverse in
 * p. It has no `left`. */
Link link_of_chance(const char *of_sum, const char *to_sum);

static inline Link link_logit(void)
{
    return link_of_chance("logistic(" LINK_SUM ")", "logit(p)");
}

/* 1 if the outcome rises with the sum over `seen`, else −1. */
double link_direction(const Link *link, Range seen);

Link link_copy(const Link *link);
void link_clear(Link *link);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Link, link_clear)
