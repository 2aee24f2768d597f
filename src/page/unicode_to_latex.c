#include "page/unicode_to_latex.h"

#include <string.h>

typedef struct {
    const char *character, *command;
} LatexCommand;

/* After the end of a row, LaTeX would take [ or * as an option. */
static const LatexCommand TEXT[] = {
    {"\\", "\\textbackslash{}"},
    {"~", "\\textasciitilde{}"},
    {"^", "\\textasciicircum{}"},
    {"<", "\\textless{}"},
    {">", "\\textgreater{}"},
    {"|", "\\textbar{}"},
    {"`", "\\textasciigrave{}"},
    {"[", "{[}"},
    {"*", "{*}"},
    {"\u202f", "\\,"},
    {"\u2009", "\\,"},
    {"\u00a0", "~"},
    {"\u2060", ""},
    {"\u200a", ""},
    {"\u200b", ""},
    {"\u200d", ""},
    {"\ufe0f", ""},
    {"⌀", "\\O{}"},
    {"∕", "/"},
    {"ʼ", "'"},
    {"˚", "\\textdegree{}"},
    {"℉", "\\textdegree{}F"},
    {"℄", "C\\kern-0.5emL"},
    {"«", "\\UseTextSymbol{T1}{\\guillemotleft}"},
    {"»", "\\UseTextSymbol{T1}{\\guillemotright}"},
    {"Ð", "\\UseTextSymbol{T1}{\\DH}"},
    {"Þ", "\\UseTextSymbol{T1}{\\TH}"},
    {"ð", "\\UseTextSymbol{T1}{\\dh}"},
    {"þ", "\\UseTextSymbol{T1}{\\th}"},
    {"Đ", "\\UseTextSymbol{T1}{\\DJ}"},
    {"đ", "\\UseTextSymbol{T1}{\\dj}"},
    {"Ŋ", "\\UseTextSymbol{T1}{\\NG}"},
    {"ŋ", "\\UseTextSymbol{T1}{\\ng}"},
    {"‚", "\\UseTextSymbol{T1}{\\quotesinglbase}"},
    {"„", "\\UseTextSymbol{T1}{\\quotedblbase}"},
    {"‹", "\\UseTextSymbol{T1}{\\guilsinglleft}"},
    {"›", "\\UseTextSymbol{T1}{\\guilsinglright}"},
};

