// Learns a guesser as a tree of contexts. Each node asks one more thing about a
// word's end or start, and states rules only where the words that reach it
// differ from what the nodes above predict. Nodes of one depth are disjoint, so
// "the deepest rule that applies" needs nothing but a weight for each depth.
#pragma once

#include <bitset>
#include <cmath>

#include "grammar/rule.hpp"

namespace rules {

struct Example {
  Pair pair;
  int row, column;
  float evidence, confidence;
  float weight = 0;  // What it counts in the node that is being grown.
  int change = 0;    // The number of its change, which is its rule without any context.
  Reach reach[2] = {};
};

struct Guess {
  Rule rule;
  int column, depth, place;  // `place` orders the guesses of one node and column.
  float probability;
  float corrections;  // The weight of its examples, if the nodes above give them another answer.
  float reach;        // The share of all examples that are in its context.
};

struct TreeSettings {
  int max_depth;          // The most questions that are asked about one word.
  int max_changes;        // Only this many of a node's commonest changes are weighed.
  int max_columns;        // An analyser gives at most this many tag sets for one change.
  float prior_strength;   // The parent's estimate counts as this many examples.
  float discount;         // This much of each change's first example goes to the parent's estimate.
  float max_row_weight;   // The examples from one lemma count at most this much together.
  float min_node_weight;  // A node whose examples weigh less states nothing, and has no children.
  float min_gain;         // Another question must gain this much log likelihood to replace "the next letter".
  float min_prefix_lead;  // Letters are asked from the start if the prefixes' entropy leads the endings' by this.
  float min_cost_shift;   // A node states a rule again if its cost there differs by this much.
  float min_runner_up;    // A rule that is never the best answer is stated only with this probability.
};

class Tree {
 public:
  std::vector<Guess> guesses;

  Tree(std::vector<Example>& examples, const TreeSettings& settings, const Vowels& vowels)
      : settings_(settings), vowels_(vowels) {
    Numbering numbering;
    for (Example& example : examples) {
      Rule rule = rule_of(example);
      example.change = numbering.add(mix(0, rule));
      if (size_t(example.change) == changes_.size()) changes_.push_back(std::move(rule));
      order_.push_back(&example);
      of_row_.resize(std::max<size_t>(of_row_.size(), example.row + 1));
    }
    counts_.resize(changes_.size());
    if (!examples.empty()) grow({order_.data(), order_.data() + order_.size()}, 0, {}, {});
  }

 private:
  static constexpr size_t kSample = 48, kProbes = 128;

  struct Span {
    Example **first, **last;
    Example** begin() const { return first; }
    Example** end() const { return last; }
    size_t size() const { return last - first; }
  };
  struct Estimate {
    int change;
    float share = 0;       // Of the node's words that the change applies to, the share that make it.
    float confidence = 0;  // The mean confidence of the cells that make it.
    int column = -1;
    bool corrects = false;
    std::bitset<kProbes> reads = {};  // Which of the node's probes, a sample of its words, it applies to.
    float probability() const { return share * confidence; }
  };
  struct Count {
    float weight = 0, confidence = 0;
    Example* first = nullptr;
  };
  using Estimates = std::vector<Estimate>;
  enum Question { kLetter, kShape, kNextVowel };

  Rule rule_of(const Example& example) const { return Generalizer(example.pair, example.reach, vowels_).rule(); }

  // The forms of one lemma share their stem, so a hundred of them say little more about a context than one.
  // The rows are counted as Kish's effective sample size. Returns the evidence in all.
  float weigh(Span node) {
    float sum = 0, squares = 0;
    for (Example* example : node) of_row_[example->row] += example->evidence, sum += example->evidence;
    for (Example* example : node) squares += example->evidence * of_row_[example->row];
    const float scale = std::min(1.f, settings_.max_row_weight * sum / squares);
    for (Example* example : node) example->weight = scale * example->evidence, of_row_[example->row] = 0;
    return sum;
  }

