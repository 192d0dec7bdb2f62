// A rule is an equation transducer tied to a context, written as a line of steps.
#pragma once

#include "equations/alignment.hpp"

namespace rules {

using namespace analogy;

enum Step : char32_t {
  kCopy = 0,  // These three carry a character in their low bits.
  kDelete = 1 << 24,
  kInsert = 2 << 24,
  kConsonant = 3 << 24,  // The rest copy: one consonant,
  kVowel = 4 << 24,      // one vowel,
  kCluster = 5 << 24,    // any number of consonants,
  kStem = 6 << 24,       // anything,
  kAnyLetter = 7 << 24,  // any one character.
};

using Rule = std::u32string;

inline char32_t step_of(char32_t step) { return step & 0xFF000000; }
inline char32_t letter_of(char32_t step) { return step & 0xFFFFFF; }

// An input and its output, aligned. The stem is the block that stands for any string.
struct Pair {
  WordView in, out;
  Alignment blocks;
  int stem = 0;
};

// How far a context reaches from one end of a word. A reach past the other end
// says that the word stops there.
struct Reach {
  uint16_t letters = 0;  // This many characters are given,
  uint16_t shape = 0;    // this many are known as consonant or vowel,
  uint16_t vowels = 0;   // and within this many, the vowels are given.

  int fixed() const { return std::max(letters, shape); }
  int extent() const { return std::max<int>(fixed(), vowels); }
};

enum Side { kEnd, kStart };

inline void append_gap(Rule& rule, const Pair& pair, int gap) {
  auto [deleted, inserted] = pair.blocks.gap(gap, pair.in, pair.out);
  for (char32_t c : deleted) rule += kDelete | c;
  for (char32_t c : inserted) rule += kInsert | c;
}

// The most general rule that makes the pair's change and stays inside its
// context. It reads any word in one way only: each kCluster ends at a vowel or
// at the word's edge, so that no two paths tie.
class Generalizer {
 public:
  Generalizer(const Pair& pair, const Reach (&reach)[2], const Vowels& is_vowel)
      : pair_(pair), reach_(reach), is_vowel_(is_vowel), size_(int(pair.in.size())) {}

  Rule rule() const {
    const int start = reach_[kStart].extent(), end = size_ - reach_[kEnd].extent();
    int stem = -1, from = 0, to = 0;
    for (int i = 0; i < pair_.blocks.size; ++i) {
      Block block = pair_.blocks.blocks[i];
      int p = std::max<int>(block.a, start), q = std::min(block.a + block.length, end);
      if (p <= q && (stem < 0 || i == pair_.stem)) stem = i, from = p, to = q;
    }
    Rule rule;
    if (pair_.blocks.size == 0 && start == 0 && end >= 0) rule += kStem;
    for (int i = 0; i < pair_.blocks.size; ++i) {
      append_gap(rule, pair_, i);
      const int p = pair_.blocks.blocks[i].a, q = p + pair_.blocks.blocks[i].length;
      if (i == stem) {
        append_copies(rule, p, from, kStart, true, from);
        rule += kStem;
        append_copies(rule, to, q, kEnd, true, to);
      } else if (stem >= 0) {
        append_copies(rule, p, q, i < stem ? kStart : kEnd, true, i < stem ? from : to);
      } else {
        append_copies(rule, p, q, start ? kStart : kEnd, !start || end == size_, -1);
      }
    }
    append_gap(rule, pair_, pair_.blocks.size);
    return rule;
  }

 private:
  int depth(int at, int side) const { return side == kStart ? at : size_ - 1 - at; }

  char32_t step(int at) const {
    const char32_t c = pair_.in[at];
    for (int side : {kEnd, kStart})
      if (depth(at, side) < reach_[side].letters || (is_vowel_(c) && depth(at, side) < reach_[side].vowels)) return c;
    return is_vowel_(c) ? kVowel : kConsonant;
  }

  // Works from the inside of the word out to `side`. The stem, if any, stops at `stem_edge`.
  void append_copies(Rule& rule, int p, int q, Side side, bool clusters, int stem_edge) const {
    const size_t first = rule.size();
    const int outward = side == kEnd ? 1 : -1, fixed = reach_[side].fixed();
    for (int at = side == kEnd ? p : q - 1; at >= p && at < q; at += outward) {
      const int inner = at - outward;
      const bool at_edge = inner < 0 || inner >= size_, first_step = rule.size() == first;
      const bool free = clusters && depth(at, side) >= fixed && step(at) == kConsonant;
      if (free && !first_step && rule.back() == kCluster) continue;
      // The stem, even where it is empty here, must not come between a cluster and its vowel.
      const bool bounded = at_edge || (is_vowel_(pair_.in[inner]) && std::max(at, inner) != stem_edge);
      rule += free && bounded ? char32_t(kCluster) : step(at);
      // A context that asks only for this vowel also holds when consonants come between.
      const int outer = at + outward;
      const bool asked = is_vowel_(pair_.in[at]) && depth(at, side) >= fixed && depth(at, side) < reach_[side].vowels;
      const bool inside = (outer >= p && outer < q) || depth(at, side) == 0;
      if (clusters && asked && inside) rule += kCluster;
    }
    if (side == kStart) std::reverse(rule.begin() + first, rule.end());
  }

  const Pair& pair_;
  const Reach (&reach_)[2];
  const Vowels& is_vowel_;
  const int size_;
};

// Whether a rule with no context, which always has a stem, reads this word.
inline bool applies(const Rule& rule, WordView word, const Vowels& is_vowel) {
  int left = int(word.size());
  auto read = [&](auto step, auto letter) {
    for (; *step != kStem; ++step) {
      if (*step == kCluster) {
        while (left && !is_vowel(*letter)) ++letter, --left;
      } else if (step_of(*step) != kInsert) {
        if (!left--) return false;
        const char32_t c = *letter++;
        if (*step >= kConsonant ? is_vowel(c) != (*step == kVowel) : c != letter_of(*step)) return false;
      }
    }
    return true;
  };
  return read(rule.rbegin(), word.rbegin()) && read(rule.begin(), word.begin());
}

}  // namespace rules