static const LatexCommand SYMBOLS[] = {
    {"α", "\\alpha"},
    {"β", "\\beta"},
    {"γ", "\\gamma"},
    {"δ", "\\delta"},
    {"ε", "\\varepsilon"},
    {"ζ", "\\zeta"},
    {"η", "\\eta"},
    {"θ", "\\theta"},
    {"ι", "\\iota"},
    {"κ", "\\kappa"},
    {"λ", "\\lambda"},
    {"μ", "\\mu"},
    {"ν", "\\nu"},
    {"ξ", "\\xi"},
    {"π", "\\pi"},
    {"ρ", "\\rho"},
    {"σ", "\\sigma"},
    {"τ", "\\tau"},
    {"υ", "\\upsilon"},
    {"φ", "\\varphi"},
    {"ϕ", "\\phi"},
    {"χ", "\\chi"},
    {"ψ", "\\psi"},
    {"ω", "\\omega"},
    {"Γ", "\\Gamma"},
    {"Δ", "\\Delta"},
    {"Θ", "\\Theta"},
    {"Λ", "\\Lambda"},
    {"Ξ", "\\Xi"},
    {"Π", "\\Pi"},
    {"Σ", "\\Sigma"},
    {"Φ", "\\Phi"},
    {"Ψ", "\\Psi"},
    {"Ω", "\\Omega"},
    {"−", "-"},
    {"≤", "\\leq"},
    {"≥", "\\geq"},
    {"≠", "\\neq"},
    {"≈", "\\approx"},
    {"∞", "\\infty"},
    {"√", "\\surd"},
    {"′", "{}'"},
    {"″", "{}''"},
    {"×", "\\times"},
    {"·", "\\cdot"},
    {"∆", "\\Delta"},
    {"∅", "\\emptyset"},
    {"ϵ", "\\epsilon"},
    {"ς", "\\varsigma"},
    {"ϑ", "\\vartheta"},
    {"Α", "A"},
    {"Β", "B"},
    {"Ε", "E"},
    {"Ζ", "Z"},
    {"Η", "H"},
    {"Ι", "I"},
    {"Κ", "K"},
    {"Μ", "M"},
    {"Ν", "N"},
    {"Ο", "O"},
    {"Ρ", "P"},
    {"Τ", "T"},
    {"Υ", "\\Upsilon"},
    {"Χ", "X"},
    {"ο", "o"},
    {"ϱ", "\\varrho"},
    {"ϖ", "\\varpi"},
    {"ɛ", "\\varepsilon"},
    {"ɸ", "\\phi"},
    {"ɑ", "\\alpha"},
    {"ɣ", "\\gamma"},
    {"ℓ", "\\ell"},
    {"ℏ", "\\hbar"},
    {"ħ", "\\hbar"},
    {"∂", "\\partial"},
    {"∇", "\\nabla"},
    {"∑", "\\sum"},
    {"∏", "\\prod"},
    {"∫", "\\int"},
    {"∮", "\\oint"},
    {"∛", "\\sqrt[3]{}"},
    {"∜", "\\sqrt[4]{}"},
    {"⋅", "\\cdot"},
    {"∙", "\\cdot"},
    {"∗", "\\ast"},
    {"∘", "\\circ"},
    {"⋆", "\\star"},
    {"∓", "\\mp"},
    {"∶", ":"},
    {"∖", "\\setminus"},
    {"∝", "\\propto"},
    {"∼", "\\sim"},
    {"≃", "\\simeq"},
    {"≅", "\\cong"},
    {"≡", "\\equiv"},
    {"≒", "\\doteq"},
    {"≐", "\\doteq"},
    {"≔", ":="},
    {"≙", "\\stackrel{\\wedge}{=}"},
    {"≜", "\\stackrel{\\triangle}{=}"},
    {"≪", "\\ll"},
    {"≫", "\\gg"},
    {"≦", "\\leq"},
    {"≧", "\\geq"},
    {"⩽", "\\leq"},
    {"⩾", "\\geq"},
    {"≲", "\\stackrel{<}{\\sim}"},
    {"≳", "\\stackrel{>}{\\sim}"},
    {"≮", "\\not<"},
    {"≯", "\\not>"},
    {"≰", "\\not\\leq"},
    {"≱", "\\not\\geq"},
    {"∠", "\\angle"},
    {"∡", "\\angle"},
    {"⊥", "\\perp"},
    {"⟂", "\\perp"},
    {"∥", "\\parallel"},
    {"∣", "\\mid"},
    {"⌒", "\\frown"},
    {"∈", "\\in"},
    {"∉", "\\notin"},
    {"⊂", "\\subset"},
    {"⊃", "\\supset"},
    {"⊆", "\\subseteq"},
    {"⊇", "\\supseteq"},
    {"∩", "\\cap"},
    {"∪", "\\cup"},
    {"∧", "\\wedge"},
    {"∨", "\\vee"},
    {"∀", "\\forall"},
    {"∃", "\\exists"},
    {"∴", ".\\raisebox{1ex}{.}."},
    {"⋯", "\\cdots"},
    {"⋮", "\\vdots"},
    {"⊕", "\\oplus"},
    {"⊖", "\\ominus"},
    {"⊗", "\\otimes"},
    {"⊘", "\\oslash"},
    {"⊙", "\\odot"},
    {"⌊", "\\lfloor"},
    {"⌋", "\\rfloor"},
    {"⌈", "\\lceil"},
    {"⌉", "\\rceil"},
    {"↔", "\\leftrightarrow"},
    {"↕", "\\updownarrow"},
    {"↗", "\\nearrow"},
    {"↘", "\\searrow"},
    {"↖", "\\nwarrow"},
    {"↙", "\\swarrow"},
    {"⇒", "\\Rightarrow"},
    {"⇐", "\\Leftarrow"},
    {"⇔", "\\Leftrightarrow"},
    {"⟶", "\\longrightarrow"},
    {"⇌", "\\rightleftharpoons"},
    {"↦", "\\mapsto"},
    {"△", "\\triangle"},
    {"▲", "\\triangle"},
    {"▽", "\\bigtriangledown"},
    {"▼", "\\bigtriangledown"},
    {"○", "\\bigcirc"},
    {"●", "\\bullet"},
    {"◇", "\\diamond"},
    {"◊", "\\diamond"},
    {"◆", "\\diamond"},
    {"★", "\\star"},
    {"✓", "\\surd"},
    {"✔", "\\surd"},
    {"✗", "\\times"},
    {"✕", "\\times"},
    {"⨯", "\\times"},
    {"□", "{\\fboxsep0pt\\fbox{\\phantom{x}}}"},
    {"☐", "{\\fboxsep0pt\\fbox{\\phantom{x}}}"},
    {"■", "\\rule{1ex}{1ex}"},
    {"▪", "\\rule{0.7ex}{0.7ex}"},
    {"‴", "{}'''"},
};

