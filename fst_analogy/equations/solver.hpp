// Solves A : B :: C : x by the definition of analogy. It gives the same solutions at the same costs
// as the automata of levenshtein.py.
//
// A cut divides the four words into the same number of pieces, so that each piece of A equals
// either B's piece (x then takes C's) or C's piece (x then takes B's). For example,
// walk| : walk|ed :: jump| : jump|ed has two pieces. A solution's cost counts the pieces of its
// best cut. Solutions with few pieces are found by trying the cuts, and the rest by walking the
// automata.
#pragma once

#include "equations/distance.hpp"

namespace analogy {

constexpr int kMaxTerm = 127;         // The most characters that A, B or C may have.
// The cost of one piece. It is large, so that displacements only rank cuts with equally many
// pieces.
constexpr int kPiece = 4096;
// Solutions that need at least this many pieces more than the best cut all get the same cost.
constexpr int kLevels = 3;
constexpr int kUncut = 256 * kPiece;  // The cost of every solution of an equation that has no cut.

struct Solution {
  int cost;
  Word word;
  bool operator<(const Solution& other) const { return cost != other.cost ? cost < other.cost : word < other.word; }
};

// A further word from which x must lie at a given distance.
struct Neighbour {
  Word word;
  int distance;
};

template <class Bits>
class Solver {
 public:
  // Writes the best `wanted` solutions to `out`. Returns false if that takes over `limit` steps.
  bool solve(WordView a, WordView b, WordView c, std::vector<Neighbour>& neighbours, size_t wanted, int64_t limit,
             std::vector<Solution>& out) {
    out.clear();
    neighbours_ = &neighbours, out_ = &out, wanted_ = wanted, steps_ = limit;
    if (!prepare(a, b, c)) return true;
    if (wanted > 1) seen_ = {};
    try_cuts();
    std::sort(out.begin(), out.end());
    if (out.size() < wanted) {
      if (dead_.size()) dead_ = {};
      spell(0, ~Bits{0}, ~Bits{0}, 0);
    }
    if (out.size() > wanted) out.resize(wanted);
    return steps_ >= 0;
  }

 private:
  // x takes C's piece where the pieces of A and B are equal, and B's where those of A and C are.
  enum Kind { kTakeC, kTakeB };
  struct Letter {
    char32_t code;
    int count;  // How many more times x must use this letter.
    Bits in_b, in_c;
  };

  bool step(int64_t count = 1) { return (steps_ -= count) >= 0; }

  int letter(char32_t code) {
    for (unsigned slot = code;; ++slot) {
      uint16_t& number = slots_[slot % 512];
      if (number < letters_ && home_[number] == slot % 512) {
        if (alphabet_[number].code == code) return number;
        continue;
      }
      alphabet_[letters_] = {code, 0, 0, 0}, home_[letters_] = slot % 512;
      return number = letters_++;
    }
  }

  bool prepare(WordView a, WordView b, WordView c) {
    na_ = int(a.size()), nb_ = int(b.size()), nc_ = int(c.size()), nx_ = nb_ + nc_ - na_, letters_ = 0;
    for (int j = 0; j < nb_; ++j) alphabet_[b_[j] = letter(b[j])].in_b |= Bits{1} << j, ++alphabet_[b_[j]].count;
    for (int k = 0; k < nc_; ++k) alphabet_[c_[k] = letter(c[k])].in_c |= Bits{1} << k, ++alphabet_[c_[k]].count;
    for (int i = 0; i < na_; ++i)
      if (--alphabet_[a_[i] = letter(a[i])].count < 0) return false;
    const auto [ab, ac] = common(a_, na_);
    // The definition requires d(B, x) = d(A, C) and d(C, x) = d(A, B). These distances fix the
    // length of x's longest common subsequence with B, and with C.
    with_b_ = nb_ - na_ + ac, with_c_ = nc_ - na_ + ab;
    suffix_[kTakeC] = common_suffix(a, b), suffix_[kTakeB] = common_suffix(a, c);
    return with_b_ >= 0 && with_c_ >= 0;
  }

  std::pair<int, int> common(const uint16_t* word, int size) const {
    Bits b = ~Bits{0}, c = b;
    for (int i = 0; i < size; ++i) b = read_letter(b, alphabet_[word[i]].in_b), c = read_letter(c, alphabet_[word[i]].in_c);
    return {count_bits(Bits(~b)), count_bits(Bits(~c))};
  }

  // For a boundary between pieces at i in A, j in B and k in C, the sum of how far j and k are from
  // i. Each is measured from the words' starts or from their ends, whichever gives less.
  int displacement(int i, int j, int k) const {
    return std::min(std::abs(i - j), std::abs(na_ - i - nb_ + j)) + std::min(std::abs(i - k), std::abs(na_ - i - nc_ + k));
  }

  bool decode_if_near() {
    word_.resize(nx_);
    for (int i = 0; i < nx_; ++i) word_[i] = alphabet_[x_[i]].code;
    if (neighbours_->empty()) return true;
    ruler_.hold(word_);
    for (Neighbour& neighbour : *neighbours_) {
      if (ruler_.distance(neighbour.word) == neighbour.distance) continue;
      std::swap(neighbour, neighbours_->front());  // It is likely to reject the next word too.
      return false;
    }
    return true;
  }

