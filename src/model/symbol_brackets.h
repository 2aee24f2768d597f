/* A symbol may be a formula itself, as KL/r is, and then needs brackets within another. */
#pragma once

/* From the tightest to the loosest. */
typedef enum {
    SYMBOL_SIMPLE,   /* f'_c, Re, (a + b) */
    SYMBOL_PRODUCT,  /* EI, A_s f_y, 2a */
    SYMBOL_QUOTIENT, /* KL/r */
    SYMBOL_SUM,      /* d - a/2, -x, x > 3 */
} SymbolForm;

/* The loosest operation outside its brackets and scripts. */
SymbolForm symbol_form(const char *symbol);

/* Finds the script that follows a _ or ^ at `mark`: a group in braces, a number or a word. Gives
 * the place after it. */
const char *symbol_find_script(const char *mark, const char **from, const char **to);

const char *symbol_skip_letters(const char *at);
const char *symbol_skip_digits(const char *at);
