// Turns the weights of one search's answers into costs. `archive/weights.py` explains the tiers.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

namespace runtime {

// `runtime/lookup.py` sets and explains these.
struct Prices {
  float tier_weight, known_below, listed_below, back_off;
  int guessed_tier;
  double max_cost, far_fetched, most_of_rest, least_rest;
  bool answers_share;
  std::string no_answer;
};

class Ledger {
 public:
  int tier = 0;
  double cost = 0;

  explicit Ledger(const Prices& prices) : prices_(prices) {}

  // Moves on to the next answer, which is no lighter than the last.
  void charge(float weight) {
    if (weight < prices_.back_off) {  // The other analyser's weights are not probabilities.
      cost = weight;
      return;
    }
    weight -= prices_.back_off;
    if (count_++) spent_ += std::exp(-cost);
    // A rule of a later tier speaks only for the probability that earlier answers left.
    const int own = int(std::min(weight / prices_.tier_weight, 1e6f));
    if (own != tier && own >= prices_.guessed_tier && spent_ > 0) surcharge_ = -std::log(std::max(1 - spent_, prices_.least_rest));
    tier = own, cost = std::max(cost, weight - tier * prices_.tier_weight + surcharge_);
    // Weights are rounded, and shares must still add up to 1 at most.
    if (const double most = prices_.most_of_rest * (1 - spent_); prices_.answers_share && spent_ > 0 && std::exp(-cost) > most)
      cost = -std::log(std::max(most, 1e-12));
  }

  bool is_far_fetched() const { return count_ > 1 && tier >= prices_.guessed_tier && cost > prices_.far_fetched; }

 private:
  const Prices& prices_;
  double spent_ = 0, surcharge_ = 0;
  int count_ = 0;
};

}  // namespace runtime
