#pragma once
#include <libxml/xmlversion.h>

// The system's ICU headers clash with Foundation's in any module that sees both. libxml2 includes them only
// for its encoding handlers, which newsbell never touches.
#undef LIBXML_ICU_ENABLED
#include <libxml/HTMLparser.h>
#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <libxml/xpathInternals.h>

#include <dlfcn.h>
#include <stdbool.h>

// All that newsbell uses of libxml2. These, and the fields that it reads, are alike from 2.9 to 2.15.
#define XML_FUNCTIONS(each) \
  each(htmlCreatePushParserCtxt) each(htmlCtxtUseOptions) each(htmlFreeParserCtxt) each(htmlParseChunk) \
  each(htmlReadMemory) each(xmlCreatePushParserCtxt) each(xmlCtxtUseOptions) each(xmlFreeDoc) \
  each(xmlFreeParserCtxt) each(xmlGetProp) each(xmlMemGet) each(xmlParseChunk) each(xmlSetGenericErrorFunc) \
  each(xmlStopParser) each(xmlXPathEvalExpression) each(xmlXPathFreeContext) each(xmlXPathFreeObject) \
  each(xmlXPathFunctionLookup) each(xmlXPathNewContext)

#define XML_FIELD(name) __typeof__(name) *name;
typedef struct { XML_FUNCTIONS(XML_FIELD) } xml_functions;

// Fills in the functions from the library of that file name, which stays loaded.
#define XML_FIND(name) && (functions->name = (__typeof__(name) *)dlsym(library, #name))
static inline bool xml_load(const char *file, xml_functions *functions) {
  void *library = dlopen(file, RTLD_LAZY);
  return library XML_FUNCTIONS(XML_FIND);
}

static inline void xml_free(xml_functions functions, void *memory) {
  xmlFreeFunc release;
  functions.xmlMemGet(&release, NULL, NULL, NULL);
  release(memory);
}

// Swift can neither write a variadic function nor pass one.
static inline void xml_ignore(void *context, const char *format, ...) {}
// Some XPath errors go to standard error, whatever handler their context has.
static inline void xml_be_quiet(xml_functions functions) { functions.xmlSetGenericErrorFunc(NULL, xml_ignore); }
