// Finds the n lightest distinct outputs of a transducer for one input, depth
// first. Weights are never negative, so a path stops once it cannot place.
#pragma once

#include <string>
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

// One query and its answers. It is used again and again, so that a lookup allocates nothing.
struct Query {
  const Constraint* constraint = nullptr;
  std::string input;
  std::vector<Answer> answers;  // The lightest comes first.
  std::string texts;

  std::string_view text(size_t i) const { return {texts.data() + answers[i].at, answers[i].size}; }
};

class Search {
 public:
  // It looks for paths lighter than `ceiling`. Once one is lighter than `cutoff`, all must be.
  Search(const Transducer& fst, Query& query, size_t wanted, float ceiling, float cutoff)
      : fst_(fst), end_(bytes_of(query.input) + query.input.size()), sought_(query.input), constraint_(query.constraint),
        answers_(query.answers), texts_(query.texts), wanted_(wanted), cutoff_(cutoff), bound_(ceiling) {
    answers_.clear(), texts_.clear();
    visit({Transducer::kStart, 0, bytes_of(query.input), output_}, nullptr, 0);
  }

 private:
  static constexpr int kMaxDepth = 2000, kMaxSteps = 5000000, kMaxOutput = 16384, kMaxTexts = 1 << 28, kBlock = 16;

  struct Place {
    uint32_t node;
    float weight;
    const uint8_t* in;
    char* out;
  };

  // The nodes passed since the last byte was read. Meeting one again is an epsilon cycle.
  struct Trail {
    uint32_t node;
    const Trail* before;
  };

  [[noreturn]] static void give_up() { throw std::invalid_argument("an FST has too many or too long paths for one word"); }

  // Moves along an arc, if the input allows that and the path can still place.
  bool advance(Place& place, Arc arc) {
    analogy::prefetch(fst_.address(arc.target));
    const size_t reads = arc.label.reads(), writes = arc.label.writes();
    if ((place.weight += arc.label.weight()) >= bound_ || reads > size_t(end_ - place.in)) return false;
    for (size_t i = 0; i < reads; ++i)
      if (arc.label.input()[i] != place.in[i]) return false;
    if (const uint8_t* outline = fst_.outline(arc.target); outline && !sought_.may_follow(outline, place.in + reads)) return false;
    if (writes > size_t(output_ + kMaxOutput - place.out)) give_up();
    for (size_t i = 0; i < writes; i += kBlock) std::memcpy(place.out + i, arc.label.output() + i, kBlock);
    place.node = arc.target, place.in += reads, place.out += writes;
    return true;
  }

  void branch(const Place& from, Arc arc, const Trail* trail, int depth) {
    if (Place place = from; advance(place, arc)) visit(place, place.in == from.in ? trail : nullptr, depth + 1);
  }

  // The last way on from a node is taken by the loop, and only the others by recursion.
  void visit(Place place, const Trail* before, int depth) {
    if (depth > kMaxDepth) give_up();
    for (const Trail* passed = before; passed; passed = passed->before, ++steps_)
      if (passed->node == place.node) return;
    for (Node node = fst_.node(place.node);; before = nullptr) {
      if ((steps_ += 1 + node.unkeyed) > kMaxSteps) give_up();
      const bool at_end = place.in == end_;
      if (at_end && place.weight + node.final < bound_) accept({output_, size_t(place.out - output_)}, place.weight + node.final);
      const Trail trail{place.node, before};
      for (uint32_t i = 0; i < node.unkeyed; ++i) branch(place, fst_.arc(node, i), &trail, depth);
      if (at_end) return;
      const uint8_t key = key_of(place.in, end_ - place.in);
      uint32_t i = node.find(key);
      const bool is_found = i < node.keyed;
      for (; i + 1 < node.keyed && node.keys[i + 1] == key; ++i, ++steps_) branch(place, fst_.arc(node, node.unkeyed + i), &trail, depth);
      if (!node.loop) {
        if (!is_found || !advance(place, fst_.arc(node, node.unkeyed + i))) return;
        node = fst_.node(place.node);
        continue;
      }
      if (is_found) branch(place, fst_.arc(node, node.unkeyed + i), &trail, depth);
      if (!node.copies(*place.in) || place.weight >= bound_) return;
      if (place.out == output_ + kMaxOutput) give_up();
      *place.out++ = char(*place.in++);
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
    if (answers_.size() == wanted_) bound_ = std::min(bound_, answers_.back().weight);
    if (weight < cutoff_) bound_ = std::min(bound_, cutoff_);
  }

  const Transducer& fst_;
  const uint8_t* const end_;
  const Sought sought_;
  const Constraint* const constraint_;
  std::vector<Answer>& answers_;
  std::string& texts_;
  const size_t wanted_;
  const float cutoff_;
  float bound_;
  size_t steps_ = 0;
  char output_[kMaxOutput + kBlock];
};

inline void search(const Transducer& fst, Query& query, size_t wanted, float ceiling, float cutoff = 0) {
  Search run(fst, query, wanted, ceiling, cutoff);
}

}  // namespace runtime
