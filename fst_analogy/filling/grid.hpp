// The paradigm grid: for each part of speech, rows by columns. Only the cells that
// are attested or to be filled take room.
#pragma once

#include <memory>

#include "equations/pattern.hpp"
#include "filling/settings.hpp"
#include "filling/similarity.hpp"

namespace filling {

struct Cell {
  Word form;
  Signature signature;
  float confidence = 0;  // This is 0 while the cell is empty.
  uint32_t affixes = 0;  // A hash that is equal for cells which change their lemmas in the same way.
  bool attested = false;
};

constexpr size_t kMaxTags = 12;  // The n-gram and edit models read at most this many tags of a set.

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
  std::vector<int> attested, open;  // The rows that have a form here, and the rows to fill.
};

struct Part {
  int first_row, rows, first_column, columns;
  size_t first_run, stride;
};

struct ParadigmGrid {
  Vowels vowels;
  std::unique_ptr<const Settings> settings;
  std::vector<Metric> metrics;
  std::vector<Part> parts;
  std::vector<Column> columns;
  std::vector<Cell> lemmas, cells;

  void configure(const std::map<std::string, std::vector<float>>& given) {
    settings.reset(new Settings{given});
    for (size_t at = 0; at < settings->similarities.size(); at += 4)
      metrics.emplace_back(&settings->similarities[at], settings->full_weight_letters.data());
  }

  void add_part(const std::vector<Word>& words, const std::vector<uint32_t>& traits, const std::vector<std::vector<int>>& tag_sets) {
    const size_t stride = (tag_sets.size() + 63) / 64;
    parts.push_back({int(lemmas.size()), int(words.size()), int(columns.size()), int(tag_sets.size()), runs_.size(), stride});
    for (size_t i = 0; i < words.size(); ++i) lemmas.push_back({words[i], Signature(words[i], vowels, traits[i]), 1, 0, true});
    for (const auto& tags : tag_sets) columns.push_back({TagSet(tags), int(parts.size()) - 1, {}, {}});
    runs_.resize(runs_.size() + words.size() * stride);
  }

  // Cells must be added in order, row by row.
  void add_cell(int row, int column, const Word& form, float confidence, bool attested, bool open) {
    const auto [number, bit] = place(row, column);
    if (!runs_[number].present) runs_[number].first = cells.size();
    runs_[number].present |= bit;
    cells.push_back(form.empty() ? Cell{} : make_cell(lemmas[row], form, confidence, attested));
    if (attested) columns[column].attested.push_back(row);
    if (open) columns[column].open.push_back(row);
  }

  const Cell& at(int row, int column) const {
    const auto [number, bit] = place(row, column);
    const Run& run = runs_[number];
    return run.present & bit ? cells[run.first + count_bits(run.present & (bit - 1))] : empty_;
  }
  // Calls `visit(row, column)` for at most `most` attested cells, evenly spread over the grid.
  template <class Visit>
  void sample_attested(size_t most, Visit visit) const {
    size_t attested = 0, seen = 0;
    for (const Column& column : columns) attested += column.attested.size();
    for (size_t c = 0; c < columns.size(); ++c)
      for (int row : columns[c].attested)
        if (seen++ * most % attested < most) visit(row, int(c));
  }

  // The place in `cells` of a cell that was added.
  size_t index(int row, int column) const { return &at(row, column) - cells.data(); }

  Cell make_cell(const Cell& head, const Word& form, float confidence, bool attested) const {
    const WordView lemma = head.form;
    Alignment stem = align(lemma, form, vowels);
    uint64_t affixes = 0;
    for (int i = 0; i <= stem.size; ++i) {
      auto [deleted, inserted] = stem.gap(i, lemma, form);
      affixes = mix(mix(affixes, deleted), inserted);
    }
    return {form, Signature(form, vowels, head.signature.traits), confidence, uint32_t(affixes), attested};
  }

 private:
  // 64 columns of one row: a bit for each cell that is stored, and the place of the first of these.
  struct Run {
    uint64_t present = 0;
    size_t first = 0;
  };

  std::pair<size_t, uint64_t> place(int row, int column) const {
    const Part& part = parts[columns[column].part];
    const size_t across = column - part.first_column;
    return {part.first_run + (row - part.first_row) * part.stride + across / 64, uint64_t{1} << across % 64};
  }

  std::vector<Run> runs_;
  const Cell empty_{};
};

// A row of the grid, or one that a query brings.
struct Row {
  const ParadigmGrid& grid;
  int number;  // This is -1 for a lemma that the grid lacks.
  const Cell* lemma;
  const Cell* brought = nullptr;
  int first_column = 0;

  const Cell& operator[](int column) const { return brought ? brought[column - first_column] : grid.at(number, column); }
};

}  // namespace filling
