// Character n-grams of the attested words. They say whether a candidate looks like a word of the
// language, and whether its new letters usually go with the asked tags.
#pragma once

#include <bitset>

#include "filling/grid.hpp"

namespace filling {

constexpr int kOrder = 4;

// Visits each position of the padded word with the hashes of the n-grams that end there.
template <class Visit>
void each_position(WordView word, Visit visit) {
  uint64_t grams[kOrder];
  std::fill_n(grams, kOrder, 0);
  for (int i = -1; i <= int(word.size()); ++i) {
    uint64_t c = i < 0 ? 1 : i == int(word.size()) ? 2 : word[i];
    for (int n = kOrder - 1; n >= 0; --n) grams[n] = mix(n ? grams[n - 1] : 7, c);
    visit(i, grams);
  }
}

// A Bloom filter of the bigrams and trigrams of a few words.
class GramSet {
 public:
  void add(WordView word) {
    each_position(word, [&](int, const uint64_t* grams) { bits_.set(grams[1] % kBits).set(grams[2] % kBits); });
  }
  bool has(uint64_t gram) const { return bits_[gram % kBits]; }

 private:
  static constexpr size_t kBits = 8192;
  std::bitset<kBits> bits_;
};

// A Witten-Bell language model.
class LanguageModel {
 public:
  struct Score {
    float total = 0, worst = 0, unseen = 0;
  };

  void add(WordView word) {
    int context[kOrder] = {};
    each_position(word, [&](int i, const uint64_t* grams) {
      for (int n = kOrder - 1; n >= 0; --n) {
        int number = int(&entry(numbering_, counts_, grams[n]) - counts_.data());
        if (i >= 0) {
          Counts& before = n ? counts_[context[n - 1]] : empty_;
          before.followers += 1, before.kinds += counts_[number].count == 0;
          counts_[number].count += 1;
        }
        context[n] = number;
      }
    });
  }

  // The n-grams in `familiar` come from the word's own stem, so they do not count as rare or unseen.
  Score score(WordView word, const GramSet& familiar, float unseen) const {
    Score result;
    int context[kOrder] = {}, here[kOrder];
    each_position(word, [&](int i, const uint64_t* grams) {
      float p = unseen;
      for (int n = 0; n < kOrder; ++n) {
        here[n] = n && here[n - 1] < 0 ? -1 : numbering_.find(grams[n]);
        if (i < 0 || (n && context[n - 1] < 0)) continue;
        const Counts& before = n ? counts_[context[n - 1]] : empty_;
        float count = here[n] < 0 ? 0 : counts_[here[n]].count, spare = 2 * before.kinds;
        if (before.followers > 0) p = (count + spare * p) / (before.followers + spare);
      }
      std::copy_n(here, kOrder, context);
      if (i < 0) return;
      float log_p = std::log(p);
      result.total += log_p;
      if (familiar.has(grams[2])) return;
      result.worst = std::min(result.worst, log_p);
      result.unseen += (here[1] < 0) + 0.5f * (here[2] < 0);
    });
    return result;
  }

 private:
  struct Counts {
    float count = 0, followers = 0, kinds = 0;
  };
  Numbering numbering_;
  std::vector<Counts> counts_;
  Counts empty_;
};

// Counts the tags of the n-grams that forms have and their lemmas lack.
class Exponents {
 public:
  struct Gram {
    float count = 0;
    std::vector<std::pair<int, float>> tags;
  };

  void add(WordView lemma, WordView form, const TagSet& set) {
    GramSet stem;
    stem.add(lemma);
    ++forms_;
    for (int tag : set.tags) {
      if (size_t(tag) >= tag_counts_.size()) tag_counts_.resize(tag + 1);
      tag_counts_[tag] += 1;
    }
    each_new_gram(form, stem, [&](uint64_t hash) {
      Gram& gram = entry(numbering_, grams_, hash);
      gram.count += 1;
      for (int tag : set.tags) {
        auto at = std::lower_bound(gram.tags.begin(), gram.tags.end(), std::pair{tag, 0.f});
        if (at == gram.tags.end() || at->first != tag) at = gram.tags.insert(at, {tag, 0});
        at->second += 1;
      }
    });
  }