/* Combining marks. The @ is the letter. */
static const LatexCommand ACCENTS[] = {
    {"\u0300", "$\\grave{\\mbox{@}}$"},
    {"\u0301", "$\\acute{\\mbox{@}}$"},
    {"\u0302", "$\\hat{\\mbox{@}}$"},
    {"\u0303", "$\\tilde{\\mbox{@}}$"},
    {"\u0304", "$\\bar{\\mbox{@}}$"},
    {"\u0305", "$\\overline{\\mbox{@}}$"},
    {"\u0306", "$\\breve{\\mbox{@}}$"},
    {"\u0307", "$\\dot{\\mbox{@}}$"},
    {"\u0308", "$\\ddot{\\mbox{@}}$"},
    {"\u030a", "$\\mathring{\\mbox{@}}$"},
    {"\u030c", "$\\check{\\mbox{@}}$"},
    {"\u0332", "$\\underline{\\mbox{@}}$"},
    {"\u20d7", "$\\vec{\\mbox{@}}$"},
    {"\u0323", "\\d{@}"},
    {"\u0327", "\\c{@}"},
    {"\u0328", "\\UseTextAccent{T1}{\\k}{@}"},
};

typedef struct {
    gunichar first, last;
} Interval;

/* What pdfLaTeX sets from UTF-8 in its default font encoding. */
static const Interval NATIVE[] = {
    {0x0, 0x7F},      {0xA0, 0xAA},     {0xAC, 0xBA},     {0xBC, 0xCF},     {0xD1, 0xDD},
    {0xDF, 0xEF},     {0xF1, 0xFD},     {0xFF, 0x103},    {0x106, 0x10F},   {0x112, 0x117},
    {0x11A, 0x125},   {0x128, 0x12D},   {0x130, 0x137},   {0x139, 0x13E},   {0x141, 0x148},
    {0x14C, 0x165},   {0x168, 0x171},   {0x174, 0x17E},   {0x192, 0x192},   {0x218, 0x21B},
    {0x2C6, 0x2C7},   {0x2D8, 0x2D9},   {0x2DC, 0x2DC},   {0xE3F, 0xE3F},   {0x1E9E, 0x1E9E},
    {0x2010, 0x2016}, {0x2018, 0x2019}, {0x201C, 0x201D}, {0x2020, 0x2022}, {0x2026, 0x2026},
    {0x2030, 0x2031}, {0x203B, 0x203B}, {0x2044, 0x2044}, {0x20A1, 0x20A1}, {0x20A4, 0x20A4},
    {0x20A6, 0x20A6}, {0x20A9, 0x20A9}, {0x20AB, 0x20AC}, {0x20B1, 0x20B1}, {0x2103, 0x2103},
    {0x2116, 0x2116}, {0x2122, 0x2122}, {0x2126, 0x2127}, {0x2190, 0x2193}, {0x25E6, 0x25E6},
    {0x25EF, 0x25EF}, {0x27E8, 0x27E9},
};
static const Interval RAISED[] = {
    {0x2B0, 0x2B8}, {0x2E1, 0x2E3}, {0x1D2C, 0x1D61}, {0x1D9C, 0x1DBF}, {0x2070, 0x207F}};
