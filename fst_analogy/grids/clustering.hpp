// Finds clusters by Algorithm 1 of Fam's thesis. It groups the word pairs by ratio, then covers
// each group with cliques in which every two pairs make an analogy.
#pragma once

#include <set>
#include <stdexcept>

#include "grids/words.hpp"

namespace grids {

class Clustering {
 public:
  Clusters found;

  // If `focus` is not empty, it marks some words, and each cluster must contain a marked word.
  Clustering(const Words& words, size_t min_size, size_t max_size, std::vector<bool> focus, int64_t max_pairs)
      : words_(words), min_size_(min_size), max_size_(max_size), focus_(std::move(focus)), max_pairs_(max_pairs) {
    while (buckets_ * 8 < size_t(words.size())) buckets_ *= 2;
    starts_.assign(buckets_ + 1, 0);
    for (int w = 0; w < words.size(); ++w) order_.push_back({words.hashes[w], w}), ++starts_[bucket(words.hashes[w]) + 1];
    std::stable_sort(order_.begin(), order_.end(), [&](auto p, auto q) { return bucket(p.first) < bucket(q.first); });
    for (size_t i = 0; i < buckets_; ++i) starts_[i + 1] += starts_[i];
  }

  // The work is split into ranges by the low bits of a ratio's hash. If a : b falls in range r,
  // then b : a falls in range -r, so only about half of the ranges need to be searched.
  size_t ranges() const { return buckets_ / 2 + 1; }

  // Clusters the pairs whose ratio has `range` in its low bits. These pairs are few enough to stay
  // in the processor's cache. They are also a fair sample, which lets us estimate the total early.
  void cluster_range(size_t range) {
    ratios_.clear();
    const bool own_inverse = bucket(2 * range) == 0;
    for (const auto& [hash, a] : order_) {
      const size_t other = bucket(hash + range);
      for (size_t i = starts_[other]; i < starts_[other + 1]; ++i) {
        const uint64_t ratio = order_[i].first - hash;
        const int b = order_[i].second;
        if (own_inverse && (ratio > -ratio || a == b)) continue;
        if (!words_.paradigms || words_.families[a] == words_.families[b]) ratios_.push_back({ratio, 0, {a, b}});
      }
      if (ratios_.size() > size_t(max_pairs_) / 8 + (1 << 20)) refuse();
    }
    keep_repeated();
    each_group([&](size_t from, size_t to) {
      if (!has_focus(from, to)) return;
      for (size_t i = from; i < to; ++i) {
        ruler_.hold(words_.texts[ratios_[i].pair.a]);
        ratios_[i].distance = ruler_.distance(words_.texts[ratios_[i].pair.b]);
      }
      std::sort(ratios_.begin() + from, ratios_.begin() + to);
      for (size_t end = from; from < to; from = end) {
        while (end < to && ratios_[end].distance == ratios_[from].distance) ++end;
        // Skip pairs that are only one word under two parts of speech, or two variants of a cell.
        const bool alike = words_.paradigms ? ratios_[from].hash == 0 : ratios_[from].distance == 0;
        if (end - from >= min_size_ && !alike && has_focus(from, end)) cover(from, end);
      }
    });
    // Give up early if the ranges so far suggest that the total will be well over the limit.
    const double share = std::min(1.0, 1.2 * double(range + 1) / ranges() + 0.01);
    if (found.pairs.size() > share * max_pairs_ || comparisons_ > share * kComparisons * max_pairs_) refuse();
  }

 private:
  // In a group of at most this many pairs, every two pairs that make an analogy share a cluster. In
  // a larger group that would repeat most pairs many times, so it is enough that each pair is in
  // some cluster. An analogy a : b :: c : d that is left out can still be found as a : c :: b : d.
  static constexpr size_t kSmallGroup = 12;
  // The search may compare two pairs at most this many times `max_pairs`.
  static constexpr int kComparisons = 100;

  struct Ratio {
    uint64_t hash;
    int distance;
    WordPair pair;
    bool operator<(const Ratio& o) const {
      return hash != o.hash ? hash < o.hash : distance != o.distance ? distance < o.distance : pair < o.pair;
    }
  };

  [[noreturn]] static void refuse() { throw std::overflow_error("too many pairs"); }
  size_t bucket(uint64_t hash) const { return hash & (buckets_ - 1); }

  // Most ratios occur once. Two rounds of approximate counting drop them before the sort.
  void keep_repeated() {
    for (int shift : {40, 18}) {
      size_t size = 64;
      while (size < 6 * ratios_.size() && size < 1 << 22) size *= 2;
      counts_.assign(size, 0);
      auto count = [&](const Ratio& r) -> uint8_t& { return counts_[r.hash >> shift & (size - 1)]; };
      for (const Ratio& ratio : ratios_) count(ratio) += count(ratio) < 255;
      size_t kept = 0;
      for (const Ratio& ratio : ratios_) {
        const bool repeated = count(ratio) >= std::min<size_t>(min_size_, 255);
        ratios_[kept] = ratio, kept += repeated;
      }
      ratios_.resize(kept);
    }
    std::sort(ratios_.begin(), ratios_.end(), [](const Ratio& p, const Ratio& q) { return p.hash < q.hash; });
  }

  template <class Visit>
  void each_group(Visit visit) {
    for (size_t from = 0, to = 0; from < ratios_.size(); from = to) {
      while (to < ratios_.size() && ratios_[to].hash == ratios_[from].hash) ++to;
      if (to - from >= min_size_) visit(from, to);
    }
  }