  // The set of positions k in C such that at most `pieces` pieces, the first of them of `kind`,
  // cover the rest of A from i, of B from j and of C from k.
  Bits ahead(int pieces, int kind, int i, int j) const {
    if (pieces > 1) return table_[(((pieces - 2) * 2 + kind) * (na_ + 1) + i) * (nb_ + 1) + j];
    if (pieces == 0) return i == na_ && j == nb_ ? Bits{1} << nc_ : 0;
    if (na_ - i > suffix_[kind]) return 0;
    if (kind == kTakeB) return Bits{1} << (nc_ - na_ + i);
    return na_ - i == nb_ - j ? (Bits{2} << nc_) - 1 : 0;
  }

  void extend_table(int pieces) {
    const int width = nb_ + 1, area = (na_ + 1) * width;
    if (table_.size() < size_t(pieces - 1) * 2 * area) table_.resize(size_t(pieces - 1) * 2 * area);
    Bits *take_c = &table_[(pieces - 2) * 2 * area], *take_b = take_c + area;
    step(area / 16);
    for (int i = na_; i >= 0; --i)
      for (int j = nb_, at = i * width + j; j >= 0; --j, --at) {
        const Bits then_b = ahead(pieces - 1, kTakeB, i, j), then_c = ahead(pieces - 1, kTakeC, i, j);
        Bits c = then_b ? (Bits{2} << top_bit(then_b)) - 1 : 0, b = then_c;
        if (i < na_ && j < nb_ && a_[i] == b_[j]) c |= take_c[at + width + 1];
        if (j < nb_) b |= take_b[at + 1];
        if (i < na_) b |= take_b[at + width] >> 1 & alphabet_[a_[i]].in_c;
        take_c[at] = c, take_b[at] = b;
      }
  }

  // Whether the equation has any cut: each letter of A, in order, must be matched in B or in C.
  bool has_cut() const {
    // unused[j] marks the positions of C that are still free if the matches so far use only the
    // first j letters of B. An extra bit stands for the end of C, so 0 means that this is
    // impossible.
    Bits unused[kMaxTerm + 1];
    std::fill_n(unused, nb_ + 1, (Bits{2} << nc_) - 1);
    for (int i = 0; i < na_; ++i) {
      const Bits in_c = alphabet_[a_[i]].in_c;
      Bits by_b = 0;
      for (int j = 0; j <= nb_; ++j) {
        const Bits before = unused[j], matches = before & in_c;
        unused[j] = by_b | (before & (matches ^ -matches));
        if (j < nb_ && b_[j] == a_[i]) by_b = before;
      }
    }
    return unused[nb_] != 0;
  }

  void try_cuts() {
    rest_cost_ = kUncut;
    for (int pieces = 1; kPiece * pieces < rest_cost_ && out_->size() < wanted_ && steps_ >= 0; ++pieces) {
      if (pieces == 3 && rest_cost_ == kUncut && !has_cut()) return;
      if (pieces > 2) extend_table(pieces - 1);
      bound_ = kPiece * (pieces + 1), reached_ = false;
      for (int kind : {kTakeC, kTakeB}) cut(0, 0, 0, 0, kind, pieces, kPiece * pieces);
      if (reached_) rest_cost_ = std::min(rest_cost_, kPiece * (pieces + kLevels));
    }
  }

  // Tries each piece of `kind` that starts at i in A, j in B and k in C, and then cuts the rest
  // into exactly `pieces` - 1 more pieces. The first `written` letters of x are already chosen.
  void cut(int i, int j, int k, int written, int kind, int pieces, int cost) {
    if (!step()) return;
    auto go_on = [&](int i2, int j2, int k2) {
      if (i2 == i && j2 == j && k2 == k) return;
      const bool at_end = i2 == na_ && j2 == nb_ && k2 == nc_;
      const int total = at_end ? cost : cost + displacement(i2, j2, k2);
      if (at_end != (pieces == 1) || total > bound_) return;
      if (kind == kTakeC) std::copy(c_ + k, c_ + k2, x_ + written);
      else std::copy(b_ + j, b_ + j2, x_ + written);
      if (at_end) return offer(total);
      cut(i2, j2, k2, written + (kind == kTakeC ? k2 - k : j2 - j), !kind, pieces - 1, total);
    };
    for (int p = 0;; ++p) {
      if (kind == kTakeC) {
        for (Bits ends = ahead(pieces - 1, kTakeB, i + p, j + p) >> k; ends;) {
          const int q = top_bit(ends);
          ends ^= Bits{1} << q;
          go_on(i + p, j + p, k + q);
        }
        if (i + p == na_ || j + p == nb_ || a_[i + p] != b_[j + p]) return;
      } else {
        // If this is the last piece or the one before it, the lengths fix where it ends in B.
        const int only = pieces > 2 ? -1 : nb_ - (pieces - 1) * (na_ - i - p);
        for (int j2 = pieces > 2 ? j : std::max(j, only); j2 <= (pieces > 2 ? nb_ : only); ++j2)
          if (ahead(pieces - 1, kTakeC, i + p, j2) >> (k + p) & 1) go_on(i + p, j2, k + p);
        if (i + p == na_ || k + p == nc_ || a_[i + p] != c_[k + p]) return;
      }
    }
  }

