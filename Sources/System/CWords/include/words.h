#pragma once
#include <stddef.h>

// The word files, as part of the program's read-only data. They take no memory of its own.
typedef struct {
  const unsigned char *bytes;
  size_t count;
} word_file;

word_file topic_words(void);
word_file word_rarities(void);
word_file ordinary_words(void);
word_file site_shares(void);
word_file word_vectors(void);
