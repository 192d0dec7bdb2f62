// The edit model: how likely it is that a lemma is spelt out as a form, one copy, deletion or
// insertion at a time. Each step is judged by a small network, from the tags and the letters
// around it. An equation knows only one column, but this model learns harmony and sandhi from all.
#pragma once

#include <cmath>
#include <random>

#include "filling/grid.hpp"

namespace filling {

enum Operation { kCopy, kDelete, kInsert, kOperations };

struct Edit {
  Operation operation;
  char32_t letter;  // The letter that is inserted, if one is.
  bool operator==(const Edit&) const = default;
};

// Deletions come before insertions, and a last copy ends the word.
inline void list_edits(WordView lemma, WordView form, const Vowels& vowels, std::vector<Edit>& edits) {
  const Alignment stem = align(lemma, form, vowels);
  edits.clear();
  for (int i = 0; i <= stem.size; ++i) {
    const auto [deleted, inserted] = stem.gap(i, lemma, form);
    edits.insert(edits.end(), deleted.size(), {kDelete, 0});
    for (char32_t letter : inserted) edits.push_back({kInsert, letter});
    edits.insert(edits.end(), i < stem.size ? stem.blocks[i].length : 1, {kCopy, 0});
  }
}

// A place in the lemma, with what the edits have written so far.
class Cursor {
 public:
  Cursor(WordView lemma, const Vowels& vowels) : lemma_(lemma), is_vowel_(vowels) {}

  void advance(Edit edit) {
    const char32_t letter = edit.operation == kInsert ? edit.letter : ahead(0);
    if (edit.operation == kCopy && last_ % 4 != kCopy) earlier_ = mix(mix(earlier_, inserted_), deleted_);
    if (edit.operation == kCopy) inserted_ = deleted_ = length_ = 0;
    if (edit.operation == kInsert) inserted_ = mix(inserted_, letter), ++length_;
    if (edit.operation == kDelete) deleted_ = mix(deleted_, letter);
    else {
      written_ = {letter, written_[0], written_[1]};
      if (is_vowel_(letter)) vowels_ = {letter, vowels_[0]};
    }
    at_ += edit.operation != kInsert, last_ = last_ % 4 * 4 + edit.operation;
  }

  // The network's inputs at this place, each as one number: nearby letters, last vowels and recent edits.
  auto clues() const {
    uint64_t left = 0, syllables = 0;
    for (; kind(ahead(left)) > 1; ++left) syllables += is_vowel_(ahead(left)) && !is_vowel_(ahead(left + 1));
    const uint64_t here = ahead(0), next = ahead(1), before = written_[0], pair = before << 21 | written_[1];
    auto most = [](uint64_t value, uint64_t limit) { return std::min(value, limit); };
    const uint64_t shape = kind(before) | kind(written_[1]) << 2 | kind(here) << 4 | kind(next) << 6;
    std::array found{ahead(-1), here, next, ahead(2), here << 21 | next, left < 5 ? mix(0, lemma_.substr(at_, left)) : 1,
                     most(left, 6) * 4 + kind(ahead(left)), most(at_, 3), most(syllables, 3) * 4 + kind(here),
                     shape * 4 + (here == before) * 2 + (here == next), before, written_[1], pair, pair << 21 | written_[2],
                     vowels_[0], vowels_[1], last_, most(length_, 8), inserted_, deleted_, earlier_};
    for (size_t i = 0; i < found.size(); ++i) found[i] = found[i] * 32 + i;
    return found;
  }

 private:
  uint64_t ahead(uint64_t by) const { return at_ + by < lemma_.size() ? lemma_[at_ + by] : 0; }
  uint64_t kind(uint64_t letter) const { return letter == 0 ? 0 : letter == ' ' ? 1 : 2 + is_vowel_(char32_t(letter)); }

  WordView lemma_;
  const Vowels& is_vowel_;
  std::array<uint64_t, 3> written_{};  // The most recent letter is first.
  std::array<uint64_t, 2> vowels_{};
  uint64_t at_ = 0, last_ = 0, length_ = 0, inserted_ = 0, deleted_ = 0, earlier_ = 0;
};

// The order of adding is fixed, so that every compiler gives the same sums.
struct Vector {
  static constexpr int kWidth = 64, kLanes = 16;
  float at[kWidth] = {};

