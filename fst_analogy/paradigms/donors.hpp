// A table of donor pairs A : B for one kind of equation, grouped by pattern.
#pragma once

#include <numeric>

#include "paradigms/grid.hpp"

namespace paradigms {

struct Overlap {
  int ending, beginning, vowels, shape;

  Overlap(const Signature& a, const Signature& b)
      : ending(a.ending == b.ending ? 8 : __builtin_ctzll(a.ending ^ b.ending) / 8),
        beginning(__builtin_ctzll((a.beginning ^ b.beginning) | 1ull << 32) / 8),
        vowels(__builtin_ctz((a.vowels ^ b.vowels) | 1u << 24) / 8),
        shape(__builtin_ctz((a.shape ^ b.shape) | 1u << 20) / 2) {}
};

// exp(similarity), as a product of table entries.
class Metric {
 public:
  Metric(float ending, float beginning, float vowels, float shape) {
    for (int n = 0; n <= 10; ++n) {
      auto tapered = [n](float full) { return n <= full ? n : full + (n - full) / 2; };
      ending_[n] = std::exp(ending * tapered(4));
      beginning_[n] = std::exp(beginning * tapered(1));
      vowels_[n] = std::exp(vowels * tapered(1));
      shape_[n] = std::exp(shape * tapered(3));
    }
  }
  float operator()(const Overlap& o) const {
    return ending_[o.ending] * beginning_[o.beginning] * vowels_[o.vowels] * shape_[o.shape];
  }

 private:
  float ending_[11], beginning_[11], vowels_[11], shape_[11];
};

// Each table takes the one that best predicts its own donors: a blend, or one
// for endings, vowel harmony, prefixes or templates.
inline const Metric kMetrics[] = {{1.0, 0.3, 0.9, 0.3}, {1.9, 0.1, 0.5, 0.3}, {0.8, 0.1, 2.8, 0.7},
                                  {0.5, 2.6, 0.3, 0.2}, {0.7, 0.9, 0.9, 1.0}};
constexpr int kMetricCount = sizeof kMetrics / sizeof *kMetrics;

struct Donor {
  Signature signature;
  int row;
  float weight;
  int patterns[4], count;  // The one that most donors share comes first.
  const Cell *a, *b;
};

class Donors {
 public:
  static constexpr int kByEnding = 48, kByBeginning = 16, kWindow = kByEnding + kByBeginning;

  std::vector<Donor> donors;
  std::vector<Pattern> patterns;
  const Metric* metric = kMetrics;
  float reliability = 0;  // How often the other donors predict a donor.

  bool empty() const { return donors.empty(); }

  void add(int row, const Cell& a, const Cell& b, float weight, const Vowels& vowels) {
    if (weight < 0.02f) return;
    if (donors.empty()) donors.reserve(16), patterns.reserve(16), support_.reserve(16);
    Alignment readings[3];
    Donor donor{a.signature, row, weight, {}, 0, &a, &b};
    auto keep = [&](const Pattern& pattern) {
      size_t number = donor.patterns[donor.count++] = numbering_.add(pattern.key());
      if (number == patterns.size()) patterns.push_back(pattern), support_.push_back(0);
      support_[number] += weight;
    };
    const int count = alignments(a.form, b.form, vowels, readings);
    if (Echo echo = Pattern(a.form, b.form, readings[count - 1]).find_echo(vowels))
      keep(Pattern(a.form, b.form, readings[count - 1], echo));
    for (int i = 0; i < count; ++i) keep(Pattern(a.form, b.form, readings[i]));
    donors.push_back(donor);
  }

  // Call once, after the last `add`. `trials` donors are left out in turn.
  void finish(int trials) {
    for (Donor& donor : donors) {
      int best = donor.count - 1;
      for (int i = best - 1; i >= 0; --i) {
        float margin = support_[donor.patterns[i]] - support_[donor.patterns[best]];
        if (margin > 0 || (margin == 0 && support_[donor.patterns[i]] > donor.weight)) best = i;
      }
      std::swap(donor.patterns[0], donor.patterns[best]);
    }
    if (donors.size() > kWindow) {
      std::stable_sort(donors.begin(), donors.end(),
                       [](const Donor& p, const Donor& q) { return ending_key(p.signature) < ending_key(q.signature); });
      for (size_t i = 0; i < donors.size(); ++i) {
        endings_.push_back(ending_key(donors[i].signature));
        beginnings_.push_back(beginning_key(donors[i].signature) | i);
      }
      std::sort(beginnings_.begin(), beginnings_.end());
    }
    choose_metric(trials);
  }

  // Visits the donors nearest to a word by its ending and by its beginning.
  template <class Visit>
  void near(const Signature& word, Visit visit) const {
    const int size = int(donors.size());
    if (size <= kWindow) {
      for (const Donor& donor : donors) visit(donor);
      return;
    }
    auto window = [size](const std::vector<uint64_t>& keys, uint64_t key, int width) {
      int at = int(std::lower_bound(keys.begin(), keys.end(), key) - keys.begin());
      return std::clamp(at - width / 2, 0, size - width);
    };
    const int first = window(endings_, ending_key(word), kByEnding);
    for (int i = first; i < first + kByEnding; ++i) visit(donors[i]);
    for (int i = 0, at = window(beginnings_, beginning_key(word), kByBeginning); i < kByBeginning; ++i) {
      int number = int(uint32_t(beginnings_[at + i]));
      if (number < first || number >= first + kByEnding) visit(donors[number]);
    }
  }

 private:
  static uint64_t ending_key(const Signature& s) { return __builtin_bswap64(s.ending); }
  static uint64_t beginning_key(const Signature& s) { return uint64_t(__builtin_bswap32(s.beginning)) << 32; }

  void choose_metric(int trials) {
    float likelihood[kMetricCount] = {0.7f}, right[kMetricCount] = {}, total = 0;
    const size_t step = (donors.size() + trials - 1) / trials;
    for (size_t i = 0; i < donors.size(); i += step) {
      const Donor& held = donors[i];
      float agree[kMetricCount] = {}, all[kMetricCount] = {};
      near(held.signature, [&](const Donor& other) {
        int pattern = other.patterns[0];
        bool same = std::find(held.patterns, held.patterns + held.count, pattern) != held.patterns + held.count;
        if (other.row == held.row || (!same && !patterns[pattern].fits(held.a->form))) return;
        Overlap overlap(held.signature, other.signature);
        for (int m = 0; m < kMetricCount; ++m) {
          float vote = other.weight * kMetrics[m](overlap);
          all[m] += vote;
          if (same) agree[m] += vote;
        }
      });
      for (int m = 0; m < kMetricCount; ++m) {
        float share = all[m] > 0 ? agree[m] / all[m] : 0;
        likelihood[m] += held.weight * std::log(share + 0.05f);
        right[m] += held.weight * share;
      }
      total += held.weight;
    }
    int best = int(std::max_element(likelihood, likelihood + kMetricCount) - likelihood);
    metric = kMetrics + best;
    reliability = (right[best] + 0.4f) / (total + 1);
  }

  Numbering numbering_;
  std::vector<float> support_;
  std::vector<uint64_t> endings_, beginnings_;
};

}  // namespace paradigms
