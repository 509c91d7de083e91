#include "words.h"

#pragma clang diagnostic ignored "-Wc23-extensions"

static const unsigned char topics[] = {
#embed "topics.txt"
};
static const unsigned char rarities[] = {
#embed "rarity.txt"
};
static const unsigned char ordinary[] = {
#embed "ordinary.txt"
};

word_file topic_words(void) { return (word_file){topics, sizeof topics}; }
word_file word_rarities(void) { return (word_file){rarities, sizeof rarities}; }
word_file ordinary_words(void) { return (word_file){ordinary, sizeof ordinary}; }
