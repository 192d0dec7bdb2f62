// Turns each candidate's votes and spelling into the ranker's input. features.py names the
// features in the same order. The divisors only bring each of them near the range from 0 to 1.
#pragma once

#include <mutex>
#include <optional>

#include "filling/candidates.hpp"
#include "filling/edits.hpp"
#include "filling/ngrams.hpp"

namespace filling {

constexpr int kPerRoute = 8, kPerTurnout = 3, kPerForm = 18, kPerCell = 5, kPerEdits = 8;
constexpr int kFeatures = (kPerRoute + kPerTurnout) * kRoutes + kPerForm + kPerCell + kPerEdits;

inline float damp(float count) { return std::log(1 + count); }

// What the attested words say about the whole language.
struct Phonotactics {
  LanguageModel letters;
  Exponents exponents;
  Alternations alternations;

  explicit Phonotactics(const ParadigmGrid& grid) : alternations(grid), grid_(grid) {
    grid.sample_attested(grid.settings->max_ngram_forms, [&](int row, int column) {
      const Word& form = grid.at(row, column).form;
      letters.add(form);
      exponents.add(grid.lemmas[row].form, form, grid.columns[column].tags);
    });
  }

  // The model is trained on first use, so a table with no doubtful cell never pays for it.
  const EditModel& edits() const {
    std::call_once(trained_, [&] { edits_ = std::make_unique<EditModel>(grid_); });
    return *edits_;
  }

 private:
  const ParadigmGrid& grid_;
  mutable std::once_flag trained_;
  mutable std::unique_ptr<EditModel> edits_;
};

// Describes the candidates for the cells of one column.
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
    GramSet stem, family;  // The n-grams of the lemma; and those of the lemma and its attested forms.
    stem.add(row.lemma->form);
    family = stem;
    for (int sibling : ballot.siblings) family.add(row[sibling].form);
    for (size_t i = 0; i < count; ++i) {
      float* x = &out[i * kFeatures];
      describe_form(ballot.candidates[i].form, ballot, row, stem, family, x);
      describe_votes(ballot.candidates[i], ballot, x + kPerForm);
    }
    if (with_edits && count > 1) describe_edits(ballot, *row.lemma, out + kFeatures - kPerEdits);
  }

 private:
  // Scores the leading candidates with the edit model. The edits that they all start with are skipped.
  void describe_edits(const Ballot& ballot, const Cell& lemma, float* x) {
    const EditModel& model = language_.edits();
    if (!tags_) tags_ = model.embed_tags(routes_.tags);
    const Vector tags = model.with_traits(*tags_, lemma);
    const size_t count = std::min(ballot.candidates.size(), grid_.settings->max_edit_candidates);
    edits_.resize(std::max(edits_.size(), count)), sums_.resize(edits_.size()), scores_.resize(count);
    size_t shared = 2 * kMaxWord;
    for (size_t i = 0; i < count; ++i) {
      list_edits(lemma.form, ballot.candidates[i].form, grid_.vowels, edits_[i]);
      shared = std::min<size_t>(shared, same_edits(0, i));
    }
    auto total = [](EditModel::Score score) { return score.operations + score.letters; };
    float best = -1e30f, odds = 0;
    for (size_t i = 0; i < count; ++i) {
      sums_[i].clear();
      for (size_t j = 0; j < i; ++j)
        if (const size_t same = same_edits(i, j) - shared; same > sums_[i].size()) sums_[i].assign(sums_[j].begin(), sums_[j].begin() + same);
      best = std::max(best, total(scores_[i] = model.score(tags, lemma.form, edits_[i], shared, sums_[i], chances_)));
    }
    for (auto score : scores_) odds += std::exp((total(score) - best) / 2);
    for (size_t i = 0; i < count; ++i, x += kFeatures) {
      const auto score = scores_[i];
      const float behind = best - total(score);
      const float values[kPerEdits] = {damp(float(model.forms)) / 7, std::exp(-behind / 2) / odds, damp(behind) / 2, std::min(behind / 10, 3.f),
                                       damp(-score.operations) / 2, damp(-score.letters) / 2, score.worst / 6, damp(-best) / 2};
      std::copy_n(values, kPerEdits, x);
    }
  }

  size_t same_edits(size_t i, size_t j) const { return std::ranges::mismatch(edits_[i], edits_[j]).in1 - edits_[i].begin(); }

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
    auto letters = language_.letters.score(form, family, grid_.settings->unseen_letter_probability);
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
    const float growth = length - float(lemma.size());
    const float values[kPerForm] = {
        letters.total / 20, letters.total / (length + 1), letters.worst / 4, damp(letters.unseen),
        fit.mean, fit.worst, fit.foreign, fit.covered, fit.least_covered,
        edge[0], edge[1], damp(in_family), damp(strange), damp(lost),
        damp(float(with_sibling - with_lemma)), repeats + 2.f * (form == lemma),
        forms_ > 0 ? damp(std::abs(growth - growth_) / spread_) : 0, std::clamp(growth / 8, -2.f, 3.f)};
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
      x[9] = damp(votes.donors) / 2, x[10] = damp(votes.cost) / 2;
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
  std::vector<std::vector<EditModel::Score>> sums_;
  std::vector<float> chances_;
  Numbering edges_, trigrams_;
  std::vector<float> edge_counts_;
  float forms_ = 0, growth_ = 0, spread_ = 1;
};

}  // namespace filling
