/* The notation of arithmetic: where brackets, signs and bars go. Each function takes over the
 * rows and phrases that it is given. */
#pragma once

#include "base/number.h"
#include "model/model.h"
#include "page/maths/maths_boxes.h"

typedef struct {
    MathsStyle style;
    const Model *model;
    DecimalMark decimal;
    bool in_script;   /* nothing is built up, and operators are set tight */
    bool in_fraction; /* a simple quotient takes a solidus */
} MathsSetting;

/* What stands at one end of a formula, which decides how a product with it is shown. */
typedef enum {
    END_NUMBER,
    END_LETTER,
    END_WORD,
    END_FUNCTION,
    END_BRACKET,
    END_FRACTION,
    END_ROOT,
    END_CASES
} PartEnd;

typedef struct {
    MathsRow *row;
    Precedence binds; /* as it is set, which may be tighter than as it was typed */
    PartEnd left, right;
    bool has_solidus, has_power; /* at its top level */
} Phrase;

MathsSetting setting_for_script(MathsSetting setting);

/* Whether something so wide can be built up, rather than set along the line. */
bool setting_can_build(MathsSetting setting, double width_mm);

MathsRow *setting_text(MathsSetting setting, const char *markup);
MathsRow *setting_abut(MathsSetting setting, MathsRow *left, MathsRow *right);

/* A line breaks before the sign, never after it. */
MathsRow *setting_infix(MathsSetting setting, MathsRow *left, const char *sign, double space_em,
                        Break cost, MathsRow *right);

Phrase phrase_of(MathsRow *row, Precedence binds, PartEnd left, PartEnd right);
Phrase phrase_atom(MathsRow *row, PartEnd ends);
Phrase phrase_bracketed(MathsSetting setting, Bracket bracket, MathsRow *inner);

/* In parentheses, unless it binds at least so tightly. */
Phrase phrase_at_least(MathsSetting setting, Phrase part, Precedence least);

/* `numeral` is ASCII without a sign. Its digits are kept, since 0.10 says more than 0.1. */
Phrase phrase_number(MathsSetting setting, const char *numeral);

Phrase phrase_name(MathsSetting setting, const Variable *variable);
Phrase phrase_negated(MathsSetting setting, Phrase part);
Phrase phrase_sum(MathsSetting setting, Phrase left, bool minus, Phrase right);
Phrase phrase_product(MathsSetting setting, Phrase left, Phrase right);
Phrase phrase_quotient(MathsSetting setting, Phrase above, Phrase below);
Phrase phrase_power(MathsSetting setting, Phrase base, Phrase power);
Phrase phrase_root(MathsSetting setting, Phrase inner);
