// Learns from the whole language which letters of suffixes alternate. A vowel may depend on the
// vowel before it (harmony), and a consonant on the letter before it (assimilation). A column whose
// only donor has `-lar` can then also propose `-ler`.
#pragma once

#include "filling/grid.hpp"

namespace filling {

class Alternations {
 public:
  explicit Alternations(const ParadigmGrid& grid) : is_vowel_(grid.vowels), settings_(*grid.settings) {
    std::vector<WordView> suffixes;
    for (size_t c = 0; c < grid.columns.size(); ++c) {
      suffixes.clear();
      const auto& rows = grid.columns[c].attested;
      for (size_t i = 0; i < rows.size(); i += 1 + rows.size() / 500) {
        WordView lemma = grid.lemmas[rows[i]].form, form = grid.at(rows[i], int(c)).form;
        const Alignment stem = align(lemma, form, is_vowel_);
        const WordView suffix = stem.gap(stem.size, lemma, form).second;
        for (size_t at = 1; at < form.size(); ++at)
          count(form, at, at + suffix.size() >= form.size() ? 1 : settings_.stem_letter_weight);
        for (size_t back = 1; back <= 4 && back <= suffixes.size(); ++back) compare(suffix, suffixes.end()[-back]);
        suffixes.push_back(suffix);
      }
    }
  }

  // The lift of a letter at this place: how many times likelier its context makes it than chance does.
  float lift(WordView form, size_t at, char32_t letter) const {
    const uint64_t kind = is_vowel_(letter), before = context(form, at, kind);
    const float expected = get(kind, before, 0) * get(kind, 0, letter) / (get(kind, 0, 0) + 1);
    return (get(kind, before, letter) + settings_.lift_smoothing) / (expected + settings_.lift_smoothing);
  }

  // Replaces each unlikely letter from `from` on by one that it alternates with. Returns the log of the gain.
  float mend(Word& form, size_t from) const {
    float gain = 0;
    for (size_t at = std::max<size_t>(from, 1); at < form.size(); ++at) {
      const int number = letters_.find(form[at]);
      if (number < 0) continue;
      const float own = lift(form, at, form[at]);
      if (own > settings_.max_mended_lift) continue;
      float best = 0, best_lift = own;
      for (auto [other, seen] : partners_[number]) {
        const float theirs = lift(form, at, other), score = theirs * std::sqrt(seen);
        if (theirs > 2 * own && theirs > settings_.min_replacing_lift && score > best) best = score, best_lift = theirs, form[at] = other;
      }
      gain += std::log(best_lift / own);
    }
    return gain;
  }

 private:
  char32_t context(WordView form, size_t at, bool vowel) const {
    while (vowel && at > 0 && !is_vowel_(form[at - 1])) --at;
    return at ? form[at - 1] : 1;
  }

  static uint64_t key(uint64_t kind, uint64_t before, uint64_t letter) { return kind << 60 | before << 30 | letter; }
  float get(uint64_t kind, uint64_t before, uint64_t letter) const {
    const int number = numbering_.find(key(kind, before, letter));
    return number < 0 ? 0 : counts_[number];
  }

  void count(WordView form, size_t at, float weight) {
    const bool kind = is_vowel_(form[at]);
    for (char32_t before : {context(form, at, kind), char32_t{0}})
      for (char32_t letter : {form[at], char32_t{0}}) entry(numbering_, counts_, key(kind, before, letter)) += weight;
  }

  // Two suffixes of one column that differ in few letters show which letters alternate.
  void compare(WordView p, WordView q) {
    if (p.size() != q.size()) return;
    size_t consonants = 0;
    for (size_t i = 0; i < p.size(); ++i) {
      if (is_vowel_(p[i]) != is_vowel_(q[i])) return;
      consonants += p[i] != q[i] && !is_vowel_(p[i]);
    }
    if (consonants > 1 || consonants == p.size()) return;
    for (size_t i = 0; i < p.size(); ++i)
      if (p[i] != q[i]) link(p[i], q[i]), link(q[i], p[i]);
  }

  void link(char32_t letter, char32_t other) {
    auto& partners = entry(letters_, partners_, letter);
    auto at = std::find_if(partners.begin(), partners.end(), [&](auto partner) { return partner.first == other; });
    if (at != partners.end()) at->second += 1;
    else if (partners.size() < 24) partners.push_back({other, 1});
  }

  const Vowels& is_vowel_;
  const Settings& settings_;
  Numbering numbering_, letters_;
  std::vector<float> counts_;
  std::vector<std::vector<std::pair<char32_t, float>>> partners_;
};

}  // namespace filling
