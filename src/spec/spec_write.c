#include "spec/spec_write.h"

#include "spec/schema.h"
#include "spec/spec_read.h"

#include <libxml/tree.h>
#include <string.h>

static bool invites_filling(const Attribute *list, const Attribute *attribute)
{
    return (list == input_attributes || list == result_attributes) &&
           (g_str_equal(attribute->name, "label") || g_str_equal(attribute->name, "unit"));
}

static void add_attributes(xmlNode *node, const Attribute *list, const void *owner)
{
    for (const Attribute *attribute = list; attribute->name; attribute++) {
        g_autofree char *value = attribute_get(attribute, owner);
        if (value || invites_filling(list, attribute))
            xmlNewProp(node, (const xmlChar *)attribute->name, (const xmlChar *)value);
    }
}

static xmlNode *add_element(xmlNode *parent, const char *name, const Attribute *list,
                            const void *owner, const char *text)
{
    xmlNode *node = xmlNewTextChild(parent, NULL, (const xmlChar *)name, (const xmlChar *)text);
    add_attributes(node, list, owner);
    return node;
}

static void add_variable(xmlNode *root, const char *name, const Attribute *list,
                         const SpecVariable *variable)
{
    xmlNode *node = add_element(root, name, list, variable, NULL);
    for (size_t i = 0; i < variable->levels->len; i++)
        add_element(node, "level", level_attributes, variable->levels->pdata[i], NULL);
    for (size_t i = 0; i < variable->bands->len; i++)
        add_element(node, "band", band_attributes, variable->bands->pdata[i], NULL);
    if (variable->aside_unit)
        add_element(node, "aside", aside_attributes, variable, variable->aside_formula.text);
    for (size_t i = 0; i < variable->marks->len; i++) {
        const SpecText *mark = variable->marks->pdata[i];
        add_element(node, "mark", mark_attributes, mark, mark->text);
    }
}

static void add_texts(xmlNode *root, const char *name, const Attribute *list,
                      const GPtrArray *texts)
{
    for (size_t i = 0; i < texts->len; i++) {
        const SpecText *text = texts->pdata[i];
        add_element(root, text->is_caution ? "caution" : name, list, text, text->text);
    }
}

static void fill_root(xmlNode *root, const Spec *spec)
{
    xmlNewProp(root, (const xmlChar *)"version",
               (const xmlChar *)number_exact(CHART_FILE_VERSION).text);
    add_attributes(root, nomogram_attributes, spec);
    if (spec->equation.text) {
        add_texts(root, "equation", equation_attributes, spec->earlier_equations);
        add_element(root, "equation", equation_attributes, &spec->equation, spec->equation.text);
    }
    if (spec->data.file) {
        add_element(root, "data", data_attributes, spec, NULL);
        add_element(root, "model", model_attributes, spec, spec->model.formula.text);
    }
    for (size_t i = 0; i < spec->model.parameters->len; i++)
        add_element(root, "parameter", parameter_attributes, spec->model.parameters->pdata[i],
                    NULL);
    add_texts(root, "let", let_attributes, spec->lets);
    for (size_t i = 0; i < spec->lookups->len; i++) {
        const SpecLookup *lookup = spec->lookups->pdata[i];
        add_element(root, "lookup", lookup_attributes, lookup, lookup->lines);
    }
    for (size_t i = 0; i < spec->earlier_results->len; i++)
        add_variable(root, "result", result_attributes, spec->earlier_results->pdata[i]);
    if (spec->result)
        add_variable(root, "result", result_attributes, spec->result);
    for (size_t i = 0; i < spec->inputs->len; i++)
        add_variable(root, "input", input_attributes, spec->inputs->pdata[i]);
    add_texts(root, "require", no_attributes, spec->requirements);
    add_texts(root, "case", case_attributes, spec->cases);
    add_texts(root, "note", no_attributes, spec->notes);
    for (size_t i = 0; i < spec->images->len; i++)
        add_element(root, "image", image_attributes, spec->images->pdata[i], NULL);
}

char *spec_write(const Spec *spec, GError **error)
{
    xmlDoc *tree = xmlNewDoc(NULL);
    /* Without this, what is not ASCII would be written as numbered entities. */
    tree->encoding = xmlStrdup((const xmlChar *)"UTF-8");
    xmlDocSetRootElement(tree, xmlNewNode(NULL, (const xmlChar *)"nomogram"));
    fill_root(xmlDocGetRootElement(tree), spec);
    xmlChar *bytes = NULL;
    int size = 0;
    xmlDocDumpFormatMemory(tree, &bytes, &size, 1);
    g_autofree char *text = g_strndup((const char *)bytes, (size_t)size);
    xmlFree(bytes);
    xmlFreeDoc(tree);

    /* A table's names may have control characters, which XML cannot hold. */
    g_autoptr(Spec) again = spec_parse("the new chart file", text, strlen(text), error);
    return again ? g_steal_pointer(&text) : NULL;
}
