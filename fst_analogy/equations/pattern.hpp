// A pattern solves A : B :: C : x. It is the native twin of the equation
// transducer in pattern_fst.py, and gives the same costs.
#pragma once

#include "equations/alignment.hpp"

namespace analogy {

constexpr int kSlack = 4;     // How far a minor stretch may be from the donor's length.
constexpr int kEdgeCost = 3;  // For each neighbour of an infix that is not the donor's.

// What B inserts may repeat A, and then x repeats C. Only filling repeats more
// than a letter: no transducer can repeat a stretch of any length.
enum Echo : uint8_t {
  kNoEcho,
  kLastLetter,    // stop : stopped
  kFirstLetters,  // sulat : susulat
  kWholeWord,     // pasar : pasar-pasar
};

// Edits with copied stretches between them: edit, stretch, edit ... edit.
// It refers to its donor's words, which must outlive it.
class Pattern {
 public:
  Pattern(View a, View b, const Alignment& alignment, Echo echo = kNoEcho)
      : head_(alignment.gap(0, a, b).first), tail_(alignment.gap(alignment.size, a, b).first), a_(a), b_(b),
        alignment_(alignment), main_(alignment.longest()), echo_(echo) {}

  int stretches() const { return alignment_.size; }
  View deleted(int edit) const { return alignment_.gap(edit, a_, b_).first; }
  View inserted(int edit) const { return alignment_.gap(edit, a_, b_).second; }

  // That of the donor's stretch; 0 for the main one, which is free.
  int length(int stretch) const { return stretch == main_ ? 0 : alignment_.blocks[stretch].length; }

  // The donor's two letters around an infix, where nothing else places it.
  View edges(int edit) const {
    const bool infix = edit > 0 && edit < stretches() && deleted(edit).empty();
    return infix ? a_.substr(alignment_.blocks[edit].a - 1, 2) : View();
  }

  // The echo that this pattern could be read with.
  Echo find_echo(const Vowels& is_vowel) const {
    if (!stretches()) return kNoEcho;
    for (int i = 0; i <= stretches() && a_.size() > 2; ++i) {
      const View text = inserted(i);
      if (text.find(a_) != View::npos) return kWholeWord;
      const bool early = i < stretches() && alignment_.blocks[i].a <= 2;
      if (early && text.find(a_[0]) != View::npos && text.find(a_[1]) != View::npos) return kFirstLetters;
    }
    const View ending = inserted(stretches());
    const bool doubles = !ending.empty() && !is_vowel(ending[0]) && ending[0] == b_[b_.size() - ending.size() - 1];
    return doubles ? kLastLetter : kNoEcho;
  }

  // Equal for equal patterns.
  uint64_t key() const {
    uint64_t hash = echo_;
    Word echoed;
    for (int i = 0; i <= stretches(); ++i) {
      View text = inserted(i);
      if (echo_) echoed = U"\1", insert(i, U"\2\3", echoed), text = echoed;
      hash = mix(mix(mix(mix(hash, deleted(i)), text), echo_ ? View() : edges(i)), i < stretches() ? length(i) : 0);
    }
    return hash;
  }

  // A quick necessary condition for `solve`.
  bool fits(View c) const {
    if (!stretches()) return c == a_;
    return c.size() > head_.size() + tail_.size() + (echo_ != kNoEcho) && ends_with(c, tail_) && starts_with(c, head_);
  }

  // Writes the cheapest solution to `x` and returns its cost, or -1 if there is none.
  int solve(View c, Word& x) const {
    if (!fits(c)) return -1;
    int ends[kMaxBlocks], cost = 0;
    if (stretches() == 1) ends[0] = int(c.size() - tail_.size());
    if (stretches() > 1 && (cost = place(c, ends)) < 0) return -1;
    x.clear();
    insert(0, c, x);
    for (int i = 0, at = 0; i < stretches(); at = ends[i++]) {
      at += int(deleted(i).size());
      x.append(c.substr(at, ends[i] - at));
      insert(i + 1, c, x);
    }
    return cost;
  }

 private:
  void insert(int edit, View c, Word& x) const {
    const size_t from = x.size();
    x.append(inserted(edit));
    if (echo_ == kLastLetter && edit == stretches()) x[from] = x[from - 1];
    if (echo_ == kFirstLetters && edit < stretches() && alignment_.blocks[edit].a <= 2)
      for (size_t i = from; i < x.size(); ++i) x[i] = x[i] == a_[0] ? c[0] : x[i] == a_[1] ? c[1] : x[i];
    if (const size_t at = echo_ == kWholeWord ? x.find(a_, from) : Word::npos; at != Word::npos) x.replace(at, a_.size(), c);
  }

  // Finds where each stretch ends. Time is linear in the word for each minor stretch.
  int place(View c, int* ends) const {
    constexpr int kNever = 9999;
    const int count = stretches(), stop = int(c.size() - tail_.size());
    int16_t cost[kMaxBlocks + 1][kMaxWord + 1];  // By stretch and where it starts.
    uint8_t from[kMaxBlocks + 1][kMaxWord + 1];
    cost[0][head_.size()] = 0;
    for (int i = 0, first = int(head_.size()), last = first; i < count; ++i) {
      const bool final = i + 1 == count;
      const View skipped = final ? View() : deleted(i + 1), around = edges(i + 1);
      const int skip = int(skipped.size()), usual = length(i);
      const int shortest = usual ? std::max(1, usual - kSlack) : 1, longest = usual ? usual + kSlack : stop;
      int new_first = stop + 1, new_last = -1;
      std::fill_n(cost[i + 1], stop + 1, kNever);
      for (int end = final ? stop : first + shortest; end + skip + !final <= stop && end <= last + longest; ++end) {
        if (skip && (c[end] != skipped[0] || !starts_with(c.substr(end), skipped))) continue;
        const int misfit = around.empty() ? 0 : kEdgeCost * ((c[end - 1] != around[0]) + (c[end] != around[1]));
        for (int start = std::min(last, end - shortest); start >= std::max(first, end - longest); --start) {
          const int total = cost[i][start] + misfit + (usual ? std::abs(end - start - usual) : 0);
          if (total >= cost[i + 1][end + skip]) continue;
          cost[i + 1][end + skip] = total, from[i + 1][end + skip] = start;
          new_first = std::min(new_first, end + skip), new_last = end + skip;
        }
      }
      if (new_last < 0) return -1;
      first = new_first, last = new_last;
    }
    for (int i = count, at = stop; i > 0; at = from[i--][at]) ends[i - 1] = i == count ? at : at - int(deleted(i).size());
    return cost[count][stop];
  }

  View head_, tail_, a_, b_;
  Alignment alignment_;
  int main_;
  Echo echo_;
};

inline std::vector<Pattern> patterns(const Word& a, const Word& b, const Vowels& vowels) {
  Alignment readings[3];
  std::vector<Pattern> result;
  for (int i = 0, count = alignments(a, b, vowels, readings); i < count; ++i) result.emplace_back(a, b, readings[i]);
  return result;
}

}  // namespace analogy
