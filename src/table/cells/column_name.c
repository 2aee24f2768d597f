#include "table/cells/column_name.h"

#include "table/cells/cell_words.h"

#include <string.h>

/* The bracket that the end of the text closes, or NULL. */
static const char *last_opening(const char *text)
{
    const size_t length = strlen(text);
    if (length == 0 || !strchr(")]", text[length - 1]))
        return NULL;
    size_t depth = 0;
    for (size_t i = length; i-- > 0;) {
        depth += text[i] == ')' || text[i] == ']';
        if ((text[i] == '(' || text[i] == '[') && --depth == 0)
            return text + i;
    }
    return NULL;
}

bool heading_is_bracketed(const char *text)
{
    return last_opening(text) == text;
}

static char *tidy_brackets(const char *text)
{
    g_autofree char *tidy = words_tidy(text);
    GString *plain = g_string_new(tidy);
    const char *const wide[][2] = {{"（", "("}, {"）", ")"}, {"【", "["},
                                   {"】", "]"}, {"［", "["}, {"］", "]"}};
    for (size_t i = 0; i < G_N_ELEMENTS(wide); i++)
        g_string_replace(plain, wide[i][0], wide[i][1], 0);
    return g_string_free(plain, FALSE);
}

/* Without its brackets; NULL for a pure number. */
static char *unit_from(const char *text)
{
    g_autofree char *unit = tidy_brackets(text);
    if (heading_is_bracketed(unit)) {
        unit[0] = unit[strlen(unit) - 1] = ' ';
        g_strstrip(unit);
    }
    g_auto(GStrv) worded = g_regex_split_simple("^(?:[Uu]nits? ?[:=] ?|en )(?=.)", unit, 0, 0);
    if (worded[0] && worded[1])
        memmove(unit, worded[1], strlen(worded[1]) + 1);
    const bool none = !*unit || words_mean_missing(unit) || g_str_equal(unit, "1") ||
                      g_str_equal(unit, "0/1") || g_str_equal(unit, "1/0") ||
                      g_str_equal(unit, "/");
    return none ? NULL : g_steal_pointer(&unit);
}

/* Whether words beside a unit leave it as it is, as "28 days" does and "squared" does not. */
static bool leaves_unit(const char *remark)
{
    return g_regex_match_simple("^(at )?\\d+[ -]days?$|^at [\\pL ]+$", remark, 0, 0) ||
           (words_are_remark(remark) &&
            !g_regex_match_simple("(?i)\\b(log|ln|squared|cubed|transformed)\\b", remark, 0, 0));
}

/* The unit of "measured, in", "cm; mean" or "measured in inches"; else NULL. */
static char *unit_beside_remark(const char *text)
{
    g_auto(GStrv) parts = g_regex_split_simple(" *[,;] *(?:in (?=\\pL))?| in ", text, 0, 0);
    for (size_t i = 0; i < 2 && g_strv_length(parts) == 2; i++)
        if (words_are_unit(parts[i]) && !strchr(text, '=') && leaves_unit(parts[1 - i]))
            return g_strdup(parts[i]);
    return NULL;
}

/* Cuts the unit from "b (in)*", "b (in) [1]" or "b (in) measured", or gives NULL. A remark in
 * brackets goes with it. In "b (in)²" the mark may be a power, so it stays with the unit. */
static char *cut_inner_unit(char *header)
{
    if (!strpbrk(header, "(["))
        return NULL;
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(.+?) ?(?:(?<= )|(?=\\S*[*†‡§¹])|(?=\\S+ [([]))[([]([^][()]+)[])]([²³]?)"
        "((?: ?(?:[*†‡§¹⁴-⁹ᵃᵇᶜᵈ]|[([][\\dab][])]))*) ?(.*)$",
        header, 0, 0);
    if (g_strv_length(parts) < 6 || !words_are_unit(parts[2]))
        return NULL;
    const char *power = parts[3], *marks = parts[4], *rest = parts[5];
    const bool bracketed = heading_is_bracketed(rest);
    g_autofree char *remark = unit_from(rest);
    if (*rest ? !remark || !leaves_unit(remark) || (!bracketed && strpbrk(rest, "(["))
              : !*power && !*marks)
        return NULL;
    g_snprintf(header, strlen(header) + 1, "%s %s", parts[1], bracketed ? "" : rest);
    g_strchomp(header);
    return *power ? g_strdup_printf("(%s)%s", parts[2], power) : g_strdup(parts[2]);
}

/* Units that are hardly ever a subscript, a divisor or a word of a name. */
#define SURE_UNIT                                                                                   \
    "(?:(?:[cm]?m\\^?[234²³⁴]|mm|km|k[Nn]m?|[kKMG]Pa|[mg]pa|[pk]si|kips?|inches|met(?:re|er)s|" \
    "kWh?|Hz|°[CF]|deg[CF]|%|‰)"                                                                 \
    "|(?<!/)(?:kg|lbs?|ft|days|weeks|months|years|hours|minutes|seconds|(?<= )cm|(?<= "             \
    ")\\pL+(?=/\\pL+[23²³]$)))"

/* Cuts the unit from "fc, MPa", "b in mm", "b {mm}", "P/kN" or "P kN". "b_mm" keeps its name, which
 * formulas use as it stands. */
static char *cut_bare_unit(char *header)
{
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(&pattern, g_regex_new("^(?|(.+), (.+)|(.+?)(?:[,;:] ?| (?:in|en) "
                                                "(?=..|[ms%]))([^,;:]+)|(.+?) ?[{<](.+)[}>]"
                                                "|(.+?)(?: ?[-–/] ?| |_(?:in_)?)(" SURE_UNIT
                                                "(?:/\\pL+\\^?[23²³]?)?))$",
                                                0, 0, NULL));
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, header, 0, &match))
        return NULL;
    g_autofree char *name = g_match_info_fetch(match, 1), *unit = g_match_info_fetch(match, 2);
    if (!words_are_unit(unit) || g_str_has_suffix(name, " per") || g_str_has_suffix(name, "_per"))
        return NULL;
    if (header[strlen(name)] != '_')
        header[strlen(name)] = '\0';
    return g_steal_pointer(&unit);
}

