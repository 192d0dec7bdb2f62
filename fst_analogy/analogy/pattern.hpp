// A pattern solves A : B :: C : x. It is the native twin of the equation
// transducer in transducers/equation.py, and gives the same costs.
#pragma once

#include "analogy/alignment.hpp"

namespace analogy {

constexpr int kSlack = 4;     // How far a minor stretch may be from the donor's length.
constexpr int kEdgeCost = 3;  // For each neighbour of an infix that is not the donor's.

struct Edit {
  Word deleted, inserted;
  char32_t left = 0, right = 0;  // The donor's neighbours, where nothing else places an infix.
};

// Edits with copied stretches between them: edit, stretch, edit ... edit.
class Pattern {
 public:
  std::vector<Edit> edits;
  std::vector<int> lengths;  // Of the donor's stretches; 0 for the main one, which is free.

  Pattern() = default;
  Pattern(View a, View b, const Alignment& alignment) {
    describe(a, b, alignment, [&](View deleted, View inserted, char32_t left, char32_t right, int length) {
      edits.push_back({Word(deleted), Word(inserted), left, right});
      if (length >= 0) lengths.push_back(length);
    });
  }

  // Equal for equal patterns, without building one.
  static uint64_t key(View a, View b, const Alignment& alignment) {
    uint64_t hash = 0;
    describe(a, b, alignment, [&](View deleted, View inserted, char32_t left, char32_t right, int length) {
      hash = mix(mix(mix(hash, deleted), inserted), uint64_t(left) << 40 | uint64_t(right) << 16 | (length + 1));
    });
    return hash;
  }

  // A quick necessary condition for `solve`.
  bool fits(View c) const {
    if (lengths.empty()) return c == edits[0].deleted;
    View head = edits.front().deleted, tail = edits.back().deleted;
    return c.size() > head.size() + tail.size() && ends_with(c, tail) && starts_with(c, head);
  }

  // Writes the cheapest solution to `x` and returns its cost, or -1 if there is none.
  int solve(View c, Word& x) const {
    if (!fits(c)) return -1;
    const int count = int(lengths.size());
    int ends[kMaxBlocks], cost = 0;
    if (count == 1) ends[0] = int(c.size() - edits[1].deleted.size());
    if (count > 1 && (cost = place(c, ends)) < 0) return -1;
    x = edits[0].inserted;
    for (int i = 0, at = 0; i < count; at = ends[i++]) {
      at += int(edits[i].deleted.size());
      x.append(c.substr(at, ends[i] - at)).append(edits[i + 1].inserted);
    }
    return cost;
  }

 private:
  template <class Visit>
  static void describe(View a, View b, const Alignment& alignment, Visit visit) {
    const int main = alignment.longest();
    for (int i = 0; i <= alignment.size; ++i) {
      auto [deleted, inserted] = alignment.gap(i, a, b);
      bool last = i == alignment.size, infix = i > 0 && !last && deleted.empty();
      visit(deleted, inserted, infix ? a[alignment.blocks[i].a - 1] : 0, infix ? a[alignment.blocks[i].a] : 0,
            last ? -1 : i == main ? 0 : alignment.blocks[i].length);
    }
  }

  // Finds where each stretch ends. Time is linear in the word for each minor stretch.
  int place(View c, int* ends) const {
    constexpr int kNever = 9999;
    const int count = int(lengths.size()), stop = int(c.size() - edits.back().deleted.size());
    int16_t cost[kMaxBlocks + 1][kMaxWord + 1];  // By stretch and where it starts.
    uint8_t from[kMaxBlocks + 1][kMaxWord + 1];
    std::fill_n(cost[0], stop + 1, kNever);
    cost[0][edits[0].deleted.size()] = 0;
    for (int i = 0; i < count; ++i) {
      const Edit& next = edits[i + 1];
      const bool last = i + 1 == count;
      const int skip = last ? 0 : int(next.deleted.size()), length = lengths[i];
      bool alive = false;
      std::fill_n(cost[i + 1], stop + 1, kNever);
      for (int end = last ? stop : 1; end + skip + !last <= stop; ++end) {
        if (skip && (c[end] != next.deleted[0] || !starts_with(c.substr(end), next.deleted))) continue;
        int edges = next.left ? kEdgeCost * ((c[end - 1] != next.left) + (c[end] != next.right)) : 0;
        int low = length ? std::max(0, end - length - kSlack) : 0;
        int high = length ? std::min(end - 1, end - length + kSlack) : end - 1;
        for (int start = high; start >= low; --start) {
          int total = cost[i][start] + edges + (length ? std::abs(end - start - length) : 0);
          if (total >= cost[i + 1][end + skip]) continue;
          cost[i + 1][end + skip] = total;
          from[i + 1][end + skip] = start;
          alive = true;
        }
      }
      if (!alive) return -1;
    }
    for (int i = count, at = stop; i > 0; at = from[i--][at])
      ends[i - 1] = i == count ? at : at - int(edits[i].deleted.size());
    return cost[count][stop];
  }
};

inline std::vector<Pattern> patterns(const Word& a, const Word& b, const Vowels& vowels) {
  Alignment readings[3];
  std::vector<Pattern> result;
  for (int i = 0, count = alignments(a, b, vowels, readings); i < count; ++i) result.emplace_back(a, b, readings[i]);
  return result;
}

}  // namespace analogy
