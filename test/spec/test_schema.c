/* Holds the XML schema, the reference page and the writer to what the reader accepts. */
#include "config.h"
#include "spec/schema.h"
#include "spec/spec_read.h"
#include "spec/spec_write.h"

#include <libxml/parser.h>
#include <libxml/xpathInternals.h>
#include <string.h>

static const struct {
    const char *name;
    const Attribute *attributes;
    const char *more; /* those that the reader handles apart */
} elements[] = {
    {"nomogram", nomogram_attributes, "version|"},
    {"equation", equation_attributes, ""},
    {"data", data_attributes, ""},
    {"model", model_attributes, ""},
    {"result", result_attributes, "event|bound|"},
    {"input", input_attributes, ""},
    {"level", level_attributes, ""},
    {"band", band_attributes, ""},
    {"aside", aside_attributes, ""},
    {"mark", mark_attributes, ""},
    {"let", let_attributes, ""},
    {"parameter", parameter_attributes, ""},
    {"require", no_attributes, ""},
    {"case", case_attributes, ""},
    {"note", no_attributes, ""},
    {"caution", no_attributes, ""},
    {"lookup", lookup_attributes, ""},
    {"image", image_attributes, ""},
};

/* The values that an XPath finds in the schema, each followed by a bar. */
G_GNUC_PRINTF(1, 2)
static char *find_in_schema(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *path = g_strdup_vprintf(format, args);
    va_end(args);
    xmlDoc *schema = xmlReadFile(NOMO_SOURCE_DIR "/packaging/nomogram.xsd", NULL, XML_PARSE_NONET);
    xmlXPathContext *context = xmlXPathNewContext(schema);
    const xmlNs *xs = xmlDocGetRootElement(schema)->ns;
    xmlXPathRegisterNs(context, xs->prefix, xs->href);
    xmlXPathObject *found = xmlXPathEval((const xmlChar *)path, context);
    GString *values = g_string_new(NULL);
    for (int i = 0; found->nodesetval && i < found->nodesetval->nodeNr; i++)
        g_string_append_printf(values, "%s|", found->nodesetval->nodeTab[i]->children->content);
    xmlXPathFreeObject(found);
    xmlXPathFreeContext(context);
    xmlFreeDoc(schema);
    return g_string_free(values, FALSE);
}

static const char *schema_type(const Attribute *attribute)
{
    static const char *const types[] = {[VALUE_NUMBER] = "xs:double",
                                        [VALUE_COUNT] = "xs:positiveInteger",
                                        [VALUE_SWITCH] = "switch",
                                        [VALUE_OPEN_SWITCH] = "switch",
                                        [VALUE_CHOICES] = "parts"};
    if (types[attribute->type])
        return types[attribute->type];
    return attribute->value && strchr(attribute->value, '|') ? attribute->name : "xs:string";
}

static void check_attribute(const char *element, const Attribute *attribute)
{
    g_autofree char *found = find_in_schema(
        "//xs:complexType[@name='%s']/xs:attribute[@name='%s']/@*", element, attribute->name);
    g_autofree char *wanted = g_strdup_printf("%s|%s|%s", attribute->name, schema_type(attribute),
                                              attribute->required ? "required|" : "");
    g_assert_cmpstr(found, ==, wanted);
    if (attribute->value && strchr(attribute->value, '|')) {
        g_autofree char *choices =
            find_in_schema("//xs:simpleType[@name='%s']//@value", attribute->name);
        g_autofree char *known = g_strconcat(attribute->value, "|", NULL);
        g_assert_cmpstr(choices, ==, known);
    }
}

static void test_schema_has_just_the_readers_attributes(void)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++) {
        g_autoptr(GString) others = g_string_new(NULL);
        for (const Attribute *attribute = elements[i].attributes; attribute->name; attribute++) {
            check_attribute(elements[i].name, attribute);
            g_string_append_printf(others, "[@name!='%s']", attribute->name);
        }
        g_autofree char *more = find_in_schema("//xs:complexType[@name='%s']/xs:attribute%s/@name",
                                               elements[i].name, others->str);
        g_assert_cmpstr(more, ==, elements[i].more);
        g_string_append_printf(names, "%s|", elements[i].name);
    }
    g_autofree char *types = find_in_schema("//xs:complexType/@name");
    g_assert_cmpstr(types, ==, names->str);
}