/* Cuts the unit from "fc (MPa)" or "fc [MPa]", and the remark from "s (primary)", but
 * leaves "log(x)" whole. */
static char *cut_unit(char *header)
{
    char *inner = cut_inner_unit(header);
    if (inner)
        return inner;
    const char *opening = last_opening(header);

    if (opening && opening > header) {
        g_autofree char *unit = unit_from(opening);
        char *beside = unit ? unit_beside_remark(unit) : NULL;
        if (beside) {
            g_free(unit);
            unit = beside;
        }
        if (*opening == '(' && !strchr(" )", opening[-1]) && unit && !words_are_unit(unit))
            return NULL;
        const bool remark = *opening == '(' && unit && words_are_remark(unit);
        header[opening - header] = '\0';
        g_strchomp(header);
        if (g_str_has_suffix(header, " /"))
            header[strlen(header) - 2] = '\0';
        return remark ? NULL : g_steal_pointer(&unit);
    }
    return cut_bare_unit(header);
}

static char *loose_key(const char *text)
{
    g_autofree char *spaced = g_strdelimit(g_strdup(text), "_", ' ');
    return words_key(spaced);
}

Heading *heading_new(const char *header, const char *unit, size_t column)
{
    Heading *heading = g_new0(Heading, 1);
    char **keys = heading->keys;
    heading->column = column;
    keys[MATCH_HEADER] = words_tidy(header);
    keys[MATCH_NAME] = tidy_brackets(header);
    g_autofree char *whole = loose_key(keys[MATCH_NAME]);
    g_autofree char *own_unit = cut_unit(keys[MATCH_NAME]);
    heading->unit = unit ? unit_from(unit) : NULL;
    if (!heading->unit)
        heading->unit = g_steal_pointer(&own_unit);
    heading->is_ratio =
        !heading->unit &&
        (unit ? g_regex_match_simple("^\\s*[([]?([-–−1]|ratio)[])]?\\s*$", unit, 0, 0)
              : strpbrk(header, "([") &&
                    g_regex_match_simple("[([]([-–−1]|[Rr]atio)[])][\\s*†‡]*$", header, 0, 0));
    keys[MATCH_HEADER_LOOSELY] = loose_key(keys[MATCH_HEADER]);
    keys[MATCH_NAME_LOOSELY] = loose_key(keys[MATCH_NAME]);
    /* The unit keeps its case: mN is not MN. */
    keys[MATCH_NAME_AND_UNIT] = g_strconcat(keys[MATCH_NAME_LOOSELY], "\n", heading->unit, NULL);
    /* "b (in) measured" is still found as b. */
    const char *name =
        g_str_has_prefix(whole, keys[MATCH_NAME_LOOSELY]) ? keys[MATCH_NAME_LOOSELY] : whole;
    const size_t stem = strcspn(name, "([");
    /* The stem of "log(x)" or "P(max)" would name something else. */
    const bool apart = stem > 0 && (name[stem - 1] == ' ' || strchr(name, ' '));
    keys[MATCH_STEM] = g_strchomp(g_strndup(name, apart ? stem : strlen(name)));
    return heading;
}

Heading *heading_new_wanted(const char *name)
{
    Heading *wanted = heading_new(name, NULL, 0);
    char **keys = wanted->keys;
    /* All of what was typed must match: "fc (ksi)" does not find "fc (MPa)". */
    const Match copies[][2] = {{MATCH_NAME, MATCH_HEADER},
                               {MATCH_NAME_LOOSELY, MATCH_HEADER_LOOSELY},
                               {MATCH_STEM, MATCH_HEADER_LOOSELY}};
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++) {
        g_free(keys[copies[i][0]]);
        keys[copies[i][0]] = g_strdup(keys[copies[i][1]]);
    }
    return wanted;
}

void heading_free(Heading *heading)
{
    for (Match match = 0; match < N_MATCHES; match++)
        g_free(heading->keys[match]);
    g_free(heading->unit);
    g_free(heading);
}

GPtrArray *headings_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)heading_free);
}

size_t headings_match(const GPtrArray *headings, const Heading *wanted, size_t found[2])
{
    size_t count = 0;
    for (Match match = 0; match < N_MATCHES && count == 0; match++)
        for (size_t i = 0; i < headings->len; i++) {
            const Heading *heading = headings->pdata[i];
            if (strcmp(heading->keys[match], wanted->keys[match]) == 0 && count++ < 2)
                found[count - 1] = i;
        }
    return count;
}

size_t headings_count_matches(const GPtrArray *headings, const GPtrArray *wanted)
{
    size_t count = 0, found[2];
    for (size_t i = 0; i < wanted->len; i++)
        count += headings_match(headings, wanted->pdata[i], found) > 0;
    return count;
}