  void grow(Span node, int depth, const Estimates& parent, Estimates stated) {
    const bool heavy = weigh(node) >= settings_.min_node_weight || depth == 0;
    std::vector<int> present;
    float total = 0;
    for (Example* example : node) {
      Count& count = counts_[example->change];
      if (!count.first) count.first = example, present.push_back(example->change);
      count.weight += example->weight, count.confidence += example->weight * example->confidence;
      total += example->weight;
    }
    Estimates estimates;
    std::pair<Side, Question> split{kEnd, kLetter};
    const bool mixed = present.size() > 1 || std::any_of(node.begin(), node.end(), [&](Example* example) {
      return example->column != (*node.first)->column;
    });
    const bool go_on = heavy && mixed && depth < settings_.max_depth;
    if (heavy) {
      std::stable_sort(present.begin(), present.end(), [&](int p, int q) { return counts_[p].weight > counts_[q].weight; });
      std::vector<Example*> probes;
      estimates = estimate(node, present, parent, probes);
      state(node, depth, estimates, probes, stated);
      if (go_on) {
        const bool prefixing = std::isfinite(settings_.min_prefix_lead) &&
                               entropy(present, kStart, total) > entropy(present, kEnd, total) + settings_.min_prefix_lead;
        split = choose_split(node, total, prefixing ? kStart : kEnd);
      }
    }
    for (int change : present) counts_[change] = {};
    if (!go_on) return;

    std::vector<std::pair<char32_t, Example*>> keyed;
    for (Example* example : node) keyed.push_back({ask(*example, split.first, split.second, example->reach), example});
    std::sort(keyed.begin(), keyed.end());
    for (size_t i = 0; i < keyed.size(); ++i) node.first[i] = keyed[i].second;
    for (size_t from = 0, to = 0; from < keyed.size(); from = to) {
      while (to < keyed.size() && keyed[to].first == keyed[from].first) ++to;
      // With no letter left, the context is one word, and the lexicon has that.
      if (keyed[from].first || split.second != kLetter) grow({node.first + from, node.first + to}, depth + 1, estimates, stated);
    }
  }

  // Answers a question about one word, or gives 0 if the word has run out. It extends `reach` to match.
  char32_t ask(const Example& example, Side side, Question question, Reach (&reach)[2]) const {
    WordView word = example.pair.in;
    const int size = int(word.size());
    auto letter = [&](int at) { return at >= size ? 0 : word[side == kStart ? at : size - 1 - at]; };
    Reach& r = reach[side];
    if (question == kLetter) return letter(r.letters++);
    if (question == kShape) {
      r.shape = r.fixed() + 1;
      return r.shape > size ? 0 : 1 + vowels_(letter(r.shape - 1));
    }
    int at = std::max(r.letters, r.vowels);
    while (at < size && !vowels_(letter(at))) ++at;
    r.vowels = at + 1;
    return letter(at);
  }

  // Each change's share of the words it applies to, smoothed towards the parent's.
  Estimates estimate(Span node, const std::vector<int>& present, const Estimates& parent, std::vector<Example*>& probes) {
    const size_t sampled = std::min(node.size(), kSample);
    float total = 0;
    for (Example* example : node) total += example->weight;
    for (size_t i = 0; i < sampled; ++i) probes.push_back(node.first[i * node.size() / sampled]);
    Estimates estimates;
    for (size_t i = 0; i < present.size() && int(i) < settings_.max_changes; ++i) {
      estimates.push_back({present[i]});
      if (node.size() > sampled && probes.size() < kProbes) probes.push_back(counts_[present[i]].first);
    }
    for (size_t i = 0; i < parent.size() && i < 6; ++i)
      if (!find(estimates, parent[i].change)) estimates.push_back({parent[i].change});

    for (Estimate& estimate : estimates) {
      probe(estimate, probes);
      if (estimate.reads.none()) continue;
      const Count& count = counts_[estimate.change];
      const Estimate* above = find(parent, estimate.change);
      float others = 0, rivals = 0;
      for (size_t i = 0; i < sampled; ++i) {
        if (probes[i]->change == estimate.change) continue;
        others += probes[i]->weight;
        if (estimate.reads[i]) rivals += probes[i]->weight;
      }
      // Where the sample is all there is, this is exact.
      const float exposure = node.size() == sampled ? rivals : (total - count.weight) * (rivals + 0.01f) / (others + 0.01f);
      const float taken = settings_.discount * std::min(count.weight, 1.f);
      const float prior = settings_.prior_strength + taken + settings_.discount * std::min(exposure, 1.f);
      estimate.share = (count.weight - taken + prior * (above ? above->share : 0.02f)) /
                       (count.weight + exposure + settings_.prior_strength + settings_.discount * std::min(exposure, 1.f));
      estimate.confidence = count.first ? count.confidence / count.weight : above->confidence;
    }
    estimates.erase(std::remove_if(estimates.begin(), estimates.end(), [](const Estimate& e) { return e.reads.none(); }),
                    estimates.end());
    std::stable_sort(estimates.begin(), estimates.end(), [](const auto& p, const auto& q) { return p.share > q.share; });
    return estimates;
  }

