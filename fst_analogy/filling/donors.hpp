// A table of the donor pairs A : B of one route. Donors that change A in the same way share a pattern.
#pragma once

#include "filling/grid.hpp"

namespace filling {

struct Donor {
  Signature signature;
  int row;
  float weight;
  int patterns[4], count;  // There is one for each alignment, and the one that most donors share is first.
  const Cell *a, *b;
};

class Donors {
 public:
  std::vector<Donor> donors;
  std::vector<Pattern> patterns;
  const Metric* metric = nullptr;
  float reliability = 0;  // How often a held-out donor is predicted by the others.

  explicit Donors(const ParadigmGrid& grid) : grid_(&grid) {}

  size_t window() const { return grid_->settings->voters_by_ending + grid_->settings->voters_by_beginning; }
  bool empty() const { return donors.empty(); }

  void add(int row, const Cell& a, const Cell& b, float weight) {
    if (weight < grid_->settings->min_donor_weight) return;
    if (donors.empty()) donors.reserve(16), patterns.reserve(16), support_.reserve(16);
    Donor donor{a.signature, row, weight, {}, 0, &a, &b};
    each_pattern(a.form, b.form, grid_->vowels, [&](const Pattern& pattern) {
      size_t number = donor.patterns[donor.count++] = numbering_.add(pattern.key());
      if (number == patterns.size()) patterns.push_back(pattern), support_.push_back(0);
      support_[number] += weight;
    });
    donors.push_back(donor);
  }

  // Call once, after the last `add`. It holds out `trials` donors in turn, to choose the similarity.
  void finish(size_t trials) {
    for (Donor& donor : donors) {
      int best = donor.count - 1;
      for (int i = best - 1; i >= 0; --i) {
        float margin = support_[donor.patterns[i]] - support_[donor.patterns[best]];
        if (margin > 0 || (margin == 0 && support_[donor.patterns[i]] > donor.weight)) best = i;
      }
      std::swap(donor.patterns[0], donor.patterns[best]);
    }
    if (donors.size() > window()) {
      std::stable_sort(donors.begin(), donors.end(),
                       [](const Donor& p, const Donor& q) { return ending_key(p.signature) < ending_key(q.signature); });
      for (size_t i = 0; i < donors.size(); ++i) {
        endings_.push_back(ending_key(donors[i].signature));
        beginnings_.push_back(beginning_key(donors[i].signature) | i);
      }
      std::sort(beginnings_.begin(), beginnings_.end());
    }
    uint32_t known = 0;
    for (const Donor& donor : donors) known |= donor.signature.traits;
    for (int trait = 0; trait < 4; ++trait)
      if (known >> 8 * trait & 255) choose_penalty(trait, trials);
    choose_metric(trials);
  }

  // The donor's weight, lowered for each trait, such as gender, in which it differs from the word.
  float weight_for(const Donor& donor, const Signature& word) const {
    float weight = donor.weight;
    for (uint32_t a = word.traits, b = donor.signature.traits, trait = 0; a && b; a >>= 8, b >>= 8, ++trait)
      if (a & 255 && b & 255 && (a ^ b) & 255) weight *= penalties_[trait];
    return weight;
  }

  // Visits the donors nearest to a word by its ending and by its beginning.
  template <class Visit>
  void near(const Signature& word, Visit visit) const {
    const int size = int(donors.size()), by_ending = int(grid_->settings->voters_by_ending), by_beginning = int(window()) - by_ending;
    if (donors.size() <= window()) {
      for (const Donor& donor : donors) visit(donor);
      return;
    }
    auto around = [size](const std::vector<uint64_t>& keys, uint64_t key, int width) {
      int at = int(std::lower_bound(keys.begin(), keys.end(), key) - keys.begin());
      return std::clamp(at - width / 2, 0, size - width);
    };
    const int first = around(endings_, ending_key(word), by_ending);
    for (int i = first; i < first + by_ending; ++i) visit(donors[i]);
    for (int i = 0, at = around(beginnings_, beginning_key(word), by_beginning); i < by_beginning; ++i) {
      int number = int(uint32_t(beginnings_[at + i]));
      if (number < first || number >= first + by_ending) visit(donors[number]);
    }
  }

 private:
  static uint64_t ending_key(const Signature& s) { return reverse_bytes(s.ending); }
  static uint64_t beginning_key(const Signature& s) { return reverse_bytes(s.beginning); }

  void choose_penalty(int trait, size_t trials) {
    float best = -INFINITY, chosen = 1;
    for (float penalty : grid_->settings->trait_mismatch_factors) {
      penalties_[trait] = penalty;
      if (const float found = choose_metric(trials); found > best) best = found + grid_->settings->min_metric_lead, chosen = penalty;
    }
    penalties_[trait] = chosen;
  }

  // Chooses the similarity that best predicts the held-out donors, and returns their log likelihood.
  float choose_metric(size_t trials) {
    constexpr int kMost = 8;
    const Settings& settings = *grid_->settings;
    const Metric* metrics = grid_->metrics.data();
    const int count = std::min(int(grid_->metrics.size()), kMost);
    float likelihood[kMost] = {settings.min_metric_lead}, right[kMost] = {}, total = 0;
    const size_t step = (donors.size() + trials - 1) / trials;
    for (size_t i = 0; i < donors.size(); i += step) {
      const Donor& held = donors[i];
      float agree[kMost] = {}, all[kMost] = {};
      near(held.signature, [&](const Donor& other) {
        int pattern = other.patterns[0];
        bool same = std::find(held.patterns, held.patterns + held.count, pattern) != held.patterns + held.count;
        if (other.row == held.row || (!same && !patterns[pattern].fits(held.a->form))) return;
        Overlap overlap(held.signature, other.signature);
        const float weight = weight_for(other, held.signature);
        for (int m = 0; m < count; ++m) {
          float vote = weight * metrics[m](overlap);
          all[m] += vote;
          if (same) agree[m] += vote;
        }
      });
      for (int m = 0; m < count; ++m) {
        float share = all[m] > 0 ? agree[m] / all[m] : 0;
        likelihood[m] += held.weight * std::log(share + settings.likelihood_smoothing);
        right[m] += held.weight * share;
      }
      total += held.weight;
    }
    int best = int(std::max_element(likelihood, likelihood + count) - likelihood);
    metric = metrics + best;
    reliability = (right[best] + settings.prior_reliability) / (total + 1);
    return likelihood[best];
  }

  const ParadigmGrid* grid_;
  float penalties_[4] = {1, 1, 1, 1};
  Numbering numbering_;
  std::vector<float> support_;
  std::vector<uint64_t> endings_, beginnings_;
};

}  // namespace filling
