// A Pattern is the kernels' form of an Equation. It is made from a donor pair A : B, and solves
// A : B :: C : x at the same cost as the shortest path in the equation's transducer.
#pragma once

#include "equations/alignment.hpp"

namespace analogy {

// These are the control characters in the text of an Equation; equation.py explains them.
enum : char32_t { kDeleteStep = 2, kInsertStep = 3, kStemStep = 7, kStretchStep = 10, kBetweenFields = 31 };

// A minor stretch is any but the longest. It may be this many letters longer or shorter than it is
// in the donor.
constexpr int kSlack = 4;
// The cost of each letter beside an infix that differs from the donor's letter there.
constexpr int kEdgeCost = 3;

// The ways in which the letters that B inserts may repeat part of A. The solution x then repeats
// the same part of C. Only the filling of grids uses the kinds that repeat more than one letter,
// because no transducer can repeat a stretch of arbitrary length.
enum Echo : uint8_t {
  kNoEcho,
  kLastLetter,    // stop : stopped
  kFirstLetters,  // sulat : susulat
  kWholeWord,     // pasar : pasar-pasar
};

// A pattern alternates edits and copied stretches, and starts and ends with an edit, which may be
// empty. For sagen : gesagt, it inserts "ge", copies a stretch, and replaces "en" by "t". It holds
// views of the donor's words, so these must outlive it.
class Pattern {
 public:
  Pattern(WordView a, WordView b, const Alignment& alignment, const Vowels& vowels, Echo echo = kNoEcho)
      : head_(alignment.gap(0, a, b).first), tail_(alignment.gap(alignment.size, a, b).first), a_(a), b_(b),
        alignment_(alignment), main_(alignment.longest()), echo_(echo), is_vowel_(&vowels) {}

  int stretches() const { return alignment_.size; }
  WordView deleted(int edit) const { return alignment_.gap(edit, a_, b_).first; }
  WordView inserted(int edit) const { return alignment_.gap(edit, a_, b_).second; }

  // The length of a stretch in the donor, or 0 for the longest stretch, which may have any length.
  int length(int stretch) const { return stretch == main_ ? 0 : alignment_.blocks[stretch].length; }

  // If the edit is an infix that deletes nothing, returns the donor's letters on either side of it,
  // as only these say where it belongs: "su" for sulat : sumulat. Otherwise the result is empty.
  WordView edges(int edit) const {
    const bool infix = edit > 0 && edit < stretches() && deleted(edit).empty();
    return infix ? a_.substr(alignment_.blocks[edit].a - 1, 2) : WordView();
  }

  // The kind of repetition that could explain the letters that this pattern inserts, if any.
  Echo find_echo() const {
    if (!stretches()) return kNoEcho;
    for (int i = 0; i <= stretches() && a_.size() > 2; ++i) {
      const WordView text = inserted(i);
      if (text.find(a_) != WordView::npos) return kWholeWord;
      const bool early = i < stretches() && alignment_.blocks[i].a <= 2;
      if (early && text.find(a_[0]) != WordView::npos && text.find(a_[1]) != WordView::npos) return kFirstLetters;
    }
    const WordView ending = inserted(stretches());
    const bool doubles = !ending.empty() && may_double(ending[0]) && ending[0] == b_[b_.size() - ending.size() - 1];
    return doubles ? kLastLetter : kNoEcho;
  }

  // Whether a transducer can express the pattern.
  bool is_regular() const { return echo_ <= kLastLetter; }

  // Writes the pattern as the text of an Equation. Call this only if `is_regular()` is true.
  Word steps() const {
    Word text = stretches() ? Word() : Word{kStemStep};
    for (int i = 0; i <= stretches(); ++i) {
      // A doubled letter is left out of the insertion, because the stretch writes it.
      const WordView written = inserted(i).substr(echo_ && i == stretches());
      if (!deleted(i).empty()) (text += kDeleteStep) += deleted(i);
      if (!written.empty()) (text += kInsertStep) += written;
      if (i == stretches()) break;
      (text += kStretchStep).append(length(i), U'.');
      (text += kBetweenFields) += edges(i).substr(edges(i).size() / 2);
      (text += kBetweenFields) += edges(i + 1).substr(0, 1);
      text += kBetweenFields;
      if (!echo_ || i + 1 < stretches()) continue;
      for (char32_t c = script(), last = c + (c ? 0x80 : kLatin); c < last; ++c)
        if (may_double(c)) text += c;
    }
    return text;
  }

