/* Markup for the names of things. Each result is newly allocated. */
#pragma once

#include "model/model.h"
#include "model/symbol_brackets.h"

/* Italic letters with upright digits, real scripts and primes: f'_c, e_{x,max}, x^2, mu. */
char *markup_symbol(const char *symbol);

/* A note, bold if it is a caution. A word with a script in braces is a symbol: f_{ck}, 10^{-3}. */
char *markup_note(const SpecText *note);

/* Takes `markup`. */
char *markup_bold(char *markup);

/* Upright, with real powers: kg/m3, m^2. */
char *markup_unit(const char *unit);

/* How a formula shows the variable: its symbol, a short name as a symbol, or else its name as an
 * upright word. */
char *markup_name(const Variable *variable);

/* "R"; for a probability "P", or "probability" if an input is called P; for a bound "95% bound". */
char *markup_result_name(const Model *model, size_t index);

/* "Width, b (mm)": the label, the symbol where it adds something, and the unit. */
char *markup_title(const Variable *variable);

/* Markup as plain Unicode, as a Block has it: x², R₁, f′c, x^1.3. */
char *markup_plain(const char *markup);

/* Plain text as one line of valid UTF-8 with no control characters, which XML cannot hold. */
char *markup_clean_line(const char *text);

/* Whether markup_name shows the variable as one letter, scripts and primes aside. Such symbols can
 * be multiplied by standing side by side. */
bool markup_name_is_letter(const Variable *variable);

/* Whether what markup_name shows reads as a formula, as the symbol EI and the name w/c do. */
SymbolForm markup_name_form(const Variable *variable);

/* "406 mm", from a value that is markup already. A level takes no unit. */
char *markup_quantity(const char *value, const Variable *variable);
