// Merges clusters into grids by Algorithm 2 of Fam's thesis. A grid starts from the largest unused
// cluster. It then takes each cluster that fits and whose left or right words overlap one of its
// rows or columns.
#pragma once

#include <stdexcept>

#include "grids/index.hpp"

namespace grids {

class Merging {
 public:
  Draft draft;
  size_t seed = 0;  // The cluster that the next grid may start from.

  Merging(const Words& words, const Clusters& clusters, double saturation)
      : draft(words), words_(words), clusters_(clusters), saturation_(saturation), used_(clusters.size()),
        waiting_(clusters.size()), index_(words, clusters) {}

  // Builds the next grid in `draft`. Returns false when every cluster is in one.
  bool next() {
    while (seed < clusters_.size() && used_[seed]) ++seed;
    if (seed == clusters_.size()) return false;
    draft.clear();
    start(seed);
    deferred_.clear();
    auto propose = [&](uint32_t n) {
      if (!waiting_[n] && !used_[n]) waiting_[n] = true, candidates_.push_back(n);
    };
    for (size_t announced = 0; announced < draft.cells.size();) {
      candidates_.clear();
      for (; announced < draft.cells.size(); ++announced) index_.announce(draft, int(announced), used_, propose);
      size_t kept = 0;
      for (const Growth& growth : deferred_)
        if (stays_dense(growth)) propose(growth.cluster);
        else deferred_[kept++] = growth;
      deferred_.resize(kept);
      std::sort(candidates_.begin(), candidates_.end());
      for (size_t i = 0; i < candidates_.size(); ++i) {
        if (i + 16 < candidates_.size()) prefetch(&clusters_.starts[candidates_[i + 16]]);
        if (i + 8 < candidates_.size()) prefetch(clusters_.begin(candidates_[i + 8]));
        if (add(candidates_[i])) tried_.push_back(candidates_[i]);
        else waiting_[candidates_[i]] = false;
      }
    }
    for (uint32_t n : tried_) waiting_[n] = false;
    tried_.clear();
    index_.forget(draft);
    return true;
  }

 private:
  // What a cluster would add to the grid.
  struct Growth {
    uint32_t cluster;
    int cells, lines[2];
  };

  bool stays_dense(const Growth& growth) const {
    const double size = double(draft.lines(0) + growth.lines[0]) * (draft.lines(1) + growth.lines[1]);
    return draft.cells.size() + growth.cells >= saturation_ * size - 1e-9;
  }

  // How many words a cluster must share with a line of the grid. It takes two to tell whether the
  // cluster runs along a row or a column. In a paradigm the rows are lemmas, so one is enough.
  int anchors() const { return words_.paradigms ? 1 : 2; }

  void start(size_t n) {
    const WordPair first = *clusters_.begin(n);
    draft.add_line(1, 0), draft.add_line(1, words_.hashes[first.b] - words_.hashes[first.a]);
    for (const WordPair* pair = clusters_.begin(n); pair != clusters_.end(n); ++pair) {
      const int row = draft.add_line(0, words_.hashes[pair->a]);
      if (!draft.put(pair->a, 0, row, 0) || !draft.put(pair->b, 0, row, 1)) throw std::invalid_argument("not a cluster");
      draft.commit();
    }
    used_[n] = true;
  }

  struct Anchor {
    int side = 0, axis = 0, line = 0, words = 0;
  };

  // Finds the line of the grid and the side of cluster `n` that have the most words in common.
  Anchor find_anchor(size_t n) {
    Anchor best;
    tally_.resize(std::max<size_t>(tally_.size(), std::max(draft.lines(0), draft.lines(1))));
    for (int side : {0, 1}) {
      shared_.clear();
      for (const WordPair* pair = clusters_.begin(n); pair != clusters_.end(n); ++pair)
        if (const Placed* cell = draft.find(side ? pair->b : pair->a)) shared_.push_back(cell);
      for (int axis = 1; axis >= words_.paradigms && int(shared_.size()) > best.words; --axis) {
        for (const Placed* cell : shared_)
          if (++tally_[cell->line[axis]] > best.words) best = {side, axis, cell->line[axis], tally_[cell->line[axis]]};
        for (const Placed* cell : shared_) tally_[cell->line[axis]] = 0;
      }
    }
    return best;
  }

  // Tries to add cluster `n`. The side that shares words with the grid goes along the anchor's
  // line, and the other side along a parallel line. Returns false if the cluster should be tried
  // again when the grid has grown, and true if it was added or is rejected for this grid.
  bool add(uint32_t n) {
    const Anchor anchor = find_anchor(n);
    if (anchor.words < anchors()) return false;
    const int axis = anchor.axis, size = int(clusters_.size(n));
    auto pair_at = [&](int i) {
      const WordPair pair = clusters_.begin(n)[i];
      return anchor.side ? WordPair{pair.b, pair.a} : pair;
    };
    const uint64_t hash = draft.hash(axis, anchor.line) + words_.hashes[pair_at(0).b] - words_.hashes[pair_at(0).a];
    int parallel = -1, new_words = 0, new_lines = 0;
    for (int i = 0; i < size; ++i) {
      const Placed *a = draft.find(pair_at(i).a), *b = draft.find(pair_at(i).b);
      if (b && draft.hash(axis, b->line[axis]) == hash && b->line[axis] != anchor.line) parallel = b->line[axis];
      new_words += !a + !b, new_lines += !a && !b;
    }
    if (parallel < 0 && hash != draft.hash(axis, anchor.line)) parallel = draft.line_with(axis, hash);
    Growth growth{n, new_words, {}};
    growth.lines[axis] = parallel < 0, growth.lines[!axis] = new_lines;
    if (!stays_dense(growth)) return deferred_.push_back(growth), false;

    const Draft::Mark before = draft.mark();
    if (parallel < 0) parallel = draft.add_line(axis, hash);
    int placed = 0, anchored = 0;
    for (int i = 0; i < size && 2 * (i - placed) <= size; ++i) {
      const bool shared = draft.find(pair_at(i).a);
      if (put_pair(pair_at(i), axis, anchor.line, parallel)) ++placed, anchored += shared;
    }
    // Pairs that would make a false analogy are left out, but more than half must fit. A cluster
    // that fits only in part stays unused, so that a later grid holds all of it.
    if (2 * placed <= size || anchored < anchors() || !stays_dense({})) return draft.undo(before), true;
    draft.commit();
    used_[n] = placed == size;
    return true;
  }

  bool put_pair(WordPair pair, int axis, int line, int parallel) {
    const Placed *a = draft.find(pair.a), *b = draft.find(pair.b);
    if ((a && a->line[axis] != line) || (b && b->line[axis] != parallel)) return false;
    if (a && b) return a->line[!axis] == b->line[!axis];
    const Draft::Mark before = draft.mark();
    const bool has_a = a, has_b = b;
    const uint64_t hash = words_.hashes[pair.a] - draft.hash(axis, line);
    int across = a ? a->line[!axis] : b ? b->line[!axis] : words_.paradigms ? draft.line_with(!axis, hash) : -1;
    if (across < 0) across = draft.add_line(!axis, hash);
    if ((has_a || draft.put(pair.a, axis, line, across)) && (has_b || draft.put(pair.b, axis, parallel, across))) return true;
    return draft.undo(before), false;
  }

  const Words& words_;
  const Clusters& clusters_;
  const double saturation_;
  std::vector<bool> used_, waiting_;
  ClusterIndex index_;
  std::vector<uint32_t> candidates_, tried_;
  std::vector<Growth> deferred_;
  std::vector<const Placed*> shared_;
  std::vector<int> tally_;
};

}  // namespace grids
