// The words of a filled grid, aligned with their lemmas.
#pragma once

#include "grammar/rule.hpp"

namespace rules {

struct Entry {
  int row, column;
  Word form;
  float confidence;
  Alignment blocks = {};
  int stem = 0;
};

struct Entries {
  Vowels vowels;
  std::vector<Word> lemmas;
  std::vector<Entry> entries;
  std::vector<std::vector<int>> by_column;

  Pair pair(const Entry& entry, bool inflect) const {
    if (inflect) return {lemmas[entry.row], entry.form, entry.blocks, entry.stem};
    return {entry.form, lemmas[entry.row], entry.blocks.inverse(), entry.stem};
  }

  // Of each entry's alignments and choices of stem, keeps the one that most of its column shares.
  void align_column(int column, float finer_price) {
    struct Reading {
      Alignment blocks;
      int stem, number;
    };
    Numbering numbering;
    std::vector<float> support;
    std::vector<Reading> readings;
    std::vector<size_t> ends;
    const Reach none[2] = {};
    for (int number : by_column[column]) {
      const Entry& e = entries[number];
      Alignment found[3];
      for (int i = 0, count = alignments(lemmas[e.row], e.form, vowels, found); i < count; ++i)
        for (int k = 0, size = std::max(found[i].size, 1); k < size; ++k) {
          // The longest block comes first, to win ties.
          Pair pair{lemmas[e.row], e.form, found[i], (found[i].longest() + k) % size};
          float& sum = entry(numbering, support, mix(0, Generalizer(pair, none, vowels).rule()));
          sum += e.confidence;
          readings.push_back({found[i], pair.stem, int(&sum - support.data())});
        }
      ends.push_back(readings.size());
    }
    for (size_t i = 0; i < ends.size(); ++i) {
      Entry& e = entries[by_column[column][i]];
      const Reading* best = &readings[i ? ends[i - 1] : 0];
      for (const Reading* reading = best + 1; reading < readings.data() + ends[i]; ++reading) {
        // A finer reading makes every lookup try more, so it must be shared by more.
        const float price = reading->blocks.size > best->blocks.size ? finer_price : 0;
        if (support[reading->number] > support[best->number] + price) best = reading;
      }
      e.blocks = best->blocks, e.stem = best->stem;
    }
  }

  // For each row, the place in the lemma up to which its forms copy it. The share `shorter` may stop earlier.
  std::vector<int> stem_ends(float shorter) const {
    std::vector<std::vector<uint8_t>> ends(lemmas.size());
    for (const Entry& e : entries)
      if (e.blocks.size) ends[e.row].push_back(e.blocks.end()[-1].a + e.blocks.end()[-1].length);
    std::vector<int> result;
    for (auto& row : ends) {
      const size_t at = size_t(row.size() * shorter);
      std::nth_element(row.begin(), row.begin() + at, row.end());
      result.push_back(row.empty() ? 0 : row[at]);
    }
    return result;
  }
};

// Stops the copying at `end` in the lemma, so that a row's forms share one tail.
inline Alignment cut_at(const Alignment& blocks, int end) {
  Alignment result;
  for (Block block : blocks)
    if (block.a < end) result.push({block.a, block.b, uint8_t(std::min<int>(block.length, end - block.a))});
  return result;
}

}  // namespace rules
