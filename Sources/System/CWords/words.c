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
static const unsigned char sites[] = {
#embed "sites.txt"
};
static const unsigned char vectors[] = {
#embed "vectors.bin"
};

word_file topic_words(void) { return (word_file){topics, sizeof topics}; }
word_file word_rarities(void) { return (word_file){rarities, sizeof rarities}; }
word_file ordinary_words(void) { return (word_file){ordinary, sizeof ordinary}; }
word_file site_shares(void) { return (word_file){sites, sizeof sites}; }
word_file word_vectors(void) { return (word_file){vectors, sizeof vectors}; }
