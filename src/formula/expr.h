/* Expressions: equations, model formulas, requirements, row filters and baselines.
 *
 *     text ──expr_parse──> Expr ──expr_bind──> Program ──program_run──> number
 *
 * An Expr is immutable and counted, so trees share their branches. Parsing looks at syntax alone:
 * names and functions are checked on binding. */
#pragma once

#include "base/error.h"
#include "numeric/lookup.h"

enum {
    EXPR_MOST_BYTES = 100000, /* of text */
    EXPR_MOST_NESTING = 64,   /* brackets, signs and powers within each other */
    EXPR_MOST_NODES = 5000,
};

typedef enum {
    EXPR_NUMBER, /* `number`; `name` is the numeral as typed, or NULL */
    EXPR_NAME,   /* `name`, without backticks. `pi` is a name. */
    EXPR_STRING, /* `name`, without quotes */
    EXPR_DOT,    /* the `.` of a model formula */
    EXPR_CALL,   /* `name`, and any number of args */
    /* One arg. */
    EXPR_NEGATE,
    EXPR_NOT,
    /* Two args. All but the power group to the left. */
    EXPR_POWER,
    EXPR_COLON,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_LESS, /* `a < b < c` is read as `a < b and b < c` */
    EXPR_LESS_EQUAL,
    EXPR_GREATER,
    EXPR_GREATER_EQUAL,
    EXPR_EQUAL,
    EXPR_NOT_EQUAL,
    EXPR_EQUATION, /* `=`; in a condition it means `==` */
    EXPR_AND,
    EXPR_OR,
    EXPR_TILDE,
} ExprKind;

/* How tightly each kind binds, as in R. */
typedef enum {
    PRECEDENCE_TILDE,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_NOT,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_COLON,
    PRECEDENCE_SIGN, /* a negative number too */
    PRECEDENCE_POWER,
    PRECEDENCE_ATOM,
} Precedence;

typedef struct Expr Expr;
struct Expr {
    ExprKind kind;
    double number;
    char *name;
    Lookup *lookup; /* the table that a call reads, or NULL */
    size_t n_nodes; /* in the whole tree, counting a shared branch each time */
    /* Where it was typed; `source` and `place` are NULL in a tree that was built. */
    char *source, *place;
    size_t offset; /* of its token in `source`, in bytes */
    size_t n_args;
    Expr *args[];
};

/* `place` starts every message about this text: "fire.xml, line 2" or "--model". */
Expr *expr_parse(const char *text, const char *place, GError **error);

/* Sets an ERROR_INPUT that starts with the place, then quotes the line and points at `at`. */
void expr_error(GError **error, const Expr *at, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define EXPR_FAIL(...) (expr_error(__VA_ARGS__), false)
#define EXPR_FAIL_NULL(...) (expr_error(__VA_ARGS__), NULL)

/* Building. Each takes over the references that it is given, and copies its strings. */

Expr *expr_number(double number);
Expr *expr_name(const char *name);
Expr *expr_string(const char *text);
Expr *expr_unary(ExprKind kind, Expr *arg);
Expr *expr_binary(ExprKind kind, Expr *left, Expr *right);
Expr *expr_call(const char *name, Expr *arg);
Expr *expr_plus(Expr *sum, Expr *term); /* `sum` may be NULL */
Expr *expr_new(ExprKind kind, const char *name, Expr *const *args, size_t n_args);

/* sum + weight × factor, with one sign between them. Takes over both; `factor` may be NULL. */
Expr *expr_add_multiple(Expr *sum, double weight, Expr *factor);

/* The same node, typed at the same place, over other args. */
Expr *expr_with_args(const Expr *expr, Expr *const *args);

/* A new reference, which is as good as a copy. Both accept NULL. */
Expr *expr_ref(const Expr *expr);
void expr_unref(Expr *expr);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expr, expr_unref)

/* An empty array that owns the Exprs added to it. */
GPtrArray *expr_array_new(void);

/* `expr` with `value` in place of each use of `name`. Takes over neither. */
Expr *expr_substitute(const Expr *expr, const char *name, const Expr *value);

/* `expr` with `name` in place of each copy of `part`. */
Expr *expr_renamed(const Expr *expr, const Expr *part, const char *name);

/* `expr`, with each call that names one of `lookups` carrying that table, as it then does through
 * every change. Takes over neither. */
Expr *expr_with_lookups(const Expr *expr, const GPtrArray *lookups);

/* Looking. */

/* Adds the tables that it reads to `lookups`, which borrows them, unless they are there. */
void expr_gather_lookups(const Expr *expr, GPtrArray *lookups);

