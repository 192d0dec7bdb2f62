// Finds the n lightest distinct outputs of a transducer for one input, depth
// first. Weights are never negative, so a path stops once it cannot place.
#pragma once

#include <string>
#include <string_view>

#include "runtime/buffer.hpp"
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

// One query and its answers. It is used again and again, so that a lookup allocates nothing.
struct Query {
  const Constraint* constraint = nullptr;
  Buffer input;
  std::vector<Answer> answers;  // The lightest comes first.
  Buffer texts;

  std::string_view text(size_t i) const { return {texts.data() + answers[i].at, answers[i].size}; }
};

struct Limits {
  size_t wanted;
  float ceiling;        // Every answer must be lighter than this.
  float free_below = 0;  // Answers lighter than this are all given, however few are wanted.
  float cutoff = 0;     // Once one answer is lighter than this, all must be.
};

class Search {
 public:
  Search(const Transducer& fst, Query& query, Limits limits)
      : fst_(fst), end_(bytes_of(query.input) + query.input.size()), sought_(query.input), constraint_(query.constraint),
        answers_(query.answers), texts_(query.texts), limits_(limits), bound_(limits.ceiling) {
    answers_.clear(), texts_.clear();
    visit(fst.start(), bytes_of(query.input), output_, 0, nullptr);
  }

 private:
  static constexpr int kMaxDepth = 2000, kMaxSteps = 5000000, kMaxOutput = 16384, kMaxTexts = 1 << 28, kBlock = 16;

  // The nodes passed since the last byte was read. Meeting one again is an epsilon cycle.
  struct Trail {
    const uint8_t* node;
    const Trail* before;
  };

  [[noreturn]] static void give_up() { throw std::invalid_argument("an FST has too many or too long paths for one word"); }

  // Says whether the input goes on as an arc needs, and if so writes the arc's output.
  ALWAYS_INLINE bool fits(Arc arc, const uint8_t* in, char* out) {
    const size_t reads = arc.label.reads(), writes = arc.label.writes();
    if (reads > size_t(end_ - in)) return false;
    if (reads < 8 ? (load<uint64_t>(arc.label.input()) ^ load<uint64_t>(in)) << 1 << (63 - 8 * reads) : std::memcmp(arc.label.input(), in, reads))
      return false;
    if (const uint8_t* outline = fst_.outline(arc.target); outline && !sought_.may_follow(outline, in + reads)) return false;
    if (out > output_ + kMaxOutput) give_up();
    std::memcpy(out, arc.label.output(), kBlock);
    for (size_t i = kBlock; i < writes; i += kBlock) std::memcpy(out + i, arc.label.output() + i, kBlock);
    return true;
  }

  // Tries some arcs of a node, from the lightest, until one is too heavy to place.
  ALWAYS_INLINE void branch(const uint8_t* arcs, size_t first, size_t last, const uint8_t* in, char* out, float weight, const Trail* trail) {
    for (size_t i = first; i < last; ++i) {
      const Arc arc = fst_.arc(arcs, i);
      const float sum = weight + arc.label.weight();
      if (sum >= bound_) break;
      if (fits(arc, in, out)) visit(arc.target, in + arc.label.reads(), out + arc.label.writes(), sum, trail);
    }
    steps_ += last - first;
  }

  ALWAYS_INLINE void branch_on(uint8_t key, const Node& node, const uint8_t* in, char* out, float weight) {
    uint32_t first = node.find(key), last = first;
    while (last < node.keyed && node.keys[last] == key) ++last;
    branch(node.arcs, node.unkeyed + first, node.unkeyed + last, in, out, weight, nullptr);
  }

  // Most nodes have nothing but keyed arcs, of which one at most fits. This loop runs through those.
  NEVER_INLINE void visit(const uint8_t* at, const uint8_t* in, char* out, float weight, const Trail* before) {
    for (; Transducer::is_plain(at); before = nullptr) {
      const Node node = Transducer::plain_node(at);
      const uint8_t key = key_of(in, end_ - in);
      const uint32_t i = node.find(key);
      if (i >= node.keyed) return;
      if (i + 1 < node.keyed && node.keys[i + 1] == key) break;
      const Arc arc = fst_.arc(node.arcs, i);
      if ((weight += arc.label.weight()) >= bound_ || !fits(arc, in, out)) return;
      if (++steps_ > kMaxSteps) give_up();
      at = arc.target, in += arc.label.reads(), out += arc.label.writes();
    }
    if (++depth_ > kMaxDepth) give_up();
    choose(at, in, out, weight, before);
    --depth_;
  }

  NEVER_INLINE void choose(const uint8_t* at, const uint8_t* in, char* out, float weight, const Trail* before) {
    for (const Trail* passed = before; passed; passed = passed->before, ++steps_)
      if (passed->node == at) return;
    const Node node = fst_.node(at);
    for (Trail trail{at, before};; trail.before = nullptr) {
      if (++steps_ > kMaxSteps || out > output_ + kMaxOutput) give_up();
      if (in == end_ && weight + node.final < bound_) accept({output_, size_t(out - output_)}, weight + node.final);
      branch(node.arcs, 0, node.unkeyed, in, out, weight, &trail);
      const uint8_t key = key_of(in, end_ - in);
      if (node.has_partial && key >= 0xC0 && key != *in) branch_on(*in, node, in, out, weight);
      branch_on(key, node, in, out, weight);
      if (!node.loop || in == end_ || !node.loop.copies(*in) || weight >= bound_) return;
      *out++ = char(*in++);
    }
  }

  NEVER_INLINE void accept(std::string_view text, float weight) {
    if (constraint_ && !constraint_->admits(text, weight)) return;
    steps_ += answers_.size() / 8;
    auto same = std::find_if(answers_.begin(), answers_.end(), [&](const Answer& a) { return std::string_view(texts_.data() + a.at, a.size) == text; });
    if (same != answers_.end()) {
      if (same->weight <= weight) return;
      answers_.erase(same);
    }
    answers_.push_back({uint32_t(texts_.size()), uint32_t(text.size()), weight});
    for (size_t i = answers_.size() - 1; i && answers_[i - 1].weight > weight; --i) std::swap(answers_[i - 1], answers_[i]);
    if ((texts_ += text).size() > kMaxTexts) give_up();
    if (answers_.size() > limits_.wanted && answers_.back().weight >= limits_.free_below) answers_.pop_back();
    if (answers_.size() >= limits_.wanted) bound_ = std::min(bound_, std::max(answers_.back().weight, limits_.free_below));
    if (weight < limits_.cutoff) bound_ = std::min(bound_, limits_.cutoff);
  }

  const Transducer fst_;
  const uint8_t* const end_;
  const Sought sought_;
  const Constraint* const constraint_;
  std::vector<Answer>& answers_;
  Buffer& texts_;
  const Limits limits_;
  float bound_;
  size_t steps_ = 0, depth_ = 0;
  char output_[kMaxOutput + 256 + kBlock];
};

inline void search(const Transducer& fst, Query& query, Limits limits) { Search run(fst, query, limits); }
inline void search(const Transducer& fst, Query& query, size_t wanted, float ceiling) { search(fst, query, {wanted, ceiling}); }

}  // namespace runtime
