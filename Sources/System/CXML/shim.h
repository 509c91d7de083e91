#pragma once
#include <libxml/xmlversion.h>

// The system's ICU headers clash with Foundation's in any module that sees both. libxml2 includes them only
// for its encoding handlers, which newsbell never touches.
#undef LIBXML_ICU_ENABLED
#include <libxml/HTMLparser.h>
#include <libxml/parser.h>
