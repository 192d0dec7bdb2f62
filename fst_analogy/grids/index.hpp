// Finds the clusters that may fit a grid once a word has been added to it. A cluster has two sides,
// the left words and the right words of its pairs. It may fit if one side has both the new word and
// another word of the grid. In paradigms, the new word alone is enough.
//
// A short word is in thousands of small clusters, so small clusters are indexed by each two words
// of a side. That index would grow quadratically for large clusters, so these are indexed by word.
#pragma once

#include "grids/draft.hpp"

namespace grids {

class ClusterIndex {
 public:
  ClusterIndex(const Words& words, const Clusters& clusters)
      : one_word_(words.paradigms), met_(2 * clusters.size()), by_word_(words.size()), by_pair_(words.size()) {
    std::vector<size_t> counts(words.size());
    each_small_pair(clusters, [&](int low, int, size_t) { ++counts[low]; });
    for (int w = 0; w < words.size(); ++w) by_pair_[w].reserve(counts[w]);
    each_small_pair(clusters, [&](int low, int high, size_t n) { by_pair_[low].push_back(uint64_t(high) << 32 | n); });
    for (auto& entries : by_pair_) std::sort(entries.begin(), entries.end());
    for (size_t n = 0; n < clusters.size(); ++n)
      for (const WordPair* pair = clusters.begin(n); !is_small(clusters, n) && pair != clusters.end(n); ++pair)
        by_word_[pair->a].push_back(uint32_t(2 * n)), by_word_[pair->b].push_back(uint32_t(2 * n + 1));
  }

  // Visits the unused clusters that may fit now that the grid has cell `number`. Call this for the
  // cells in the order in which they were placed. A cluster may be visited more than once.
  template <class Visit>
  void announce(const Draft& draft, int number, const std::vector<bool>& used, Visit visit) {
    const Placed& cell = draft.cells[number];
    auto& sides = by_word_[cell.word];
    sides.erase(std::remove_if(sides.begin(), sides.end(), [&](uint32_t side) { return used[side / 2]; }), sides.end());
    for (uint32_t side : sides) {
      if (met_[side] || one_word_) visit(side / 2);
      met_[side] = true;
    }
    for (int axis = 0; axis < 2 && !one_word_; ++axis)
      for (int earlier : draft.members(axis, cell.line[axis])) {
        if (earlier >= number) break;
        const auto [low, high] = std::minmax(cell.word, draft.cells[earlier].word);
        const auto& entries = by_pair_[low];
        for (auto at = std::lower_bound(entries.begin(), entries.end(), uint64_t(high) << 32);
             at != entries.end() && int(*at >> 32) == high; ++at)
          if (!used[uint32_t(*at)]) visit(uint32_t(*at));
      }
  }

  void forget(const Draft& draft) {
    for (const Placed& cell : draft.cells)
      for (uint32_t side : by_word_[cell.word]) met_[side] = false;
  }

 private:
  bool is_small(const Clusters& clusters, size_t n) const { return !one_word_ && clusters.size(n) <= 6; }

  template <class Visit>
  void each_small_pair(const Clusters& clusters, Visit visit) const {
    for (size_t n = 0; n < clusters.size(); ++n)
      for (const WordPair* p = clusters.begin(n); is_small(clusters, n) && p != clusters.end(n); ++p)
        for (const WordPair* q = clusters.begin(n); q != p; ++q) {
          visit(std::min(p->a, q->a), std::max(p->a, q->a), n);
          visit(std::min(p->b, q->b), std::max(p->b, q->b), n);
        }
  }

  const bool one_word_;
  // For each side of each cluster in `by_word_`, whether a word of that side has been announced.
  std::vector<bool> met_;
  // For each word, its clusters, each as 2 * the cluster's number + the word's side (0 or 1).
  std::vector<std::vector<uint32_t>> by_word_;
  // Two words on one side of a small cluster are listed under the word with the lower number. An
  // entry has the other word in its high 32 bits and the cluster in its low 32 bits.
  std::vector<std::vector<uint64_t>> by_pair_;
};

}  // namespace grids
