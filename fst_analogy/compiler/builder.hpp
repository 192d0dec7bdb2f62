// Builds the lexicon and the guesser of a filled grid, in either direction.
#pragma once

#include <map>
#include <set>

#include "compiler/entries.hpp"
#include "compiler/paths.hpp"
#include "compiler/tree.hpp"

namespace compiler {

class Builder {
 public:
  Entries grid;
  Automaton automaton;
  std::vector<std::string> tags;  // The labels of each column.
  std::vector<Guess> guesses;

  void align() {
    std::set<char32_t> letters;
    grid.by_column.resize(tags.size());
    for (size_t i = 0; i < grid.entries.size(); ++i) grid.by_column[grid.entries[i].column].push_back(int(i));
    for (const Entry& entry : grid.entries) letters.insert(entry.form.begin(), entry.form.end());
    for (const Word& lemma : grid.lemmas) letters.insert(lemma.begin(), lemma.end());
    automaton.set_alphabet(Word(letters.begin(), letters.end()), grid.vowels);
    for (size_t column = 0; column < tags.size(); ++column) grid.align_column(int(column));
  }

  // A path for each entry whose weight is not negative.
  Branch lexicon(bool inflect, const std::vector<int>& weights) {
    const std::vector<int> ends = grid.stem_ends();
    auto rule_of = [&](Entry entry) {
      entry.blocks = cut_at(entry.blocks, ends[entry.row]);
      return literal_rule(grid.pair(entry, inflect));
    };
    std::map<Rule, int> prefixes;
    for (size_t i = 0; inflect && i < weights.size(); ++i)
      if (weights[i] >= 0) ++prefixes[Paths::prefix(rule_of(grid.entries[i]))];
    Paths paths(tags, inflect);
    for (size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] < 0) continue;
      Entry entry = grid.entries[i];
      Rule rule = rule_of(entry);
      // Every lookup must try each prefix, as it is written before the tags are read.
      // So where one is rare, the whole form waits for the tags instead.
      if (inflect && prefixes[Paths::prefix(rule)] < 8) entry.blocks = {}, rule = rule_of(entry);
      paths.add(rule, entry.column, weights[i]);
    }
    return paths.build(automaton);
  }

  // Learns from the entries of positive weight: a tree for each column to inflect, one in all to analyse.
  void learn_guesses(bool inflect, const std::vector<float>& weights, const TreeSettings& settings) {
    guesses.clear();
    std::vector<Example> examples;
    for (size_t column = 0; column < tags.size(); ++column) {
      for (int i : grid.by_column[column]) {
        const Entry& entry = grid.entries[i];
        if (weights[i] > 0) examples.push_back({grid.pair(entry, inflect), entry.column, weights[i], entry.confidence});
      }
      if (!inflect && column + 1 < tags.size()) continue;
      Tree tree(examples, settings, grid.vowels);
      if (inflect && !tree.guesses.empty()) guesses.push_back(last_resort(tree.guesses[0]));
      guesses.insert(guesses.end(), tree.guesses.begin(), tree.guesses.end());
      examples.clear();
    }
  }

  Branch guesser(bool inflect, const std::vector<int>& weights) {
    Paths paths(tags, inflect);
    for (size_t i = 0; i < guesses.size(); ++i)
      if (weights[i] >= 0) paths.add(guesses[i].rule, guesses[i].column, weights[i]);
    return paths.build(automaton);
  }

 private:
  // For a lemma that looks like no other: the column's usual affixes, with nothing taken off.
  static Guess last_resort(const Guess& usual) {
    size_t ending = usual.rule.size();
    while (step_of(usual.rule[ending - 1]) == kInsert) --ending;
    return {Paths::prefix(usual.rule) + char32_t(kStem) + usual.rule.substr(ending), usual.column, -1, 0, 0.02f};
  }
};

}  // namespace compiler