  // A hash that is the same for equal patterns, whichever donors they come from. Letters that are
  // repeated from the donor are hashed as placeholders.
  uint64_t key() const {
    uint64_t hash = echo_;
    Word echoed;
    for (int i = 0; i <= stretches(); ++i) {
      WordView text = inserted(i);
      if (echo_) echoed = U"\1", insert(i, U"\2\3", echoed), text = echoed;
      hash = mix(mix(mix(mix(hash, deleted(i)), text), echo_ ? WordView() : edges(i)), i < stretches() ? length(i) : 0);
    }
    return hash;
  }

  // A quick test of the word's length and its two ends. If it fails, `solve` has no solution.
  bool fits(WordView c) const {
    if (!stretches()) return ends_with(c, a_);
    return c.size() > head_.size() + tail_.size() + !is_regular() && ends_with(c, tail_) && starts_with(c, head_) &&
           (echo_ != kLastLetter || may_double(c[c.size() - tail_.size() - 1]));
  }

  // Writes the cheapest solution to `x` and returns its cost, or -1 if there is none.
  int solve(WordView c, Word& x) const {
    if (!fits(c)) return -1;
    int ends[kMaxBlocks], cost = 0;
    if (stretches() == 1) ends[0] = int(c.size() - tail_.size());
    if (stretches() > 1 && (cost = place(c, ends)) < 0) return -1;
    x.assign(c.substr(0, stretches() ? 0 : c.size() - a_.size()));  // As in go : went :: undergo : x.
    insert(0, c, x);
    for (int i = 0, at = 0; i < stretches(); at = ends[i++]) {
      at += int(deleted(i).size());
      x.append(c.substr(at, ends[i] - at));
      insert(i + 1, c, x);
    }
    return cost;
  }

 private:
  static constexpr char32_t kLatin = 0x180;

  // Identifies the script of the last letter of the donor's stem, by the start of the range of 128
  // code points that contains it. All code points below kLatin count as one script, 0.
  char32_t script() const {
    const char32_t last = a_[a_.size() - tail_.size() - 1];
    return last < kLatin ? 0 : last & ~0x7F;
  }
  bool may_double(char32_t c) const { return c >= U'a' && (c < kLatin ? 0 : c & ~0x7F) == script() && !(*is_vowel_)(c); }

  void insert(int edit, WordView c, Word& x) const {
    const size_t from = x.size();
    x.append(inserted(edit));
    if (echo_ == kLastLetter && edit == stretches()) x[from] = x[from - 1];
    if (echo_ == kFirstLetters && edit < stretches() && alignment_.blocks[edit].a <= 2)
      for (size_t i = from; i < x.size(); ++i) x[i] = x[i] == a_[0] ? c[0] : x[i] == a_[1] ? c[1] : x[i];
    if (const size_t at = echo_ == kWholeWord ? x.find(a_, from) : Word::npos; at != Word::npos) x.replace(at, a_.size(), c);
  }

  // Writes to `ends` where each stretch ends in the cheapest way to match `c`. Returns the cost, or
  // -1 if there is no match. Each minor stretch takes time linear in the word's length.
  int place(WordView c, int* ends) const {
    constexpr int kNever = 9999;
    const int count = stretches(), stop = int(c.size() - tail_.size());
    // cost[i][p] is the least cost at which stretch i can start at position p.
    int16_t cost[kMaxBlocks + 1][kMaxWord + 1];
    uint8_t from[kMaxBlocks + 1][kMaxWord + 1];
    cost[0][head_.size()] = 0;
    for (int i = 0, first = int(head_.size()), last = first; i < count; ++i) {
      const bool final = i + 1 == count;
      const WordView skipped = final ? WordView() : deleted(i + 1), around = edges(i + 1);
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

  WordView head_, tail_, a_, b_;
  Alignment alignment_;
  int main_;
  Echo echo_;
  const Vowels* is_vowel_;
};

// Visits each pattern of the pair a : b. If repetition can explain the pair, the pattern that
// repeats comes first. One pattern for each alignment follows, from the coarsest to the finest.
template <class Visit>
void each_pattern(WordView a, WordView b, const Vowels& vowels, Visit visit) {
  Alignment readings[3];
  const int count = alignments(a, b, vowels, readings);
  if (Echo echo = Pattern(a, b, readings[count - 1], vowels).find_echo()) visit(Pattern(a, b, readings[count - 1], vowels, echo));
  for (int i = 0; i < count; ++i) visit(Pattern(a, b, readings[i], vowels));
}

inline std::vector<Pattern> regular_patterns(const Word& a, const Word& b, const Vowels& vowels) {
  std::vector<Pattern> found;
  each_pattern(a, b, vowels, [&](const Pattern& pattern) {
    if (pattern.is_regular()) found.push_back(pattern);
  });
  return found;
}

}  // namespace analogy
