// Turns a filled grid's forms into equations, and learns the guesser's rules from them.
#pragma once

#include <unordered_map>

#include "grammar/entries.hpp"
#include "grammar/tree.hpp"

namespace rules {

// Writes a rule as the string that equations/equation.py describes.
inline Word text_of(const Rule& rule) {
  Word text;
  char32_t last = ~0u;
  for (char32_t step : rule) {
    if (step >= kConsonant || step_of(step) != last) text += (step >> 24) + 1;
    if (step < kConsonant) text += letter_of(step);
    last = step_of(step);
  }
  return text;
}

class Learner {
 public:
  Entries grid;
  std::vector<Guess> guesses;
  std::vector<Word> equations;
  std::vector<int> equation_of;  // The number of each entry's equation.

  void align(size_t columns, float finer_price) {
    grid.by_column.resize(columns);
    for (size_t i = 0; i < grid.entries.size(); ++i) grid.by_column[grid.entries[i].column].push_back(int(i));
    for (size_t column = 0; column < columns; ++column) grid.align_column(int(column), finer_price);
  }

  // Each entry's equation. The longest stretch is the stem, and the others have fixed lengths.
  void find_equations(float shorter_stems) {
    const std::vector<int> ends = grid.stem_ends(shorter_stems);
    std::unordered_map<Rule, int> numbers;
    Rule rule;
    for (const Entry& entry : grid.entries) {
      const Pair pair{grid.lemmas[entry.row], entry.form, cut_at(entry.blocks, ends[entry.row])};
      rule.clear();
      for (int i = 0; i < pair.blocks.size; ++i) {
        append_gap(rule, pair, i);
        if (i == pair.blocks.longest()) rule += kStem;
        else rule.append(pair.blocks.blocks[i].length, kAnyLetter);
      }
      append_gap(rule, pair, pair.blocks.size);
      const auto [found, fresh] = numbers.try_emplace(rule, int(equations.size()));
      if (fresh) equations.push_back(text_of(rule));
      equation_of.push_back(found->second);
    }
  }

  // Learns from the entries of positive weight: a tree for each column to inflect, one in all to analyse.
  void learn_guesses(bool inflect, const float* weights, const TreeSettings& settings) {
    guesses.clear();
    std::vector<Example> examples;
    for (size_t column = 0; column < grid.by_column.size(); ++column) {
      for (int i : grid.by_column[column]) {
        const Entry& entry = grid.entries[i];
        if (weights[i] > 0) examples.push_back({grid.pair(entry, inflect), entry.row, entry.column, weights[i], entry.confidence});
      }
      if (!inflect && column + 1 < grid.by_column.size()) continue;
      Tree tree(examples, settings, grid.vowels);
      guesses.insert(guesses.end(), tree.guesses.begin(), tree.guesses.end());
      examples.clear();
    }
  }
};

}  // namespace rules
