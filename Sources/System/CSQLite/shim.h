#pragma once
#include <sqlite3.h>

// Swift cannot import the SQLITE_TRANSIENT cast.
static inline int sqlite3_bind_copied_text(sqlite3_stmt *statement, int index, const char *text, int size) {
  return sqlite3_bind_text(statement, index, text, size, SQLITE_TRANSIENT);
}

// Counting allocations takes a lock for each. Swift cannot call a variadic function.
static inline int sqlite3_stop_counting_memory(void) { return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); }
