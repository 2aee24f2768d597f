/* The parts of an XLSX file: XML in a ZIP archive, streamed past a visitor. */
#pragma once

#include "table/formats/table_file.h"

/* An opening tag. Names are compared without their namespaces, so that prefixes do not matter and
 * Strict and Transitional files read alike. */
typedef struct {
    const char *name;
    size_t n_attributes;
    const unsigned char **attributes; /* five pointers each, as libxml2 gives them */
} XmlElement;

typedef struct {
    const char *text; /* not terminated; NULL if there is no such attribute */
    size_t length;
} XmlAttribute;

XmlAttribute element_attribute(const XmlElement *element, const char *name);

/* A new string, or NULL. */
char *element_text(const XmlElement *element, const char *name);

bool attribute_is(XmlAttribute attribute, const char *text);
bool attribute_is_true(XmlAttribute attribute);

/* A whole number, or G_MAXSIZE. */
size_t attribute_count(XmlAttribute attribute);

typedef struct {
    void (*open)(void *data, const XmlElement *element);
    void (*close)(void *data, const char *name); /* may be NULL */
    void *data;
    GString *text; /* gathers the characters since the last opening tag; may be NULL */
} Visitor;

bool package_visit(const Book *book, const char *part, const Visitor *visitor, GError **error);
