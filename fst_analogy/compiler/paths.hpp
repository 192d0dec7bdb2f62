// Spells rules as paths over bytes.
#pragma once

#include "compiler/automaton.hpp"

namespace compiler {

class Paths {
 public:
  Paths(const std::vector<std::string>& tags, bool inflect) : tags_(tags), inflect_(inflect) {}

  // What a rule writes before it copies anything.
  static Rule prefix(const Rule& rule) {
    Rule written;
    for (char32_t step : rule) {
      if (step_of(step) == kInsert) written += step;
      else if (step_of(step) != kDelete) return written;
    }
    return {};
  }

  void add(const Rule& rule, int column, int weight) {
    Path path;
    size_t ending = rule.size();
    while (ending && step_of(rule[ending - 1]) == kInsert) --ending;
    // A word is never empty, even where the rule writes nothing else.
    const bool bare = std::all_of(rule.begin(), rule.end(),
                                  [](char32_t s) { return step_of(s) == kDelete || s == kCluster || s == kStem; });
    if (bare && rule.find(kStem) == Rule::npos) return;
    for (size_t i = 0; i < ending; ++i) {
      if (rule[i] == kStem && bare) path += kOneByte;
      spell(rule[i], path);
    }
    if (inflect_)
      for (uint8_t byte : tags_[column]) path += char16_t(byte << 8);
    for (size_t i = ending; i < rule.size(); ++i) spell(rule[i], path);
    if (!inflect_)
      for (uint8_t byte : tags_[column]) path += char16_t(byte);
    path.shrink_to_fit();
    paths_.push_back({std::move(path), weight});
  }

  Branch build(Automaton& automaton) { return automaton.add(paths_); }

 private:
  static void spell(char32_t step, Path& path) {
    switch (step_of(step)) {
      case kConsonant: path += kOneConsonant; break;
      case kVowel: path += kOneVowel; break;
      case kCluster: path += kConsonants; break;
      case kStem: path += kBytes; break;
      default:
        for (uint8_t byte : utf8(letter_of(step)))
          path += char16_t((step_of(step) == kInsert ? 0 : byte << 8) | (step_of(step) == kDelete ? 0 : byte));
    }
  }

  const std::vector<std::string>& tags_;
  const bool inflect_;
  std::vector<WeightedPath> paths_;
};

}  // namespace compiler