  template <class Visit>
  static void each_new_gram(WordView form, const GramSet& stem, Visit visit) {
    each_position(form, [&](int i, const uint64_t* grams) {
      if (i < 0) return;
      if (!stem.has(grams[1])) visit(grams[1]);
      if (!stem.has(grams[2])) visit(grams[2]), visit(grams[3]);
    });
  }

  const Gram* find(uint64_t hash) const {
    int number = numbering_.find(hash);
    return number < 0 ? nullptr : &grams_[number];
  }
  float prior(int tag) const { return ((size_t(tag) < tag_counts_.size() ? tag_counts_[tag] : 0) + 0.5f) / (forms_ + 1); }

 private:
  Numbering numbering_;
  std::vector<Gram> grams_;
  std::vector<float> tag_counts_;
  float forms_ = 0;
};

// How well a form's new n-grams go with one tag set.
class TagFit {
 public:
  struct Score {
    float mean = 0, worst = 0;  // The log of how much likelier the n-grams make the asked tags.
    float foreign = 0;          // The strongest sign of a tag that was not asked.
    float covered = 0, least_covered = 0;  // How well some n-gram signals each asked tag: the mean and the least.
  };

  TagFit(const Exponents& exponents, const TagSet& set, const Settings& settings)
      : exponents_(exponents), set_(set), smoothing_(settings.tag_smoothing) {
    for (int tag : set.tags)
      if (exponents.prior(tag) < settings.max_tag_rate && asked_.size() < kMaxTags) asked_.push_back(tag);
  }

  Score score(WordView form, const GramSet& stem) {
    Score result;
    float count = 0, cover[kMaxTags] = {};
    Exponents::each_new_gram(form, stem, [&](uint64_t hash) {
      ++count;
      const Exponents::Gram* gram = exponents_.find(hash);
      if (!gram) return;
      size_t number = numbering_.add(hash);
      if (number == verdicts_.size()) verdicts_.push_back(judge(*gram));
      const Verdict& verdict = verdicts_[number];
      result.mean += verdict.ratio;
      result.worst = std::min(result.worst, verdict.ratio);
      result.foreign = std::max(result.foreign, verdict.foreign);
      for (size_t t = 0; t < kMaxTags; ++t) cover[t] = std::max(cover[t], verdict.cover[t]);
    });
    result.mean /= count + 1;
    if (asked_.empty()) return result;
    for (size_t t = 0; t < asked_.size(); ++t) result.covered += cover[t] / asked_.size();
    result.least_covered = *std::min_element(cover, cover + asked_.size());
    return result;
  }

 private:
  struct Verdict {
    float ratio = 0, foreign = 0, cover[kMaxTags] = {};
  };

  Verdict judge(const Exponents::Gram& gram) const {
    Verdict verdict;
    float counts[kMaxTags] = {};
    auto lift = [&](int tag, float count) {
      float prior = exponents_.prior(tag);
      return (count - prior * gram.count) / (gram.count + smoothing_) / (1.05f - prior);
    };
    for (auto [tag, count] : gram.tags) {
      size_t t = std::find(asked_.begin(), asked_.end(), tag) - asked_.begin();
      if (t < asked_.size()) counts[t] = count;
      else if (!std::binary_search(set_.tags.begin(), set_.tags.end(), tag))
        verdict.foreign = std::max(verdict.foreign, lift(tag, count));
    }
    for (size_t t = 0; t < asked_.size(); ++t) {
      float prior = exponents_.prior(asked_[t]);
      verdict.ratio += std::log((counts[t] + smoothing_ * prior) / (gram.count + smoothing_) / prior) / asked_.size();
      verdict.cover[t] = lift(asked_[t], counts[t]);
    }
    return verdict;
  }

  const Exponents& exponents_;
  const TagSet& set_;
  const float smoothing_;
  std::vector<int> asked_;
  Numbering numbering_;
  std::vector<Verdict> verdicts_;
};

}  // namespace filling