  void probe(Estimate& estimate, const std::vector<Example*>& probes) const {
    for (size_t i = 0; i < probes.size(); ++i)
      estimate.reads[i] = probes[i]->change == estimate.change || applies(changes_[estimate.change], probes[i]->pair.in, vowels_);
  }

  static const Estimate* find(const Estimates& estimates, int change) {
    auto found = std::find_if(estimates.begin(), estimates.end(), [&](const Estimate& e) { return e.change == change; });
    return found == estimates.end() ? nullptr : &*found;
  }

  // States the node's rules, if some probe would get another answer, or another cost, from them.
  void state(Span node, int depth, const Estimates& estimates, const std::vector<Example*>& probes, Estimates& stated) {
    for (Estimate& earlier : stated) probe(earlier, probes);
    Estimates fresh;
    std::bitset<kProbes> answered, reserved;
    bool news = false;
    for (Estimate estimate : estimates) {
      // A rule needs an example here. Without one the change stays with the node above.
      if (!counts_[estimate.change].first) reserved |= estimate.reads;
      if ((estimate.reads & reserved).any()) continue;
      const auto won = estimate.reads & ~answered;
      if (won.none() && estimate.probability() < settings_.min_runner_up) continue;
      estimate.column = columns_of(node, estimate.change)[0].second;
      for (size_t i = 0; i < probes.size() && !estimate.corrects; ++i) {
        if (!won[i]) continue;
        auto before = std::find_if(stated.begin(), stated.end(), [&](const Estimate& e) { return e.reads[i]; });
        estimate.corrects = before == stated.end() || before->change != estimate.change;
        news = news || estimate.corrects || before->column != estimate.column ||
               std::abs(std::log(before->probability() / estimate.probability())) > settings_.min_cost_shift;
      }
      answered |= estimate.reads;
      fresh.push_back(estimate);
    }
    if (!news) return;
    int place = 0;
    for (const Estimate& estimate : fresh) write_rules(node, depth, estimate, place);
    for (const Estimate& earlier : stated)
      if (earlier.reads.any() && !find(fresh, earlier.change)) fresh.push_back(earlier);
    stated = std::move(fresh);
  }

  // The columns of a change's examples, commonest first, each with minus its share.
  std::vector<std::pair<float, int>> columns_of(Span node, int change) const {
    if (settings_.max_columns == 1) return {{-1.f, counts_[change].first->column}};
    Numbering numbering;
    std::vector<std::pair<float, int>> columns;
    for (Example* example : node) {
      if (example->change != change) continue;
      auto& [share, column] = entry(numbering, columns, example->column);
      share -= example->weight / counts_[change].weight, column = example->column;
    }
    std::sort(columns.begin(), columns.end());
    size_t kept = 1;
    while (kept < columns.size() && int(kept) < settings_.max_columns && columns[kept].first < 0.3f * columns[0].first) ++kept;
    columns.resize(kept);
    return columns;
  }