/* Whether a call of this name has a meaning of its own, as `log` has. */
bool expr_name_is_function(const char *name);

/* The first EXPR_NAME node of each distinct name, from left to right. The nodes are borrowed. */
GPtrArray *expr_names(const Expr *expr);

bool expr_uses(const Expr *expr, const char *name);
bool expr_equal(const Expr *a, const Expr *b);
bool expr_is_call(const Expr *expr, const char *name);

/* Whether it is a call of any of these names. */
#define EXPR_CALLS(expr, ...) expr_calls_one_of(expr, (const char *const[]){__VA_ARGS__, NULL})
bool expr_calls_one_of(const Expr *expr, const char *const *names);

/* -1 for a least, 1 for a greatest, else 0. */
int expr_extremum(const Expr *expr);

static inline bool expr_is_product(const Expr *expr)
{
    return expr->kind == EXPR_MULTIPLY || expr->kind == EXPR_DIVIDE;
}

/* The name of an `if` that stands for a quotient's limit close to 0/0, and else for the quotient.
 * The two meet smoothly, so it makes no break. No typed name can hold a control character. */
#define EXPR_LIMIT "\002"

/* Whether it is `if`, by any of its names. */
bool expr_is_choice(const Expr *expr);

/* Whether `name` stands for π where nothing else has that name. */
bool expr_name_is_pi(const char *name);

Precedence expr_precedence(const Expr *expr);

/* Whether it is a comparison, or joins comparisons. */
static inline bool expr_is_condition(const Expr *expr)
{
    const Precedence precedence = expr_precedence(expr);
    return precedence >= PRECEDENCE_OR && precedence <= PRECEDENCE_COMPARISON;
}

static inline bool expr_is_inequality(ExprKind kind)
{
    return kind >= EXPR_LESS && kind <= EXPR_GREATER_EQUAL;
}

/* The condition that it is, perhaps within I() or factor(); or NULL. */
const Expr *expr_condition_in(const Expr *expr);

/* Plain text that parses back, spaced as R labels its terms: `I(x^2)`, `log(a/b + 1)`, `a * b`,
 * `rcs(x, 4)`, with backticks where a name needs them. */
char *expr_text(const Expr *expr);

/* Such text for print rather than to parse, with real signs and no quotes: `a × b ≥ 3`. */
char *expr_text_for_print(const char *text);

/* Evaluating. A condition gives 1 or 0. NaN, for a missing value or one outside a function's
 * domain, spreads as NA does in R. */

/* A name that an expression may use. One with levels holds the index of its level. It can be
 * compared with a level's name in quotes and, if it has `level_values`, used as a number. */
typedef struct {
    const char *name;
    const char *const *levels;
    size_t n_levels;
    const double *level_values; /* may be NULL */
} ExprSlot;

typedef struct {
    const ExprSlot *slots;
    size_t n_slots;
    const char *noun; /* what a slot is called in a message: "column", "input"; may be NULL */
    bool loose;       /* names match as in names_find, not only exactly */
    /* The classes that the expression may give, as in `if(a < b, 'beam', 'joint')`. Each stands for
     * its index. */
    const char *const *classes;
    size_t n_classes;
    bool continues_tables; /* as lookup_continued does */
} ExprScope;

/* An Expr ready to run. It is immutable, and keeps no pointer to its Expr or its scope. */
typedef struct Program Program;

/* Fails on an unknown name, function or level, and on `~`, `:` and `.`. `I(x)` is x. */
Program *expr_bind(const Expr *expr, const ExprScope *scope, GError **error);

void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* `values` has one for each slot. */
double program_run(const Program *program, const double *values);

/* `columns` has one for each slot, which may be NULL if the program does not use it. */
void program_run_columns(const Program *program, const double *const *columns, size_t n_rows,
                         double *results);

/* What it may give while each slot stays within its side of `box`. This errs on the wide side, and
 * is empty if there is no value at all. */
Range program_bounds(const Program *program, const Range *box);

bool program_uses(const Program *program, size_t slot);

/* Takes over the program, which may be NULL, as a Function of the slots that knows its breaks. */
Function *program_function(Program *program);

/* The printer for the web page: a FunctionScript whose data is a Program, and the same for a valid
 * expression in one name. */
void program_script(const void *data, Script *script);
void expr_script(const Expr *expr, const char *name, Script *script);

/* Binds, and gives that Function. */
Function *expr_function(const Expr *expr, const ExprScope *scope, GError **error);

/* The same, for an expression in one name; or NULL. */
Function *expr_function_of(const Expr *expr, const char *name);

/* The value of an expression that has no names but pi. */
bool expr_constant(const Expr *expr, double *value, GError **error);
