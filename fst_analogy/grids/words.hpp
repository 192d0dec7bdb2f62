// Holds a word list and its clusters as the kernels see them. A word's hash is a sum with a random
// term for each of its features. So subtracting the hashes of two words gives the hash of the
// difference in their feature counts.
#pragma once

#include "equations/distance.hpp"

namespace grids {

using namespace analogy;

struct Words {
  std::vector<Word> texts;     // Each text is empty if only tags are compared.
  std::vector<Word> features;  // Each word's features, sorted, with repeats.
  std::vector<int> families;   // Only words of one family make a pair.
  std::vector<uint64_t> hashes;
  bool paradigms = false;      // Whether the families are lemmas.

  void add(const Word& text, Word counted, int family) {
    uint64_t hash = mix(mix(2, uint64_t(family)), 2);
    for (char32_t feature : counted) hash += mix(mix(mix(1, feature), 1), 1);
    std::sort(counted.begin(), counted.end());
    texts.push_back(text), features.push_back(std::move(counted)), families.push_back(family), hashes.push_back(hash);
  }
  int size() const { return int(texts.size()); }

  // Whether words a and b differ in each feature's count just as c and d do. Hashes can collide, so
  // this is the exact check of what equal differences of hashes suggest.
  bool balance(int a, int b, int c, int d) const {
    thread_local Word left, right;
    auto merge = [&](int p, int q, Word& out) {
      out.resize(features[p].size() + features[q].size());
      std::merge(features[p].begin(), features[p].end(), features[q].begin(), features[q].end(), out.begin());
    };
    merge(a, d, left), merge(b, c, right);
    return left == right;
  }
};

struct WordPair {
  int32_t a, b;
  bool operator<(WordPair other) const { return a != other.a ? a < other.a : b < other.b; }
  bool operator==(WordPair other) const { return a == other.a && b == other.b; }
};

// The pairs of all clusters lie in one array. Cluster n runs from starts[n] to starts[n + 1].
struct Clusters {
  std::vector<WordPair> pairs;
  std::vector<int64_t> starts{0};

  size_t size() const { return starts.size() - 1; }
  size_t size(size_t n) const { return starts[n + 1] - starts[n]; }
  const WordPair* begin(size_t n) const { return pairs.data() + starts[n]; }
  const WordPair* end(size_t n) const { return pairs.data() + starts[n + 1]; }
  void close() { starts.push_back(int64_t(pairs.size())); }

  // Adds the pairs as a cluster. Returns false and adds nothing unless every two make an analogy.
  bool add(const Words& words, const std::vector<WordPair>& cluster) {
    thread_local Ruler left, right;
    for (const WordPair& p : cluster) {
      if (!words.balance(cluster[0].a, cluster[0].b, p.a, p.b)) return false;
      left.hold(words.texts[cluster[0].a]), right.hold(words.texts[p.a]);
      if (left.distance(words.texts[cluster[0].b]) != right.distance(words.texts[p.b])) return false;
      left.hold(words.texts[p.a]), right.hold(words.texts[p.b]);
      for (const WordPair* q = cluster.data(); q != &p; ++q)
        if (left.distance(words.texts[q->a]) != right.distance(words.texts[q->b])) return false;
    }
    pairs.insert(pairs.end(), cluster.begin(), cluster.end());
    close();
    return true;
  }

  // Puts the largest clusters first. Ties follow the order of their words in the word list.
  void sort() {
    struct Key {
      uint32_t size, number;
      WordPair first;
    };
    std::vector<Key> keys;
    keys.reserve(size());
    for (size_t n = 0; n < size(); ++n) keys.push_back({uint32_t(size(n)), uint32_t(n), *begin(n)});
    std::sort(keys.begin(), keys.end(), [&](const Key& p, const Key& q) {
      if (p.size != q.size) return p.size > q.size;
      if (!(p.first == q.first)) return p.first < q.first;
      return std::lexicographical_compare(begin(p.number), end(p.number), begin(q.number), end(q.number));
    });
    Clusters sorted;
    sorted.pairs.reserve(pairs.size()), sorted.starts.reserve(starts.size());
    for (const Key& key : keys) sorted.pairs.insert(sorted.pairs.end(), begin(key.number), end(key.number)), sorted.close();
    *this = std::move(sorted);
  }
};

}  // namespace grids
