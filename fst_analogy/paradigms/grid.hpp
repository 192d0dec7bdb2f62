// The paradigm grid: for each part of speech, a dense block of rows by columns.
#pragma once

#include <cmath>

#include "equations/pattern.hpp"

namespace paradigms {

using namespace analogy;

// What similarity looks at, packed so that each comparison is one XOR.
struct Signature {
  uint64_t ending = 0;     // The last 8 characters, a byte each, last first.
  uint32_t beginning = 0;  // The first 4.
  uint32_t vowels = 0;     // The last 4 vowels.
  uint32_t shape = 0;      // Consonant or vowel, two bits each, last first.

  Signature() = default;
  Signature(View word, const Vowels& is_vowel) {
    auto code = [](char32_t c) { return uint32_t(c % 251 + 1); };
    for (char32_t c : word) {
      ending = ending << 8 | code(c);
      shape = shape << 2 | (is_vowel(c) ? 1 : 2);
      if (is_vowel(c)) vowels = vowels << 8 | code(c);
    }
    for (size_t i = 0; i < 4 && i < word.size(); ++i) beginning |= code(word[i]) << 8 * i;
  }
};

struct Cell {
  Word form;
  Signature signature;
  float confidence = 0;  // 0 while the cell is empty.
  uint32_t affixes = 0;  // Equal for cells that differ from their lemmas alike.
  bool attested = false;
};

struct TagSet {
  std::vector<int> tags;  // Sorted.
  uint64_t hash = 0;      // A sum over tags, so that a tag difference is a subtraction.

  TagSet() = default;
  explicit TagSet(std::vector<int> numbers) : tags(std::move(numbers)) {
    std::sort(tags.begin(), tags.end());
    for (int tag : tags) hash += mix(mix(1, tag), 1);
  }

  // How many tags each side has that the other lacks.
  std::pair<int, int> difference(const TagSet& other) const {
    size_t i = 0, j = 0, shared = 0;
    while (i < tags.size() && j < other.tags.size()) {
      int a = tags[i], b = other.tags[j];
      shared += a == b, i += a <= b, j += b <= a;
    }
    return {int(tags.size() - shared), int(other.tags.size() - shared)};
  }
  int distance(const TagSet& other) const {
    auto [lost, gained] = difference(other);
    return lost + gained;
  }
};

struct Column {
  TagSet tags;
  int part;
  std::vector<int> attested, open;  // Rows: with a form, and to fill.
};

struct Part {
  int first_row, rows, first_column, columns;
  size_t first_cell;
};

// A row of the grid, or one that a query brings (number -1).
struct Row {
  int number;
  const Cell* lemma;
  const Cell* cells;
  int first_column;

  const Cell& operator[](int column) const { return cells[column - first_column]; }
};

struct Grid {
  Vowels vowels;
  std::vector<Part> parts;
  std::vector<Column> columns;
  std::vector<Cell> lemmas, cells;

  void add_part(const std::vector<Word>& words, const std::vector<std::vector<int>>& tag_sets,
                const std::vector<std::vector<int>>& open_rows) {
    parts.push_back({int(lemmas.size()), int(words.size()), int(columns.size()), int(tag_sets.size()), cells.size()});
    for (const Word& word : words) lemmas.push_back({word, Signature(word, vowels), 1, 0, true});
    for (size_t i = 0; i < tag_sets.size(); ++i)
      columns.push_back({TagSet(tag_sets[i]), int(parts.size()) - 1, {}, open_rows[i]});
    cells.resize(cells.size() + words.size() * tag_sets.size());
  }

  size_t index(int row, int column) const {
    const Part& part = parts[columns[column].part];
    return part.first_cell + size_t(row - part.first_row) * part.columns + (column - part.first_column);
  }
  const Cell& at(int row, int column) const { return cells[index(row, column)]; }

  Row row(int number, const Part& part) const {
    return {number, &lemmas[number], &at(number, part.first_column), part.first_column};
  }

  Cell make_cell(View lemma, const Word& form, float confidence, bool attested) const {
    Alignment stem = align(lemma, form, vowels);
    uint64_t affixes = 0;
    for (int i = 0; i <= stem.size; ++i) {
      auto [deleted, inserted] = stem.gap(i, lemma, form);
      affixes = mix(mix(affixes, deleted), inserted);
    }
    return {form, Signature(form, vowels), confidence, uint32_t(affixes), attested};
  }

  void set(int row, int column, const Word& form, float confidence, bool attested) {
    cells[index(row, column)] = make_cell(lemmas[row].form, form, confidence, attested);
    if (attested) columns[column].attested.push_back(row);
  }
};

}  // namespace paradigms
