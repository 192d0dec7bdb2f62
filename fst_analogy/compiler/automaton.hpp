// Builds the minimal transducer of a set of weighted paths, and writes it in
// OpenFst's vector format. Equal tails become one state, which is how rows of
// one inflection class come to share their endings.
#pragma once

#include <cstring>
#include <limits>
#include <stdexcept>

#include "compiler/rule.hpp"

namespace compiler {

// An input byte and an output byte, 0 for epsilon; or one of the sets below,
// whose input byte 0xFF never occurs in UTF-8.
using Path = std::u16string;
enum Set : char16_t { kOneConsonant = 0xFF00, kOneVowel, kOneByte, kConsonants, kBytes };

inline std::string utf8(char32_t c) {
  if (c < 0x80) return {char(c)};
  const int more = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
  std::string bytes{char(0xFF80 >> more | c >> 6 * more)};
  for (int i = more - 1; i >= 0; --i) bytes += char(0x80 | (c >> 6 * i & 0x3F));
  return bytes;
}

// Weights are whole multiples of a margin, so that sums are exact.
struct WeightedPath {
  Path path;
  int weight;
};

struct Branch {
  int state, weight;
};

class Automaton {
 public:
  void set_alphabet(const Word& letters, const Vowels& is_vowel) {
    for (char32_t c : letters) members_[is_vowel(c)].push_back(utf8(c));
    for (auto& members : members_) std::sort(members.begin(), members.end());
    for (int byte = ' '; byte <= 0xF4; ++byte)
      if (byte != '<' && byte != 0xC0 && byte != 0xC1) members_[2].push_back({char(byte)});
  }

  Branch add(std::vector<WeightedPath>& paths) {
    if (paths.empty()) throw std::logic_error("a branch needs a path");
    std::sort(paths.begin(), paths.end(), [](const auto& p, const auto& q) { return p.path < q.path; });
    return build(paths.data(), paths.data() + paths.size(), 0);
  }

  // The union of the branches, with its states in topological order but for loops.
  std::string write(const std::vector<Branch>& branches, float margin) const {
    State start;
    for (Branch branch : branches) start.arcs.push_back({0, branch.weight, branch.state});
    std::vector<const State*> order;
    std::vector<int32_t> number(states_.size(), -1);
    finish_order(start, order, number);
    std::reverse(order.begin(), order.end());
    std::string out;
    auto put = [&out](auto... values) { (out.append(reinterpret_cast<const char*>(&values), sizeof values), ...); };
    put(int32_t{2125659606}, int32_t{6}), out += "vector", put(int32_t{8}), out += "standard";
    // Version, flags, properties (expanded and mutable), start, states, arcs.
    put(int32_t{2}, int32_t{0}, uint64_t{3}, int64_t{0}, int64_t(order.size()), int64_t{0});
    for (const State* state : order) {
      put(state->final < 0 ? std::numeric_limits<float>::infinity() : state->final * margin, int64_t(state->arcs.size()));
      for (const Arc& arc : state->arcs)
        put(int32_t(arc.label >> 8), int32_t(arc.label & 0xFF), arc.weight * margin, int32_t(order.size() - 1 - number[arc.target]));
    }
    return out;
  }

 private:
  struct Arc {
    char16_t label;
    int weight, target;
  };
  struct State {
    std::vector<Arc> arcs;
    int final = -1;
  };

  void finish_order(const State& state, std::vector<const State*>& order, std::vector<int32_t>& number) const {
    for (const Arc& arc : state.arcs) {
      if (number[arc.target] >= 0) continue;
      number[arc.target] = 0;
      finish_order(states_[arc.target], order, number);
      number[arc.target] = int32_t(order.size() - 1);
    }
    order.push_back(&state);
  }

  // The paths share their first `depth` labels. Weights move towards the start,
  // so that tails which differ by a constant merge, and a search can stop early.
  Branch build(const WeightedPath* first, const WeightedPath* last, size_t depth) {
    const char16_t entered_by = depth ? first->path[depth - 1] : 0;
    const char16_t loop = entered_by >= kConsonants ? entered_by : 0;
    const size_t base = scratch_.size();
    int final = -1, least = std::numeric_limits<int>::max();
    for (; first < last && first->path.size() == depth; ++first) least = final = std::min(least, first->weight);
    while (first < last) {
      const char16_t label = first->path[depth];
      const WeightedPath* next = std::partition_point(first, last, [&](const auto& p) { return p.path[depth] == label; });
      Branch child = build(first, next, depth + 1);
      scratch_.push_back({label, child.weight, child.state});
      least = std::min(least, child.weight);
      first = next;
    }
    if (final >= 0) final -= least;
    uint64_t key = mix(mix(0, loop), uint64_t(final + 1));
    for (size_t i = base; i < scratch_.size(); ++i) {
      Arc& arc = scratch_[i];
      key = mix(mix(key, uint64_t(arc.label) << 32 | (arc.weight -= least)), uint64_t(arc.target));
    }
    const size_t number = register_.add(key);
    if (number == states_.size()) {
      states_.emplace_back();
      State state{{}, final};
      for (size_t i = base; i < scratch_.size(); ++i) expand(scratch_[i], state.arcs);
      if (loop) expand({loop == kBytes ? kOneByte : kOneConsonant, 0, int(number)}, state.arcs);
      std::stable_sort(state.arcs.begin(), state.arcs.end(), [](Arc p, Arc q) { return p.label < q.label; });
      states_[number] = std::move(state);
    }
    scratch_.resize(base);
    return {int(number), least};
  }

  void expand(Arc arc, std::vector<Arc>& arcs) {
    if (arc.label < kOneConsonant) return arcs.push_back(arc);
    if (arc.label >= kConsonants) return arcs.push_back({0, arc.weight, arc.target});
    const auto& members = members_[arc.label - kOneConsonant];
    copy_one(members.data(), members.data() + members.size(), 0, arc, arcs);
  }

  // Arcs that copy any one of the given characters, from byte `depth` on.
  void copy_one(const std::string* first, const std::string* last, size_t depth, Arc arc, std::vector<Arc>& arcs) {
    while (first < last) {
      const uint8_t byte = (*first)[depth];
      const std::string* next = std::find_if(first, last, [&](const auto& s) { return uint8_t(s[depth]) != byte; });
      int target = arc.target;
      if (first->size() > depth + 1) {
        State rest;
        copy_one(first, next, depth + 1, {0, 0, arc.target}, rest.arcs);
        uint64_t key = 1;
        for (Arc step : rest.arcs) key = mix(key, uint64_t(step.label) << 32 | step.target);
        target = register_.add(key);
        if (size_t(target) == states_.size()) states_.push_back(std::move(rest));
      }
      arcs.push_back({char16_t(byte << 8 | byte), arc.weight, target});
      first = next;
    }
  }

  std::vector<std::string> members_[3];  // Consonants, vowels, bytes.
  std::vector<State> states_;
  Numbering register_;
  std::vector<Arc> scratch_;
};

}  // namespace compiler