/* The reader lists an element's children when it meets one that is like none of them. */
static void check_children(const char *element, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(spec_parse("c.xml", text, strlen(text), &error));
    g_autoptr(GString) known = g_string_new(strstr(error->message, "from '") + strlen("from '"));
    g_string_replace(known, "', '", "|", 0);
    g_string_replace(known, "'", "|", 0);
    g_autofree char *found =
        find_in_schema("//xs:complexType[@name='%s']//xs:element/@name", element);
    g_assert_cmpstr(found, ==, known->str);
}

static void test_schema_has_just_the_readers_elements(void)
{
    check_children("nomogram", "<nomogram><zzzzzzz/></nomogram>");
    check_children("input", "<nomogram><input name='a'><zzzzzzz/></input></nomogram>");
    check_children("result", "<nomogram><result name='a'><zzzzzzz/></result></nomogram>");
}

static void test_reference_names_every_attribute(void)
{
    g_autofree char *page = NULL;
    g_assert_true(g_file_get_contents(NOMO_SOURCE_DIR "/docs/chart-file.md", &page, NULL, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++)
        for (const Attribute *attribute = elements[i].attributes; attribute->name; attribute++) {
            g_autofree char *quoted = g_strdup_printf("`%s`", attribute->name);
            if (!strstr(page, quoted))
                g_test_fail_printf("docs/chart-file.md lacks %s", quoted);
        }
}

static void test_what_is_read_is_written_back(void)
{
    static const char text[] =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<nomogram version=\"1\" kind=\"points\" title=\"σ &lt; f'c\" order=\"given\" "
        "omit=\"key notes\" font-size=\"7.5\" theme=\"monochrome\" guides=\"yes\">\n"
        "  <data file=\"t.csv\" delimiter=\"&#9;\" header-row=\"3\"/>\n"
        "  <model family=\"pairs\" cuts=\"0.1 60\" penalty=\"ridge\">y ~ a &amp; b</model>\n"
        "  <let name=\"k\">2*a</let>\n"
        "  <result name=\"y\" label=\"\" unit=\"min\">\n"
        "    <band name=\"R60\" min=\"60\"/>\n"
        "    <aside unit=\"h\" factor=\"0.25\" offset=\"0\"/>\n"
        "    <mark value=\"90\">R90</mark>\n"
        "  </result>\n"
        "  <input name=\"a\" label=\"A\" unit=\"\" effect=\"decreasing\">\n"
        "    <level name=\"low\" value=\"-1\"/>\n"
        "  </input>\n"
        "  <require>a &lt;= b</require>\n"
        "  <case name=\"First\">a=low</case>\n"
        "  <note>Text</note>\n"
        "  <caution>Not for design</caution>\n"
        "</nomogram>\n";
    g_autoptr(GError) error = NULL;
    g_autoptr(Spec) spec = spec_parse("c.xml", text, strlen(text), &error);
    g_assert_no_error(error);
    g_assert_cmpstr(spec->look.kind, ==, "points");
    g_assert_cmpuint(spec->look.omit, ==, PART_KEY | PART_NOTES);
    g_assert_cmpstr(spec->model.family, ==, "pairs");
    g_assert_cmpuint(spec->model.penalty, ==, PENALTY_RIDGE);
    g_assert_cmpuint(spec_input(spec, "a")->effect, ==, EFFECT_DECREASING);
    g_autofree char *written = spec_write(spec, &error);
    g_assert_cmpstr(written, ==, text);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/schema/has-just-the-readers-attributes",
                    test_schema_has_just_the_readers_attributes);
    g_test_add_func("/schema/has-just-the-readers-elements",
                    test_schema_has_just_the_readers_elements);
    g_test_add_func("/schema/reference-names-every-attribute",
                    test_reference_names_every_attribute);
    g_test_add_func("/schema/what-is-read-is-written-back", test_what_is_read_is_written_back);
    return g_test_run();
}
