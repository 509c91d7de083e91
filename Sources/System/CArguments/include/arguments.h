#pragma once

/// The program's arguments as `main` got them, ending in a null.
const char *const *program_arguments(void);