  void add(const Vector& other, float times = 1) {
    for (int i = 0; i < kWidth; ++i) at[i] += times * other.at[i];
  }
  float dot(const Vector& other) const {
    float sums[kLanes] = {};
    for (int i = 0; i < kWidth; i += kLanes)
      for (int j = 0; j < kLanes; ++j) sums[j] += at[i + j] * other.at[i + j];
    for (int half = kLanes / 2; half; half /= 2)
      for (int j = 0; j < half; ++j) sums[j] += sums[j + half];
    return sums[0];
  }
};

class EditModel {
 public:
  struct Score {
    float operations = 0, letters = 0, worst = 0;  // Log probabilities.
  };
  size_t forms = 0;  // How many forms it was trained on.

  explicit EditModel(const ParadigmGrid& grid) : grid_(grid), settings_(*grid.settings) {
    std::vector<Lesson> lessons;
    grid.sample_attested(settings_.max_edit_forms, [&](int row, int column) { lessons.push_back(lesson(row, column)); });
    forms = lessons.size();
    embeddings_.resize(clues_.size()), outputs_.resize(kOperations + letters_.size());
    for (auto* layer : {&embeddings_, &outputs_})
      for (Vector& vector : *layer)
        for (float& x : vector.at) x = (2 * uniform() - 1) * settings_.edit_initial_ranges[layer == &outputs_];
    const size_t steps = std::min(settings_.max_edit_epochs * forms, settings_.max_edit_steps);
    for (size_t step = 0; step < steps; ++step) {
      const size_t at = step % forms;
      std::swap(lessons[at], lessons[at + (random_() >> 32) % (forms - at)]);
      learn(lessons[at], settings_.edit_learning_rate * float(steps - step) / float(steps));
    }
  }

  Vector embed_tags(const TagSet& tags) const { return embed(tag_clues(tags)); }
  Vector with_traits(Vector tags, const Cell& lemma) const {
    if (lemma.signature.traits) tags.add(embed(trait_clues(lemma)));
    return tags;
  }

  // Scores the edits from `first` on. `sums` gets the score up to each edit, and may come with some
  // of these from another form that starts with the same edits. `chances` is only scratch space.
  Score score(const Vector& tags, WordView lemma, const std::vector<Edit>& edits, size_t first, std::vector<Score>& sums,
              std::vector<float>& chances) const {
    Score found = sums.empty() ? Score{} : sums.back();
    Cursor cursor(lemma, grid_.vowels);
    for (size_t i = 0; i < edits.size(); cursor.advance(edits[i++])) {
      if (i < first + sums.size()) continue;
      const Vector state = hidden(tags, embed(cursor.clues()));
      auto log_of = [&](int outcome) { return std::log((outcome < 0 ? 0 : chances[outcome]) + settings_.edit_smoothing); };
      softmax(state, false, chances);
      float operation = log_of(edits[i].operation), letter = 0;
      if (edits[i].operation == kInsert) softmax(state, true, chances), letter = log_of(letters_.find(edits[i].letter));
      found.operations += operation, found.letters += letter, found.worst = std::min(found.worst, operation + letter);
      sums.push_back(found);
    }
    return found;
  }

 private:
  struct Step {
    std::vector<int> clues;
    int operation, letter;
  };
  struct Lesson {
    std::vector<int> clues;
    std::vector<Step> steps;
  };

  static std::vector<uint64_t> tag_clues(const TagSet& set) {
    std::vector<uint64_t> clues{set.hash};
    for (size_t i = 0; i < set.tags.size() && i < kMaxTags; ++i)
      for (size_t j = 0; j <= i; ++j) clues.push_back(mix(mix(2, set.tags[i]), set.tags[j]));
    return clues;
  }
  static std::vector<uint64_t> trait_clues(const Cell& lemma) {
    std::vector<uint64_t> clues;
    for (uint32_t mask = 255; mask; mask <<= 8)
      if (lemma.signature.traits & mask) clues.push_back(mix(3, lemma.signature.traits & mask));
    return clues;
  }