  // One change can meet a context in several ways, as when they overlap in a short word.
  void write_rules(Span node, int depth, const Estimate& estimate, int& place) {
    std::vector<Rule> rules;
    size_t seen = 0;
    for (Example* example : node) {
      if (example->change != estimate.change) continue;
      Rule rule = rule_of(*example);
      if (rules.size() < 4 && std::find(rules.begin(), rules.end(), rule) == rules.end()) rules.push_back(rule);
      if (++seen == 24) break;
    }
    for (auto [share, column] : columns_of(node, estimate.change))
      for (const Rule& rule : rules)
        guesses.push_back({rule, column, depth, place++, -share * estimate.probability(),
                           -share * estimate.corrects * counts_[estimate.change].weight / rules.size(),
                           float(node.size()) / order_.size()});
  }

  // The entropy of the affixes that a node's changes take off at one side of the word.
  float entropy(const std::vector<int>& present, Side side, float total) const {
    Numbering numbering;
    std::vector<float> weights;
    for (int change : present) {
      const Rule& rule = changes_[change];
      const size_t stem = rule.find(kStem);
      uint64_t affix = 0;
      for (char32_t step : side == kStart ? WordView(rule).substr(0, stem) : WordView(rule).substr(stem))
        if (step_of(step) == kDelete) affix = mix(affix, step);
      entry(numbering, weights, affix) += counts_[change].weight;
    }
    float sum = 0;
    for (float weight : weights) sum -= weight / total * std::log(weight / total);
    return sum;
  }

  // The question under which each example, left out, is best predicted by the others. Among
  // thousands of changes no one question shows a gain, and the next letter at `usual` is asked.
  std::pair<Side, Question> choose_split(Span node, float total, Side usual) const {
    const size_t sampled = std::min<size_t>(node.size(), 2000);
    auto likelihood = [&](Side side, Question question) {
      Numbering numbering;
      std::vector<float> weights;
      std::vector<std::pair<int, int>> places;
      for (size_t i = 0; i < sampled; ++i) {
        const Example& example = *node.first[i * node.size() / sampled];
        Reach reach[2] = {example.reach[0], example.reach[1]};
        const uint64_t answer = ask(example, side, question, reach);
        auto count = [&](uint64_t key) { return int(&(entry(numbering, weights, key) += example.weight) - weights.data()); };
        const int all = count(answer << 32), alike = count(answer << 32 | (example.change + 1));
        places.push_back({all, alike});
      }
      float sum = 0;
      for (size_t i = 0; i < sampled; ++i) {
        const Example& example = *node.first[i * node.size() / sampled];
        const float w = example.weight, prior = (counts_[example.change].weight - w + 0.1f) / (total - w + 1);
        sum += w * std::log(std::max(weights[places[i].second] - w, 0.f) + settings_.prior_strength * prior) -
               w * std::log(std::max(weights[places[i].first] - w, 0.f) + settings_.prior_strength);
      }
      return sum;
    };
    std::pair<Side, Question> best{usual, kLetter};
    if (node.size() < 4) return best;
    const float plain = likelihood(usual, kLetter);
    float unsplit = 0;
    for (size_t i = 0; i < sampled; ++i) {
      const Example& example = *node.first[i * node.size() / sampled];
      unsplit += example.weight * std::log((counts_[example.change].weight - example.weight + 0.1f) / (total - example.weight + 1));
    }
    float bar = std::max(plain, unsplit) + settings_.min_gain;
    const Side other = usual == kEnd ? kStart : kEnd;
    for (auto [side, question] : {std::pair{kEnd, kNextVowel}, {kEnd, kShape}, {other, kLetter}, {kStart, kShape}, {kStart, kNextVowel}}) {
      const float score = likelihood(side, question);
      if (score > bar) bar = score, best = {side, question};
    }
    return best;
  }

  const TreeSettings settings_;
  const Vowels& vowels_;
  std::vector<Rule> changes_;
  std::vector<Count> counts_;
  std::vector<float> of_row_;
  std::vector<Example*> order_;
};

}  // namespace rules
