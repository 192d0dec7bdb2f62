// Ranks the answers for all the spellings that a typed word may stand for. Which spellings those
// are, and how likely each is, comes as data from `runtime/variants.py`.
#pragma once

#include <set>
#include <utility>

#include "runtime/characters.hpp"
#include "runtime/pricing.hpp"
#include "runtime/search.hpp"
#include "runtime/walk.hpp"

namespace runtime {

using Columns = std::set<std::string, std::less<>>;

// `variants.Guess` and `variants.Plan` explain these.
struct Guess {
  Case spelling;
  double odds;
  bool needs_columns, capitalises;
  Columns columns;
};

struct Plan {
  std::vector<Case> spellings;
  std::vector<Guess> guesses;
  Columns capitalised;
  bool walks, merges, restores_capital, is_own_lemma;
  double odds_per_letter;
};

struct Model {
  const Transducer* fst;
  const Characters* characters;
  const Alphabet* alphabet;
  Prices prices;
  std::vector<double> odds_by_differences;
  size_t max_guesses, max_spellings;
  std::string no_tags;  // This follows the lemma of a word that is left alone.
};

struct Word {
  std::string_view exact;  // This is the word as the caller gave it.
  std::string_view tidy, look_alike;  // `Speller.prepare` explains these.
  std::string_view tags;
  const Plan* plan;
};

struct Span {
  uint32_t at, size;
};

struct Ranked {
  Span text, spelling;  // An empty spelling stands for the word as the caller gave it.
  double cost;
  uint8_t tier;  // This is a tier of `archive/weights.py`. All rules count as the first of theirs.
  bool is_sure;  // It is kept even if it is less probable than the user allows.
  bool is_near;  // It is for a similar word of the lexicon, which the user may not have meant.
};

class Ranker {
 public:
  // Each call of `rank` adds to these, so they can hold a whole batch.
  std::vector<Ranked> ranked;
  Buffer texts;

  void clear() { ranked.clear(), texts.clear(); }
  std::string_view text(Span span) const { return {texts.data() + span.at, span.size}; }

  // An `n` of 0 asks for all the lexicon's answers or, if it has none, for a few guesses.
  void rank(const Model& model, const Word& word, size_t n, const Constraint* constraint) {
    model_ = &model, word_ = &word, n_ = n, first_ = ranked.size(), query_.constraint = constraint;
    consulted_.clear(), doubtful_.clear(), near_.clear(), blocks_.clear(), unsure_.clear(), is_closed_ = has_guesses_ = false;
    if (word.exact.data() != word.tidy.data()) consult(word.exact, false);
    if (!count() && !word.tidy.empty()) consult_cases();
    if (!count() && !word.tidy.empty() && word.plan->walks && !is_closed_) consult_matches();
    const bool is_known = count();
    if (!is_known || count() < n) {
      for (const Ranked& answer : doubtful_) add(answer);
      if (!is_closed_ && !word.tidy.empty() && (!n || count() < n)) add_unsure(is_known);
    }
    finish(n ? n : is_known || !near_.empty() ? SIZE_MAX : model.max_guesses);
  }

 private:
  static constexpr size_t kEvery = 1000000;

  struct Near {
    size_t match;
    uint32_t differences;
  };

  // The answers for one spelling that is not sure to be meant.
  struct Block {
    size_t first, last;
    double odds;
  };

  size_t count() const { return ranked.size() - first_; }
  bool is_full() const { return (n_ && count() >= n_) || (!word_->plan->merges && (count() || is_closed_)); }

  Span keep(std::string_view text) {
    const Span span{uint32_t(texts.size()), uint32_t(text.size())};
    require((texts += text).size() < UINT32_MAX, "an FST has too many or too long paths for one batch");
    return span;
  }

  void look_up(std::string_view spelling, Limits limits) {
    (query_.input.clear() += spelling) += word_->tags;
    search(*model_->fst, query_, limits);
    has_guesses_ = std::isinf(limits.ceiling);
  }

  // Paths below `listed_below` are the lexicon's, and it is sure of those below `known_below`.
  Limits listed() const {
    return {.wanted = n_ ? n_ : kEvery, .ceiling = model_->prices.listed_below, .cutoff = n_ ? 0 : model_->prices.known_below};
  }
  Limits with_guesses() const {
    if (n_) return {.wanted = n_, .ceiling = INFINITY};
    return {.wanted = model_->max_guesses, .ceiling = INFINITY, .free_below = model_->prices.listed_below, .cutoff = model_->prices.known_below};
  }