  Lesson lesson(int row, int column) {
    auto number = [&](const auto& clues, std::vector<int>& numbers) {
      for (uint64_t clue : clues) numbers.push_back(clues_.add(clue));
    };
    Lesson found;
    const Cell& lemma = grid_.lemmas[row];
    number(tag_clues(grid_.columns[column].tags), found.clues), number(trait_clues(lemma), found.clues);
    std::vector<Edit> edits;
    list_edits(lemma.form, grid_.at(row, column).form, grid_.vowels, edits);
    Cursor cursor(lemma.form, grid_.vowels);
    for (Edit edit : edits) {
      found.steps.push_back({{}, edit.operation, edit.operation == kInsert ? letters_.add(edit.letter) : -1});
      number(cursor.clues(), found.steps.back().clues);
      cursor.advance(edit);
    }
    return found;
  }

  Vector embed(const auto& clues) const {
    Vector sum;
    for (uint64_t clue : clues)
      if (const int number = clues_.find(clue); number >= 0) sum.add(embeddings_[number]);
    return sum;
  }

  // The product lets a tag change what a letter means.
  Vector hidden(const Vector& tags, const Vector& place) const {
    Vector state;
    for (int i = 0; i < Vector::kWidth; ++i)
      state.at[i] = std::min(std::max(tags.at[i] + place.at[i] + tags.at[i] * place.at[i], 0.f), kMostActive);
    return state;
  }

  void softmax(const Vector& state, bool of_letters, std::vector<float>& chances) const {
    chances.resize(of_letters ? letters_.size() : int(kOperations));
    float most = -1e30f, sum = 0;
    for (size_t k = 0; k < chances.size(); ++k) most = std::max(most, chances[k] = outputs_[of_letters * kOperations + k].dot(state));
    for (float& p : chances) sum += p = exponential(p - most);
    for (float& p : chances) p /= sum;
  }

  // Approximates exp(x) for x <= 0. A library's exp varies between machines, and training would magnify that.
  static float exponential(float x) {
    x = std::max(1 + x / 256, 0.75f);
    for (int i = 0; i < 8; ++i) x *= x;
    return x;
  }

  // One step of gradient descent, with dropout.
  void learn(const Lesson& lesson, float rate) {
    auto sample = [&](const std::vector<int>& clues, float dropout, std::vector<int>& kept) {
      Vector sum;
      kept.clear();
      for (int clue : clues)
        if (uniform() >= dropout) sum.add(embeddings_[clue], 1 / (1 - dropout)), kept.push_back(clue);
      return sum;
    };
    const Vector tags = sample(lesson.clues, settings_.edit_dropouts[0], kept_tags_);
    Vector for_tags;
    for (const Step& step : lesson.steps) {
      const Vector place = sample(step.clues, settings_.edit_dropouts[1], kept_), state = hidden(tags, place);
      Vector gradient;
      for (int of_letters = 0; of_letters <= (step.letter >= 0); ++of_letters) {
        softmax(state, of_letters, chances_);
        for (int k = 0; k < int(chances_.size()); ++k) {
          const float error = (k == (of_letters ? step.letter : step.operation)) - chances_[k];
          Vector& output = outputs_[of_letters * kOperations + k];
          if (std::abs(error) > settings_.min_edit_error) gradient.add(output, error), output.add(state, rate * error);
        }
      }
      const float norm = std::sqrt(gradient.dot(gradient));
      if (norm == 0) continue;
      const float scale = std::min(1.f, settings_.max_gradient_norm / norm);
      for (int i = 0; i < Vector::kWidth; ++i) {
        const float own = scale * gradient.at[i] * float((state.at[i] > 0) & (state.at[i] < kMostActive));
        for_tags.at[i] += own * (1 + place.at[i]), gradient.at[i] = own * (1 + tags.at[i]);
      }
      for (int clue : kept_) embeddings_[clue].add(gradient, rate);
    }
    for (int clue : kept_tags_) embeddings_[clue].add(for_tags, rate);
  }

  float uniform() { return float(random_() >> 40) / (1 << 24); }

  static constexpr float kMostActive = 8;
  const ParadigmGrid& grid_;
  const Settings& settings_;
  Numbering clues_, letters_;
  std::vector<Vector> embeddings_, outputs_;
  std::linear_congruential_engine<uint64_t, 6364136223846793005u, 1442695040888963407u, 0> random_;
  std::vector<int> kept_tags_, kept_;
  std::vector<float> chances_;
};

}  // namespace filling