  bool in_focus(WordPair pair) const { return focus_.empty() || focus_[pair.a] || focus_[pair.b]; }
  bool has_focus(size_t from, size_t to) const {
    return std::any_of(&ratios_[from], &ratios_[from] + (to - from), [&](const Ratio& r) { return in_focus(r.pair); });
  }

  uint64_t* edges(size_t vertex) { return &edges_[vertex * limbs_]; }
  static bool has(const uint64_t* set, size_t i) { return set[i / 64] >> i % 64 & 1; }

  // Builds the graph of a group. Two pairs a : b and c : d of one ratio are joined by an edge if a
  // is as far from c as b is from d, because they then make an analogy.
  void join(const Ratio* group, size_t size) {
    comparisons_ += double(size) * size / 2;
    if (double(size) * size > 16.0 * max_pairs_ + 1e6) refuse();
    limbs_ = (size + 63) / 64;
    edges_.assign(size * limbs_, 0);
    degrees_.assign(size, 0);
    for (size_t i = 0; i + 1 < size; ++i) {
      const WordPair p = group[i].pair;
      ruler_.hold(words_.texts[p.a]), other_ruler_.hold(words_.texts[p.b]);
      for (size_t j = i + 1; j < size; ++j) {
        const WordPair q = group[j].pair;
        if (ruler_.distance(words_.texts[q.a]) != other_ruler_.distance(words_.texts[q.b])) continue;
        edges(i)[j / 64] |= uint64_t{1} << j % 64, edges(j)[i / 64] |= uint64_t{1} << i % 64;
        ++degrees_[i], ++degrees_[j];
      }
    }
  }

  void cover(size_t from, size_t to) {
    const Ratio* group = &ratios_[from];
    const size_t size = to - from;
    join(group, size);
    vertices_.clear();
    for (size_t i = 0; i < size; ++i)
      if (degrees_[i] + 1 >= min_size_) vertices_.push_back(i);
    std::sort(vertices_.begin(), vertices_.end(),
              [&](size_t p, size_t q) { return degrees_[p] != degrees_[q] ? degrees_[p] > degrees_[q] : p < q; });
    // covered_[i] is not 0 once pair i is in a clique. In a small group, it also has a bit for each
    // pair that shares a clique with pair i.
    covered_.assign(size, 0);
    anagram_clusters_.clear();
    for (size_t seed : vertices_)
      if (!covered_[seed] && in_focus(group[seed].pair)) grow(group, size, seed, seed);
    if (size > kSmallGroup) return;
    for (size_t seed : vertices_)
      for (size_t other : vertices_)
        if (has(edges(seed), other) && !(covered_[seed] >> other & 1) && in_focus(group[seed].pair))
          grow(group, size, seed, other);
  }

  // Grows a maximal clique from `seed` and `other`, which may be the same vertex. It prefers pairs
  // that are in no cluster yet, so that few cliques cover the group.
  void grow(const Ratio* group, size_t size, size_t seed, size_t other) {
    clique_.clear();
    open_.assign(limbs_, ~uint64_t{0});
    auto take = [&](size_t vertex) {
      if (!has(open_.data(), vertex)) return;
      clique_.push_back(vertex);
      for (size_t i = 0; i < limbs_; ++i) open_[i] &= edges(vertex)[i];
    };
    take(seed), take(other);
    for (size_t vertex : vertices_)
      if (!covered_[vertex]) take(vertex);
    for (size_t vertex : vertices_) take(vertex);
    if (clique_.size() < min_size_) return;
    uint16_t members = 1 << 15;
    for (size_t vertex : clique_) members |= size <= kSmallGroup ? 1 << vertex : 0;
    for (size_t vertex : clique_) covered_[vertex] |= members;
    if (clique_.size() <= max_size_) keep(group);
  }

  void keep(const Ratio* group) {
    straight_.clear(), turned_.clear();
    const WordPair first = group[clique_[0]].pair;
    for (size_t vertex : clique_) {
      const WordPair pair = group[vertex].pair;
      if (vertex != clique_[0] && !words_.balance(first.a, first.b, pair.a, pair.b)) return;
      straight_.push_back(pair), turned_.push_back({pair.b, pair.a});
    }
    std::sort(straight_.begin(), straight_.end()), std::sort(turned_.begin(), turned_.end());
    // The shorter words go on the left. If the lengths are equal, the order of the word list
    // decides.
    const size_t left = words_.texts[first.a].size(), right = words_.texts[first.b].size();
    const auto& pairs = (left != right ? left < right : straight_ < turned_) ? straight_ : turned_;
    // For anagrams, a : b and b : a are in the same group, so a cluster could be found twice.
    if (group->hash == 0 && !anagram_clusters_.insert(pairs).second) return;
    found.pairs.insert(found.pairs.end(), pairs.begin(), pairs.end());
    found.close();
    if (found.pairs.size() > size_t(max_pairs_)) refuse();
  }

  const Words& words_;
  const size_t min_size_, max_size_;
  const std::vector<bool> focus_;
  const int64_t max_pairs_;
  size_t buckets_ = 1, limbs_ = 0;
  double comparisons_ = 0;
  std::vector<std::pair<uint64_t, int>> order_;
  std::vector<size_t> starts_, degrees_, vertices_, clique_;
  std::vector<Ratio> ratios_;
  std::vector<uint8_t> counts_;
  std::vector<uint64_t> edges_, open_;
  std::vector<uint16_t> covered_;
  std::vector<WordPair> straight_, turned_;
  std::set<std::vector<WordPair>> anagram_clusters_;
  Ruler ruler_, other_ruler_;
};

}  // namespace grids
