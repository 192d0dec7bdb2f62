// Turns each candidate's votes and spelling into the ranker's input.
#pragma once

#include <mutex>
#include <optional>

#include "filling/candidates.hpp"
#include "filling/edits.hpp"
#include "filling/ngrams.hpp"

namespace filling {

constexpr int kPerRoute = 8, kPerTurnout = 3, kPerForm = 23, kPerCell = 5, kPerEdits = 8;
// Those of the form come twice: as they are, and less the mean over the candidates.
constexpr int kFeatures = (kPerRoute + kPerTurnout) * kRoutes + 2 * kPerForm + kPerCell + kPerEdits;

inline float damp(float count) { return std::log(1 + count); }

inline Word vowel_tier(WordView word, const Vowels& is_vowel) {
  Word tier;
  for (char32_t c : word)
    if (is_vowel(c)) tier += c;
  return tier;
}

// What the attested words say about the whole language.
struct Phonotactics {
  LanguageModel letters, vowels;
  Exponents exponents;
  Alternations alternations;
  Numbering endings;  // What follows the lemma's part of a form, with and without what it replaces.
  std::vector<float> ending_counts;

  static std::array<uint64_t, 2> ending_keys(WordView lemma, WordView form) {
    const int stem = common_prefix(lemma, form);
    const uint64_t ending = mix(0, form.substr(stem));
    return {ending, mix(ending, lemma.substr(stem))};
  }

  explicit Phonotactics(const ParadigmGrid& grid) : alternations(grid), grid_(grid) {
    grid.sample_attested(grid.settings->described_forms, [&](int row, int column) {
      const Word& form = grid.at(row, column).form;
      letters.add(form);
      for (uint64_t key : ending_keys(grid.lemmas[row].form, form)) entry(endings, ending_counts, key) += 1;
      vowels.add(vowel_tier(form, grid.vowels));
      exponents.add(grid.lemmas[row].form, form, grid.columns[column].tags);
    });
  }

  // Trained when a cell is first in doubt.
  const EditModel& edits() const {
    std::call_once(trained_, [&] { edits_ = std::make_unique<EditModel>(grid_); });
    return *edits_;
  }

 private:
  const ParadigmGrid& grid_;
  mutable std::once_flag trained_;
  mutable std::unique_ptr<EditModel> edits_;
};

class Describer {
 public:
  Describer(const ParadigmGrid& grid, const Phonotactics& language, const Routes& routes)
      : grid_(grid), language_(language), routes_(routes), tag_fit_(language.exponents, routes.tags, *grid.settings) {
    float sum = 0, squares = 0;
    for (const Donor& donor : routes.attested.donors) {
      float growth = float(donor.b->form.size()) - float(donor.a->form.size());
      sum += growth, squares += growth * growth, ++forms_;
      each_edge(donor.b->form, [&](int, uint64_t edge) { entry(edges_, edge_counts_, edge) += 1; });
      each_position(donor.b->form, [&](int, const uint64_t* grams) { trigrams_.add(grams[2]); });
    }
    if (forms_ == 0) return;
    growth_ = sum / forms_;
    spread_ = 1 + std::sqrt(std::max(0.f, squares / forms_ - growth_ * growth_));
  }

  // Appends a row of kFeatures for each candidate.
  void describe(const Ballot& ballot, const Row& row, bool with_edits, std::vector<float>& rows) {
    const size_t count = ballot.candidates.size();
    rows.resize(rows.size() + count * kFeatures);
    float* out = rows.data() + rows.size() - count * kFeatures;
    GramSet stem, family;
    stem.add(row.lemma->form);
    family = stem;
    for (int sibling : ballot.siblings) family.add(row[sibling].form);
    float mean[kPerForm] = {};
    for (size_t i = 0; i < count; ++i) {
      float* x = &out[i * kFeatures];
      describe_form(ballot.candidates[i].form, ballot, row, stem, family, x);
      for (int f = 0; f < kPerForm; ++f) mean[f] += x[f] / count;
      describe_votes(ballot.candidates[i], ballot, x + 2 * kPerForm);
    }
    for (size_t i = 0; i < count; ++i)
      for (int f = 0; f < kPerForm; ++f) out[i * kFeatures + kPerForm + f] = out[i * kFeatures + f] - mean[f];
    if (with_edits && count > 1) describe_edits(ballot, *row.lemma, out + kFeatures - kPerEdits);
  }

 private:
  // The leading candidates, from the edit at which they part.
  void describe_edits(const Ballot& ballot, const Cell& lemma, float* x) {
    const EditModel& model = language_.edits();
    if (!tags_) tags_ = model.embed_tags(routes_.tags);
    const Vector tags = model.with_traits(*tags_, lemma);
    const size_t count = std::min(ballot.candidates.size(), grid_.settings->edited_candidates);
    edits_.resize(std::max(edits_.size(), count)), scores_.resize(count);
    size_t shared = 2 * kMaxWord;
    for (size_t i = 0; i < count; ++i) {
      list_edits(lemma.form, ballot.candidates[i].form, grid_.vowels, edits_[i]);
      shared = std::min<size_t>(shared, std::ranges::mismatch(edits_[0], edits_[i]).in1 - edits_[0].begin());
    }
    auto total = [](EditModel::Score score) { return score.operations + score.letters; };
    float best = -1e30f, odds = 0;
    for (size_t i = 0; i < count; ++i) best = std::max(best, total(scores_[i] = model.score(tags, lemma.form, edits_[i], shared, chances_)));
    for (auto score : scores_) odds += std::exp((total(score) - best) / 2);
    for (size_t i = 0; i < count; ++i, x += kFeatures) {
      const auto score = scores_[i];
      const float behind = best - total(score);
      const float values[kPerEdits] = {damp(float(model.forms)) / 7, std::exp(-behind / 2) / odds, damp(behind) / 2, std::min(behind / 10, 3.f),
                                       damp(-score.operations) / 2, damp(-score.letters) / 2, score.worst / 6, damp(-best) / 2};
      std::copy_n(values, kPerEdits, x);
    }
  }

