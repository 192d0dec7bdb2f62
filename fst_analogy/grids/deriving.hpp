// Finds analogies A : B :: C : D among a list's words, for a D from outside it.
#pragma once

#include <array>

#include "grids/words.hpp"

namespace grids {

class Deriving {
 public:
  explicit Deriving(const Words& words) : words_(words) {
    for (int w = 0; w < words.size(); ++w) entry(numbering_, anagrams_, words.hashes[w]).push_back(w);
  }

  // Tries C in order of nearness to D, and stops after the distance that gives `enough`.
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
      for (int a = 0; a < words_.size(); ++a) {
        const int number = numbering_.find(words_.hashes[a] + query.hashes[0] - words_.hashes[c]);
        if (number < 0 || a == c || far[a] == 0) continue;
        to_a.hold(words_.texts[a]);
        for (int b : anagrams_[number])
          // Of an analogy and its exchange of the means, the one with the nearer C.
          if (std::pair{far[b], b} >= std::pair{distance, c} && to_a.distance(words_.texts[b]) == distance &&
              to_a.distance(words_.texts[c]) == far[b])
            found.push_back({a, b, c});
      }
    }
    return found;
  }

 private:
  const Words& words_;
  Numbering numbering_;
  std::vector<std::vector<int>> anagrams_;
};

}  // namespace grids
