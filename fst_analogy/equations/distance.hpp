// Computes the distance between two words, counted in insertions and deletions. It follows from the
// length of their longest common subsequence, which is found by a bit-parallel method.
#pragma once

#include "equations/bits.hpp"
#include "equations/text.hpp"

namespace analogy {

// Advances a word's modified Levenshtein automaton by one letter. `matches` marks the positions of
// that letter in the word. A zero bit of `state` marks a position at which the word's common
// subsequence with the letters read so far grows, so the number of zeros is its length.
template <class Bits>
Bits read_letter(Bits state, Bits matches) {
  const Bits used = state & matches;
  return (state + used) | (state - used);
}

// Measures the distance from one word to many others. `hold` prepares that word's bit masks once,
// and each call of `distance` reuses them.
class Ruler {
 public:
  void hold(WordView word) {
    for (size_t i = 0; i < size_; ++i) masks_[i / 64][held_[i]] = 0;
    size_ = word.size();
    for (size_t i = 0; i < size_; ++i) {
      held_[i] = word[i];
      if (word[i] >= masks_[0].size())
        for (auto& masks : masks_) masks.resize(word[i] + 1);
      masks_[i / 64][word[i]] |= uint64_t{1} << i % 64;
    }
  }

  int distance(WordView other) const {
    const size_t letters = masks_[0].size();
    int common = 0;
    if (size_ <= 64) {
      uint64_t state = ~uint64_t{0};
      for (char32_t c : other) state = read_letter(state, c < letters ? masks_[0][c] : 0);
      common = count_bits(~state);
    } else {
      uint64_t state[kLimbs] = {~0ull, ~0ull, ~0ull, ~0ull};
      for (char32_t c : other) {
        Wide sum;
        for (int i = 0; i < kLimbs && c < letters; ++i) {
          const uint64_t used = state[i] & masks_[i][c];
          sum = Wide(sum.high) + state[i] + used;
          state[i] = sum.low | (state[i] - used);
        }
      }
      for (uint64_t limb : state) common += count_bits(~limb);
    }
    return int(size_ + other.size()) - 2 * common;
  }

 private:
  static constexpr int kLimbs = (kMaxWord + 63) / 64;
  char32_t held_[kMaxWord + 1];
  size_t size_ = 0;
  std::vector<uint64_t> masks_[kLimbs];
};

}  // namespace analogy