  void offer(int cost) {
    reached_ = true;
    if (common(x_, nx_) != std::pair{with_b_, with_c_} || !decode_if_near()) return;
    const size_t at = wanted_ > 1 ? seen_.add(mix(0, word_)) : 0;
    if (at == out_->size()) out_->push_back({cost, word_});
    else if (Solution& old = (*out_)[at]; cost < old.cost || (cost == old.cost && word_ < old.word)) old = {cost, word_};
    if (wanted_ == 1) bound_ = cost;
  }

  // Returns false if the letters that x has yet to use are too few to bring its common subsequence
  // with `word` up to the length `target`.
  bool can_reach(Bits state, const uint16_t* word, int size, int target) {
    int have = count_bits(Bits(~state)), at = size;
    while (have < target && at > 0) --at, have += bool(state >> at & 1) - 1 + (alphabet_[word[at]].count-- > 0);
    for (; at < size; ++at) ++alphabet_[word[at]].count;
    return have >= target;
  }

  // A lower bound on the final length of x's common subsequence with B or C. `to_come` marks that
  // word's positions whose letters x has yet to use. A length that such a letter would give now is
  // still reached if the letter comes later.
  static int forced(Bits state, Bits to_come) { return count_bits(Bits(~read_letter(state, to_come))); }

  // Extends the first `length` letters of x in every way that the letter counts and the automata of
  // B and C allow; `b` and `c` are the states of these automata. Returns whether any extension
  // solves the equation, even if a neighbour rejects it. `dead_` remembers the states with none.
  bool spell(int length, Bits b, Bits c, uint64_t used) {
    if (length == nx_) {
      if (count_bits(Bits(~b)) != with_b_ || count_bits(Bits(~c)) != with_c_) return false;
      step(8);
      if (decode_if_near() && (wanted_ == 1 || seen_.find(mix(0, word_)) < 0)) out_->push_back({rest_cost_, word_});
      return true;
    }
    const uint64_t key = mix(mix(used ^ uint64_t(b >> 32 >> 32), uint64_t(b)) ^ uint64_t(c >> 32 >> 32), uint64_t(c));
    if (dead_.find(key) >= 0) return false;
    Bits left_b = 0, left_c = 0;
    for (int n = 0; n < letters_; ++n)
      if (alphabet_[n].count) left_b |= alphabet_[n].in_b, left_c |= alphabet_[n].in_c;
    bool alive = false;
    for (int n = 0; n < letters_ && out_->size() < wanted_; ++n) {
      Letter& next = alphabet_[n];
      if (next.count == 0) continue;
      if (!step()) break;
      const Bits b2 = read_letter(b, next.in_b), c2 = read_letter(c, next.in_c);
      const bool gone = --next.count == 0;
      x_[length] = n;
      if (forced(b2, gone ? left_b ^ next.in_b : left_b) <= with_b_ && forced(c2, gone ? left_c ^ next.in_c : left_c) <= with_c_ &&
          can_reach(b2, b_, nb_, with_b_) && can_reach(c2, c_, nc_, with_c_))
        alive |= spell(length + 1, b2, c2, used + mix(mix(1, next.code), 1));
      ++next.count;
    }
    if (!alive && nx_ - length > 2) dead_.add(key);
    return alive;
  }

  Letter alphabet_[3 * kMaxTerm];
  uint16_t slots_[512] = {}, home_[3 * kMaxTerm];
  uint16_t a_[kMaxTerm], b_[kMaxTerm], c_[kMaxTerm], x_[2 * kMaxTerm];
  int na_, nb_, nc_, nx_, letters_, with_b_, with_c_, suffix_[2], bound_, rest_cost_;
  bool reached_;
  size_t wanted_;
  int64_t steps_;
  std::vector<Bits> table_;
  std::vector<Neighbour>* neighbours_;
  std::vector<Solution>* out_;
  Numbering dead_, seen_;
  Ruler ruler_;
  Word word_;
};

// Returns false if A, B or C is longer than kMaxTerm, or if the search takes over `limit` steps.
inline bool solve(const Word& a, const Word& b, const Word& c, std::vector<Neighbour>& neighbours, size_t wanted,
                  int64_t limit, std::vector<Solution>& out) {
  thread_local Solver<uint64_t> narrow;
  thread_local Solver<Wide> wide;
  if (std::max({a.size(), b.size(), c.size()}) > kMaxTerm) return false;
  if (std::max(b.size(), c.size()) < 64) return narrow.solve(a, b, c, neighbours, wanted, limit, out);
  return wide.solve(a, b, c, neighbours, wanted, limit, out);
}

}  // namespace analogy
