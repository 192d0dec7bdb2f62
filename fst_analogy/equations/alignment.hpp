// Aligns two words A and B by finding their blocks, which are the substrings that they share. The
// letters outside the blocks are what changes: in sagen : gesagt, the only block is "sag".
#pragma once

#include <array>

#include "equations/text.hpp"

namespace analogy {

constexpr int kMaxBlocks = 8;

struct Block {
  uint8_t a, b, length;  // A[a : a + length] equals B[b : b + length].
};

struct Alignment {
  std::array<Block, kMaxBlocks> blocks;
  int size = 0;

  const Block* begin() const { return blocks.data(); }
  const Block* end() const { return blocks.data() + size; }
  void push(Block block) { blocks[size++] = block; }

  int longest() const {
    int best = 0;
    for (int i = 1; i < size; ++i)
      if (blocks[i].length > blocks[best].length) best = i;
    return best;
  }

  Alignment inverse() const {
    Alignment result = *this;
    for (int i = 0; i < size; ++i) std::swap(result.blocks[i].a, result.blocks[i].b);
    return result;
  }

  // The unshared letters of A and of B just before block `i`. With `i` equal to `size`, these are
  // the letters after the last block.
  std::pair<WordView, WordView> gap(int i, WordView a, WordView b) const {
    size_t from_a = i ? blocks[i - 1].a + blocks[i - 1].length : 0;
    size_t from_b = i ? blocks[i - 1].b + blocks[i - 1].length : 0;
    size_t to_a = i < size ? blocks[i].a : a.size(), to_b = i < size ? blocks[i].b : b.size();
    return {a.substr(from_a, to_a - from_a), b.substr(from_b, to_b - from_b)};
  }
};

// Finds the common subsequence with the highest score. Each matched letter adds to the score, and
// each block costs kOpen. Vowels and letters that recur in A add less, because they often match by
// chance. A match of the two first letters or the two last letters adds kAnchored.
inline Alignment align(WordView a, WordView b, const Vowels& is_vowel) {
  constexpr int kOpen = 5, kAnchored = 2;
  // A common prefix of three letters or more that covers at least half of the shorter word is taken
  // as a block. Only the letters after it are searched.
  int shared = common_prefix(a, b);
  if (shared < 3 || 2 * shared < int(std::min(a.size(), b.size()))) shared = 0;
  const int n = int(a.size()) - shared, m = int(b.size()) - shared, width = m + 1;
  const char32_t *x = a.data() + shared, *y = b.data() + shared;

  // For each prefix of x and each prefix of y, `best` holds the highest score. `run` holds the
  // highest score among the alignments that match the last letters of the two prefixes.
  thread_local std::vector<int16_t> table(2 * (kMaxWord + 1) * (kMaxWord + 1));
  int16_t *best = table.data(), *run = best + (n + 1) * width;
  std::fill(best, run, 0);
  std::fill(run, run + (n + 1) * width, -99);
  for (int i = 1; i <= n; ++i) {
    int repeats = int(std::count(a.begin(), a.end(), x[i - 1])) - 1;
    int weight = 8 - 2 * is_vowel(x[i - 1]) - std::min(repeats, 2);
    for (int j = 1, at = i * width + 1; j <= m; ++j, ++at) {
      int score = std::max(best[at - 1], best[at - width]);
      if (x[i - 1] == y[j - 1]) {
        int edge = (i == 1 && j == 1) || (i == n && j == m) ? kAnchored : 0;
        run[at] = weight + edge + std::max<int>(run[at - width - 1], best[at - width - 1] - kOpen);
        score = std::max<int>(score, run[at]);
      }
      best[at] = score;
    }
  }

  Block found[kMaxWord + 1];
  int count = 0;
  for (int i = n, j = m; i > 0 && j > 0;) {
    int at = i * width + j;
    if (best[at] == best[at - 1]) { --j; continue; }
    if (best[at] == best[at - width]) { --i; continue; }
    int length = 0;
    do {
      --i, --j, ++length, at -= width + 1;
    } while (run[at] >= best[at] - kOpen);
    found[count++] = {uint8_t(i + shared), uint8_t(j + shared), uint8_t(length)};
  }
  if (shared) found[count++] = {0, 0, uint8_t(shared)};
  auto shorter = [](Block p, Block q) { return p.length < q.length; };
  for (; count > kMaxBlocks; --count) {
    Block* shortest = std::min_element(found, found + count, shorter);
    std::copy(shortest + 1, found + count, shortest);
  }
  Alignment result;
  while (count) result.push(found[--count]);
  return result;
}

// Writes up to three different alignments to `out`, coarsest first, and returns their number. The
// first has only the longest block. The second adds the other blocks of two letters or more, and a
// block that starts both words. The last has every block.
inline int alignments(WordView a, WordView b, const Vowels& is_vowel, Alignment (&out)[3]) {
  Alignment all = align(a, b, is_vowel);
  int count = 0;
  if (all.size > 1) {
    Alignment longest, stem;
    int main = all.longest();
    longest.push(all.blocks[main]);
    for (int i = 0; i < all.size; ++i) {
      Block block = all.blocks[i];
      if (i == main || block.length > 1 || (block.a == 0 && block.b == 0)) stem.push(block);
    }
    out[count++] = longest;
    if (stem.size > 1 && stem.size < all.size) out[count++] = stem;
  }
  out[count++] = all;
  return count;
}

}  // namespace analogy