  // Prices each answer of the last search, and hands it to `take` with its weight.
  template <class Take>
  void price(std::string_view spelling, bool capitalises, float ceiling, Take take) {
    const Prices& prices = model_->prices;
    Ledger ledger(prices);
    Span kept{};
    if (!query_.answers.empty() && spelling.data() != word_->exact.data() && spelling != word_->exact) kept = keep(spelling);
    for (size_t i = 0; i < query_.answers.size() && query_.answers[i].weight < ceiling; ++i) {
      const std::string_view answer = query_.text(i);
      const float weight = query_.answers[i].weight;
      // An inflector writes nothing for a cell that has no form.
      if (answer.empty() || (!prices.no_answer.empty() && answer.ends_with(prices.no_answer))) {
        is_closed_ |= answer.empty() && !i && weight < prices.listed_below;
        break;
      }
      if (ledger.charge(weight); !n_ && ledger.is_far_fetched()) break;
      // Behind another toolkit's analyser, even an attested word of ours is only a guess.
      const bool backs_off = prices.back_off && weight >= prices.back_off;
      const Span own = capitalises ? keep_capitalised(answer) : keep(answer);
      take(Ranked{own, kept, ledger.cost, uint8_t(backs_off ? prices.guessed_tier : std::min(ledger.tier, prices.guessed_tier)), !ledger.tier, false}, weight);
    }
  }

  Span keep_capitalised(std::string_view answer) {
    buffer_.clear(), model_->characters->append_capitalised(buffer_, answer, word_->tidy);
    return keep(buffer_);
  }

  void add(const Ranked& answer) {
    auto is_same = [&](const Ranked& other) { return text(other.text) == text(answer.text); };
    if (std::none_of(ranked.begin() + first_, ranked.end(), is_same)) ranked.push_back(answer);
  }

  // Takes the lexicon's answers for a spelling that is surely the same word.
  // With `guesses`, the same search goes on to the rules, in case they are needed later.
  void consult(std::string_view spelling, bool restores_capital, bool guesses = false) {
    for (const Span span : consulted_)
      if ((span.size ? text(span) : word_->exact) == spelling) return;
    look_up(spelling, guesses ? with_guesses() : listed());
    if (query_.answers.empty() || query_.answers[0].weight >= model_->prices.listed_below) return;
    const bool is_first = consulted_.empty();
    consulted_.push_back(spelling.data() == word_->exact.data() ? Span{} : keep(spelling));
    price(spelling, restores_capital, model_->prices.listed_below, [&](Ranked answer, float weight) {
      if (restores_capital) answer.spelling = {};
      if (weight >= model_->prices.known_below)
        doubtful_.push_back(answer);
      else
        is_first ? ranked.push_back(answer) : add(answer);
    });
  }

  std::string_view recased(Case how) {
    if (how == kAsTyped) return word_->tidy;
    spelling_.clear(), model_->characters->append_recased(spelling_, word_->tidy, how);
    return spelling_;
  }

  void consult_cases() {
    const Plan& plan = *word_->plan;
    for (const Case how : plan.spellings) {
      const bool guesses = !count() && how == plan.spellings.back() && !plan.guesses.empty() && how == plan.guesses[0].spelling;
      if (!is_full()) consult(recased(how), how == kLowerFirst && plan.restores_capital, guesses);
    }
  }

  // Walks the lexicon for all the words that have the typed word's key.
  void consult_matches() {
    for (const std::string_view typed : {word_->tidy, word_->look_alike}) {
      if (typed.empty() || !near_.empty() || (typed.data() != word_->tidy.data() && !consulted_.empty())) return;
      buffer_.clear(), model_->characters->append_key(buffer_, typed);
      walk_.run(*model_->fst, *model_->alphabet, buffer_, word_->tags, model_->prices.listed_below, false, model_->max_spellings);
      std::vector<Match>& matches = walk_.matches;
      std::sort(matches.begin(), matches.end(), [](const Match& a, const Match& b) { return a.weight != b.weight ? a.weight < b.weight : a.word < b.word; });
      for (size_t i = 0; i < matches.size(); ++i) {
        const uint32_t differences = model_->characters->differences(typed, matches[i].word);
        const double odds = model_->odds_by_differences[differences];
        if (std::isinf(odds) && !is_full()) consult(matches[i].word, false);
        if (odds > 0 && !std::isinf(odds)) near_.push_back({i, differences});
      }
    }
  }

  // The spellings share the probability by their odds. The best answer of the likeliest one
  // leads, unless it is a guess and a word of the lexicon costs less. The others follow by their costs.
  void add_unsure(bool is_known) {
    if (is_known) near_.clear();
    const double guessed = add_guesses();
    for (Block& block : blocks_) block.odds /= guessed;
    const double total = 1 + add_near_matches();
    if (blocks_.empty()) return;
    for (const Block& block : blocks_)
      if (block.odds != total)
        for (size_t i = block.first; i < block.last; ++i) unsure_[i].cost -= std::log(block.odds / total);
    if (blocks_.size() > 1) {
      size_t leader = std::max_element(blocks_.begin(), blocks_.end(), [](const Block& a, const Block& b) { return a.odds < b.odds; })->first;
      for (const Block& block : blocks_)
        if (!unsure_[leader].is_near && unsure_[block.first].is_near && unsure_[block.first].cost < unsure_[leader].cost) leader = block.first;
      std::rotate(unsure_.begin(), unsure_.begin() + leader, unsure_.begin() + leader + 1);
      std::stable_sort(unsure_.begin() + 1, unsure_.end(), [](const Ranked& a, const Ranked& b) { return a.cost < b.cost; });
    }
    for (const Ranked& answer : unsure_) add(answer);
  }

