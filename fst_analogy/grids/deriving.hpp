// Finds analogies A : B :: C : D among a list's words, for a D from outside it.
#pragma once

#include <array>

#include "grids/words.hpp"

namespace grids {

class Deriving {
 public:
  explicit Deriving(const Words& words) : words_(words) {
    for (int w = 0; w < words.size(); ++w) {
      entry(numbering_, anagrams_, words.hashes[w]).push_back(w);
      for_each_surplus(words.texts[w], {}, [&](uint64_t letters) {
        Set& set = entry(holding_, holders_, letters);
        set.resize(blocks());
        set[w / 64] |= 1ull << w % 64;
      });
    }
  }

  // Returns the numbers of the words A, B and C of each analogy. It tries each C in order of its
  // distance from D. Once it has `enough` analogies, it still tries the other words at the same
  // distance, unless it reaches 50 times that number.
  std::vector<std::array<int, 3>> analogies(const Word& d, size_t enough) const {
    Words query;
    query.add(d, d, 0);
    Ruler to_d, to_a;
    to_d.hold(d);
    std::vector<int> far;
    std::vector<std::pair<int, int>> order;
    for (int c = 0; c < words_.size(); ++c) far.push_back(to_d.distance(words_.texts[c])), order.push_back({far[c], c});
    std::sort(order.begin(), order.end());
    std::vector<std::array<int, 3>> found;
    int previous = 0;
    for (auto [distance, c] : order) {
      if (found.size() >= (distance == previous ? 50 * enough : enough)) break;
      if ((previous = distance) == 0) continue;
      for (int a : candidates(words_.texts[c], d)) {
        const int number = numbering_.find(words_.hashes[a] + query.hashes[0] - words_.hashes[c]);
        if (number < 0 || a == c || far[a] == 0) continue;
        to_a.hold(words_.texts[a]);
        for (int b : anagrams_[number])
          // A : B :: C : D and A : C :: B : D are equivalent. Keep the one whose C is nearer to D.
          if (std::pair{far[b], b} >= std::pair{distance, c} && to_a.distance(words_.texts[b]) == distance &&
              to_a.distance(words_.texts[c]) == far[b])
            found.push_back({a, b, c});
      }
    }
    return found;
  }

 private:
  using Set = std::vector<uint64_t>;  // A set of words, with one bit for each word.

  size_t blocks() const { return (words_.size() + 63) / 64; }

  // For each letter that `word` has n more times than `other`, visits the keys (letter, 1) up to
  // (letter, n). The key (letter, k) stands for the words that have the letter at least k times.
  template <class Visit>
  static void for_each_surplus(const Word& word, const Word& other, Visit visit) {
    for (auto at = word.begin(); at != word.end(); ++at) {
      const auto surplus = std::count(word.begin(), at + 1, *at) - std::count(other.begin(), other.end(), *at);
      if (surplus > 0) visit(uint64_t(*at) << 32 | surplus);
    }
  }

  // The words that could be A. A must contain every letter that C has in excess of D, which leaves
  // very few words if C is far from D.
  std::vector<int> candidates(const Word& c, const Word& d) const {
    Set set(blocks(), ~0ull);
    for_each_surplus(c, d, [&](uint64_t letters) {
      const Set& holders = holders_[holding_.find(letters)];
      for (size_t i = 0; i < set.size(); ++i) set[i] &= holders[i];
    });
    std::vector<int> found;
    for (size_t i = 0; i < set.size(); ++i)
      for (uint64_t bits = set[i]; bits; bits &= bits - 1)
        if (const int a = int(64 * i) + std::countr_zero(bits); a < words_.size()) found.push_back(a);
    return found;
  }

  const Words& words_;
  Numbering numbering_, holding_;
  std::vector<Set> holders_;
  std::vector<std::vector<int>> anagrams_;
};

}  // namespace grids
