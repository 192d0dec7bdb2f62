// How alike two words are, for a donor's vote.
#pragma once

#include <cmath>

#include "equations/bits.hpp"
#include "equations/text.hpp"

namespace filling {

using namespace analogy;

// What similarity looks at, packed so that each comparison is one XOR.
struct Signature {
  uint64_t ending = 0;     // The last 8 characters, a byte each, with the last in the lowest byte.
  uint32_t beginning = 0;  // The first 4 characters.
  uint32_t vowels = 0;     // The last 4 vowels.
  uint32_t shape = 0;      // Two bits for each of the last letters, which say if it is a vowel.
  uint32_t traits = 0;     // A byte for each of the lemma's traits, such as gender. It is 0 if unknown.

  Signature() = default;
  Signature(WordView word, const Vowels& is_vowel, uint32_t traits) : traits(traits) {
    auto code = [](char32_t c) { return uint32_t(c % 251 + 1); };
    for (char32_t c : word) {
      ending = ending << 8 | code(c);
      shape = shape << 2 | (is_vowel(c) ? 1 : 2);
      if (is_vowel(c)) vowels = vowels << 8 | code(c);
    }
    for (size_t i = 0; i < 4 && i < word.size(); ++i) beginning |= code(word[i]) << 8 * i;
  }
};

// How many characters, vowels and shapes two signatures share.
struct Overlap {
  int ending, beginning, vowels, shape;

  Overlap(const Signature& a, const Signature& b)
      : ending(std::countr_zero(a.ending ^ b.ending) / 8), beginning(std::countr_zero(a.beginning ^ b.beginning) / 8),
        vowels(std::countr_zero((a.vowels ^ b.vowels) | 1u << 24) / 8),
        shape(std::countr_zero((a.shape ^ b.shape) | 1u << 20) / 2) {}
};

// One `Similarity` of settings.py. It gives a donor's vote as a product of table entries.
class Metric {
 public:
  Metric(const float* weights, const float* tapers) {
    for (int kind = 0; kind < 4; ++kind)
      for (int n = 0; n <= 10; ++n) table_[kind][n] = std::exp(weights[kind] * std::min<float>(n, (n + tapers[kind]) / 2));
  }
  float operator()(const Overlap& o) const {
    return table_[0][o.ending] * table_[1][o.beginning] * table_[2][o.vowels] * table_[3][o.shape];
  }

 private:
  float table_[4][11];
};

}  // namespace filling