  // Adds a block for each similar word of the lexicon, and gives the sum of their odds.
  double add_near_matches() {
    double total = 0;
    const size_t before = blocks_.size();
    for (const auto [match, differences] : near_) {
      const size_t first = unsure_.size();
      look_up(walk_.matches[match].word, {n_ ? n_ : kEvery, model_->prices.listed_below});
      price(walk_.matches[match].word, false, INFINITY, [&](Ranked answer, float) { unsure_.push_back(answer); });
      if (first == unsure_.size()) continue;
      const double odds = model_->odds_by_differences[differences | (unsure_[first].tier ? 0 : kIsAttested)];
      for (size_t i = first; i < unsure_.size(); ++i)
        unsure_[i].tier = uint8_t(model_->prices.guessed_tier), unsure_[i].is_sure = false, unsure_[i].is_near = true;
      blocks_.push_back({first, unsure_.size(), odds}), total += odds;
    }
    if (blocks_.size() == before) near_.clear();
    return total;
  }

  // Adds a block for each spelling that the plan guesses from, and gives the sum of their odds.
  double add_guesses() {
    double total = 0;
    for (const Guess& guess : word_->plan->guesses) {
      const size_t first = unsure_.size();
      const double odds = guess.spelling == kLeftAlone ? leave_alone(guess) : add_guess(guess);
      if (first == unsure_.size()) continue;
      if (guess.needs_columns && !guess.columns.contains(tags_of(text(unsure_[first].text)))) {
        unsure_.resize(first);
        continue;
      }
      if (std::isinf(odds)) {
        unsure_.erase(unsure_.begin(), unsure_.begin() + first), blocks_.assign(1, {0, unsure_.size(), 1});
        return 1;
      }
      blocks_.push_back({first, unsure_.size(), odds}), total += odds;
    }
    return total;
  }

  // A guess speaks only for the probability that the lexicon's answers have left.
  double cost_of_rest() const {
    double rest = 1;
    for (size_t i = first_; i < ranked.size(); ++i) rest -= std::exp(-ranked[i].cost);
    return count() ? -std::log(std::max(rest, model_->prices.least_rest)) : 0;
  }

  double add_guess(const Guess& guess) {
    const std::string_view spelling = recased(guess.spelling);
    if (!has_guesses_ || std::string_view(query_.input).substr(0, query_.input.size() - word_->tags.size()) != spelling) look_up(spelling, with_guesses());
    // The ledger charges for the lexicon's answers itself, if they are for this same spelling.
    double odds = guess.odds, surcharge = cost_of_rest();
    bool is_first = true;
    price(spelling, false, INFINITY, [&](Ranked answer, float weight) {
      if (weight < model_->prices.listed_below) return void(surcharge = 0);
      answer.cost += surcharge;
      if (std::exchange(is_first, false) && word_->plan->guesses.size() > 1)
        odds *= std::pow(word_->plan->odds_per_letter, count_characters(after_shared_start(spelling, text(answer.text))));
      if (guess.spelling != kAsTyped && (guess.capitalises || word_->plan->capitalised.contains(tags_of(text(answer.text)))))
        answer.text = keep_capitalised(text(answer.text));
      if (guess.capitalises && word_->tidy == word_->exact) answer.spelling = {};
      unsure_.push_back(answer);
    });
    return odds;
  }

  // A word is left alone only as an alternative to a guess. If the caller wants certain tags, it
  // takes those of that guess.
  double leave_alone(const Guess& guess) {
    if (unsure_.empty()) return 0;
    (buffer_.clear() += word_->tidy) += query_.constraint ? tags_of(text(unsure_[0].text)) : std::string_view(model_->no_tags);
    unsure_.push_back({keep(buffer_), {}, cost_of_rest(), uint8_t(model_->prices.guessed_tier), false, false});
    return guess.odds;
  }

  static std::string_view tags_of(std::string_view analysis) { return analysis.substr(std::min(analysis.find('<'), analysis.size())); }

  // Costs never fall along the list, and unlikely answers leave it.
  void finish(size_t most) {
    size_t kept = first_;
    double cost = 0;
    for (size_t i = first_; i < ranked.size() && kept - first_ < most; ++i) {
      cost = ranked[i].cost = std::max(cost, ranked[i].cost);
      if (ranked[i].is_sure || cost <= model_->prices.max_cost) ranked[kept++] = ranked[i];
    }
    ranked.resize(kept);
  }

  const Model* model_;
  const Word* word_;
  size_t n_, first_;
  bool is_closed_;  // The table says that there is no answer.
  bool has_guesses_;  // The last search went on to the rules.
  Query query_;
  Walk walk_;
  Buffer spelling_, buffer_;
  std::vector<Span> consulted_;
  std::vector<Ranked> doubtful_;  // The lexicon has these for the very word, but only as guesses.
  std::vector<Ranked> unsure_;    // These are the answers of all the blocks.
  std::vector<Near> near_;        // The walk found these similar words.
  std::vector<Block> blocks_;
};

}  // namespace runtime