  // Visits a word's endings (side 0) and beginnings (side 1) of up to four characters.
  template <class Visit>
  static void each_edge(WordView word, Visit visit) {
    uint64_t ending = 1, beginning = 2;
    for (size_t n = 0; n < 4 && n < word.size(); ++n) {
      visit(0, ending = mix(ending, word[word.size() - 1 - n]));
      visit(1, beginning = mix(beginning, word[n]));
    }
  }

  void describe_form(WordView form, const Ballot& ballot, const Row& row, const GramSet& stem, const GramSet& family,
                     float* x) {
    WordView lemma = row.lemma->form;
    const float length = float(form.size());
    auto letters = language_.letters.score(form, family, grid_.settings->unseen_letter);
    Word tier = vowel_tier(form, grid_.vowels);
    auto harmony = language_.vowels.score(tier, family, grid_.settings->unseen_letter);
    auto fit = tag_fit_.score(form, stem);
    float edge[2] = {}, in_family = 0, strange = 0, lost = 0;
    each_edge(form, [&](int side, uint64_t hash) {
      int number = edges_.find(hash);
      if (number >= 0) edge[side] += std::sqrt(edge_counts_[number] / (forms_ + 0.5f)) / 4;
    });
    GramSet own;
    own.add(form);
    each_position(form, [&](int i, const uint64_t* grams) {
      if (i < 0) return;
      in_family += family.has(grams[2]) && !stem.has(grams[2]);
      strange += !family.has(grams[2]) && trigrams_.find(grams[2]) < 0;
    });
    each_position(lemma, [&](int, const uint64_t* grams) { lost += !own.has(grams[1]); });
    int with_lemma = common_prefix(form, lemma), with_sibling = with_lemma;
    bool repeats = false;
    for (int sibling : ballot.siblings) {
      with_sibling = std::max(with_sibling, common_prefix(form, row[sibling].form));
      repeats |= form == row[sibling].form;
    }
    float least_lift = 1, ending[2];
    for (size_t at = std::max(with_lemma, 1); at < form.size() && int(at) < with_lemma + 8; ++at)
      least_lift = std::min(least_lift, language_.alternations.lift(form, at, form[at]));
    const auto keys = Phonotactics::ending_keys(lemma, form);
    for (int i : {0, 1}) {
      const int number = language_.endings.find(keys[i]);
      ending[i] = number < 0 ? 0 : damp(language_.ending_counts[number]) / 3;
    }
    const float growth = length - float(lemma.size());
    const float values[kPerForm] = {
        letters.total / 20, letters.total / (length + 1), letters.worst / 4, damp(letters.unseen),
        harmony.total / (tier.size() + 1), harmony.worst / 4,
        fit.mean, fit.worst, fit.foreign, fit.covered, fit.least_covered,
        edge[0], edge[1], damp(in_family), damp(strange), damp(lost),
        damp(float(with_sibling - with_lemma)), repeats + 2.f * (form == lemma),
        forms_ > 0 ? damp(std::abs(growth - growth_) / spread_) : 0, std::clamp(growth / 8, -2.f, 3.f),
        std::log(least_lift) / 3, ending[0], ending[1]};
    std::copy_n(values, kPerForm, x);
  }

  void describe_votes(const Candidate& candidate, const Ballot& ballot, float* x) const {
    for (int kind = 0; kind < kRoutes; ++kind, x += kPerRoute + kPerTurnout) {
      const Votes& votes = candidate.votes[kind];
      const Turnout& all = ballot.turnout[kind];
      if (all.weight <= 0) continue;
      x[0] = std::sqrt(all.weight), x[1] = damp(all.nearest) / 5, x[2] = damp(all.donors) / 3;
      if (votes.donors <= 0) continue;
      x[3] = votes.plain / all.weight, x[4] = votes.similar / all.weight, x[5] = votes.alike / all.weight;
      x[6] = 1 + std::log(x[5] + 0.002f) / 7;
      x[7] = std::sqrt(votes.strongest), x[8] = std::sqrt(votes.nearest);
      x[9] = damp(votes.donors) / 2, x[10] = damp(votes.strain) / 2;
    }
    x[0] = damp(forms_) / 4, x[1] = damp(float(ballot.siblings.size())) / 2;
    x[2] = std::log(float(ballot.candidates.size())) / 2;
    x[3] = routes_.attested.reliability, x[4] = routes_.filled.reliability;
  }

  const ParadigmGrid& grid_;
  const Phonotactics& language_;
  const Routes& routes_;
  TagFit tag_fit_;
  std::optional<Vector> tags_;
  std::vector<std::vector<Edit>> edits_;
  std::vector<EditModel::Score> scores_;
  std::vector<float> chances_;
  Numbering edges_, trigrams_;
  std::vector<float> edge_counts_;
  float forms_ = 0, growth_ = 0, spread_ = 1;
};

}  // namespace filling