static const Interval LOWERED[] = {{0x1D62, 0x1D6A}, {0x2080, 0x209C}, {0x2C7C, 0x2C7C}};

#define HOLDS(intervals, character) holds(intervals, G_N_ELEMENTS(intervals), character)
#define SPELL(spellings, text) spell(spellings, G_N_ELEMENTS(spellings), text)

static bool holds(const Interval *intervals, size_t count, gunichar character)
{
    for (size_t i = 0; i < count; i++)
        if (character >= intervals[i].first && character <= intervals[i].last)
            return true;
    return false;
}

static const char *spell(const LatexCommand *spellings, size_t count, const char *text)
{
    for (size_t i = 0; i < count; i++)
        if (g_str_has_prefix(text, spellings[i].character))
            return spellings[i].command;
    return NULL;
}

const char *latex_symbol(const char *text)
{
    return *text & 0x80 ? SPELL(SYMBOLS, text) : NULL;
}

/* Unicode says what most other characters are made of: ⁿ, ㎜, ⅓, ą. False if that is no help. */
static bool append_parts(GString *out, const char *c)
{
    const gunichar character = g_utf8_get_char(c);
    const size_t length = (size_t)(g_utf8_next_char(c) - c);
    g_autofree char *parts = g_utf8_normalize(c, (gssize)length, G_NORMALIZE_NFKD);
    if (!parts || strncmp(parts, c, length) == 0)
        return false;
    g_autoptr(GString) latex = g_string_new(NULL);
    for (const char *part = parts; *part;)
        part = latex_append(latex, part);
    if (latex_find_foreign(latex->str))
        return false;
    /* 1⅓ must not become 11/3. */
    if (strstr(parts, "⁄") && out->len > 0 && g_ascii_isdigit(out->str[out->len - 1]))
        g_string_append_c(out, '~');
    g_string_append_printf(out, "%s{%s}",
                           HOLDS(RAISED, character)    ? "\\textsuperscript"
                           : HOLDS(LOWERED, character) ? "\\textsubscript"
                                                       : "",
                           latex->str);
    return true;
}

static void append_character(GString *out, const char *c)
{
    const char *text = SPELL(TEXT, c), *symbol = latex_symbol(c);
    const gunichar character = g_utf8_get_char(c);
    if (text)
        g_string_append(out, text);
    else if (symbol)
        g_string_append_printf(out, "$%s$", symbol);
    else if (strchr("#$%&_{}", *c))
        g_string_append_printf(out, "\\%c", *c);
    else if (strchr("-'", *c) && c[1] == *c) /* a ligature */
        g_string_append_printf(out, "%c{}", *c);
    else if (g_unichar_iscntrl(character) || g_unichar_isspace(character))
        g_string_append_c(out, ' ');
    else if (HOLDS(NATIVE, character) || !append_parts(out, c))
        g_string_append_unichar(out, character);
}

const char *latex_append(GString *out, const char *text)
{
    enum { MOST_ACCENTS = 3 };
    const size_t start = out->len;
    append_character(out, text);
    text = g_utf8_next_char(text);
    const char *accent;
    for (int i = 0; i < MOST_ACCENTS && (accent = SPELL(ACCENTS, text)); i++) {
        const char *letter = strchr(accent, '@');
        g_string_insert_len(out, (gssize)start, accent, letter - accent);
        g_string_append(out, letter + 1);
        text = g_utf8_next_char(text);
    }
    return text;
}

gunichar latex_find_foreign(const char *latex)
{
    for (const char *c = latex; *c; c = g_utf8_next_char(c))
        if (!HOLDS(NATIVE, g_utf8_get_char(c)))
            return g_utf8_get_char(c);
    return 0;
}
