// Finds the n lightest distinct outputs of a transducer for one input, depth
// first. Weights are never negative, so a path stops once it cannot place.
#pragma once

#include <string_view>

#include "equations/bits.hpp"
#include "runtime/transducer.hpp"

namespace runtime {

struct Answer {
  uint32_t at, size;  // In the query's texts.
  float weight;
};

struct Constraint {
  std::vector<std::vector<std::string>> lists;  // An answer must hold one text of each,
  float from = 0, to = 0;                       // and its weight must not lie between these.

  bool admits(std::string_view text, float weight) const {
    auto holds = [&](const std::string& tag) { return text.find(tag) != text.npos; };
    auto holds_one = [&](const auto& list) { return std::any_of(list.begin(), list.end(), holds); };
    return (weight < from || weight >= to) && std::all_of(lists.begin(), lists.end(), holds_one);
  }
};

struct Query {
  const Constraint* constraint = nullptr;
  std::string input;
  std::vector<Answer> answers;  // Lightest first.
  std::string texts;

  std::string_view text(size_t i) const { return {texts.data() + answers[i].at, answers[i].size}; }
};

// One that a thread uses again and again, so that a lookup allocates nothing.
inline Query& scratch(const Constraint* constraint) {
  thread_local Query query;
  query.constraint = constraint;
  return query;
}

class Search {
 public:
  // Looks for paths lighter than `ceiling`.
  Search(const Transducer& fst, Query& query, size_t wanted, float ceiling)
      : fst_(fst), input_(reinterpret_cast<const uint8_t*>(query.input.data())), end_(input_ + query.input.size()),
        sought_(query.input), constraint_(query.constraint), answers_(query.answers), texts_(query.texts), wanted_(wanted), bound_(ceiling) {
    answers_.clear(), texts_.clear();
    visit(fst.start, input_, output_, 0, nullptr, 0);
  }

 private:
  static constexpr int kMaxDepth = 2000, kMaxSteps = 5000000, kMaxOutput = 16384, kMaxTexts = 1 << 28;

  // The nodes passed since the last byte was read. Meeting one again is an epsilon cycle.
  struct Trail {
    uint32_t node;
    const Trail* before;
  };

  [[noreturn]] static void give_up() { throw std::invalid_argument("an FST has too many or too long paths for one word"); }

  void follow(const Transducer::Arc& arc, const uint8_t* in, char* out, float weight, const Trail* trail, int depth) {
    if ((weight += arc.weight) >= bound_ || arc.reads > size_t(end_ - in)) return;
    const char* text = arc.input();
    const Transducer::Node& target = fst_.node(arc.target);
    analogy::prefetch(&target), analogy::prefetch(&target + 1), analogy::prefetch(&target + 2);
    for (uint32_t i = 1; i < arc.reads; ++i)  // The first is the arc's key.
      if (uint8_t(text[i]) != in[i]) return;
    if (!sought_.may_follow(target.outline, in + arc.reads)) return;
    if (arc.writes > size_t(output_ + kMaxOutput - out)) give_up();
    for (uint32_t i = 0; i < arc.writes; i += Transducer::kPadding)
      std::memcpy(out + i, text + arc.reads + i, Transducer::kPadding);
    visit(arc.target, in + arc.reads, out + arc.writes, weight, arc.reads ? nullptr : trail, depth + 1);
  }

  void visit(uint32_t number, const uint8_t* in, char* out, float weight, const Trail* before, int depth) {
    if (depth > kMaxDepth) give_up();
    for (const Trail* passed = before; passed; passed = passed->before, ++steps_)
      if (passed->node == number) return;
    const Transducer::Node& node = fst_.node(number);
    const uint8_t* keys = node.keys();
    const Transducer::Arc* arcs = node.arcs();
    for (Trail trail{number, before};; trail.before = nullptr) {
      if ((steps_ += 1 + node.idle) > kMaxSteps) give_up();
      if (in == end_ && weight + node.final < bound_) accept({output_, size_t(out - output_)}, weight + node.final);
      for (uint32_t i = 0; i < node.idle; ++i) follow(arcs[i], in, out, weight, &trail, depth);
      if (in == end_) return;
      uint32_t i = node.idle;
      if (node.count - i > 8) {
        const void* found = std::memchr(keys + i, *in, node.count - i);
        i = found ? uint32_t(static_cast<const uint8_t*>(found) - keys) : node.count;
      }
      while (i < node.count && keys[i] < *in) ++i;
      for (; i < node.count && keys[i] == *in; ++i, ++steps_) follow(arcs[i], in, out, weight, nullptr, depth);
      if (node.loop < 0 || !fst_.loops[node.loop][*in] || weight >= bound_) return;
      if (out == output_ + kMaxOutput) give_up();
      *out++ = char(*in++);
    }
  }

  void accept(std::string_view text, float weight) {
    if (constraint_ && !constraint_->admits(text, weight)) return;
    steps_ += answers_.size() / 8;
    auto same = std::find_if(answers_.begin(), answers_.end(), [&](const Answer& a) { return std::string_view(texts_.data() + a.at, a.size) == text; });
    if (same != answers_.end()) {
      if (same->weight <= weight) return;
      answers_.erase(same);
    }
    if (answers_.size() == wanted_) answers_.pop_back();
    auto at = std::find_if(answers_.begin(), answers_.end(), [&](const Answer& a) { return a.weight > weight; });
    answers_.insert(at, {uint32_t(texts_.size()), uint32_t(text.size()), weight});
    if ((texts_ += text).size() > kMaxTexts) give_up();
    if (answers_.size() == wanted_) bound_ = answers_.back().weight;
  }

  const Transducer& fst_;
  const uint8_t *const input_, *const end_;
  const Sought sought_;
  const Constraint* const constraint_;
  std::vector<Answer>& answers_;
  std::string& texts_;
  const size_t wanted_;
  float bound_;
  size_t steps_ = 0;
  char output_[kMaxOutput + Transducer::kPadding];
};

inline void search(const Transducer& fst, Query& query, size_t wanted, float ceiling) {
  Search run(fst, query, wanted, ceiling);
}

}  // namespace runtime
