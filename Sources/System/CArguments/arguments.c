#include "arguments.h"

static const char *const *arguments;

// Swift's runtime looks for the arguments below `environ`, which a preloaded library's `setenv` moves.
// glibc hands them to every constructor.
__attribute__((constructor)) static void keep_arguments(int count, const char *const *values) { arguments = values; }

const char *const *program_arguments(void) { return arguments; }
