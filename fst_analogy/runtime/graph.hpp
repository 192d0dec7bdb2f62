// The first step of packing: an OpenFst transducer with fewer and longer arcs. A chain of states
// with one way in and one way out becomes one arc, the bytes of a character are read together,
// and a state's copy loops become one set of bytes.
#pragma once

#include <array>

#include "runtime/interner.hpp"
#include "runtime/transducer.hpp"
#include "runtime/vector_fst.hpp"

namespace runtime {

class Graph {
 public:
  static constexpr int16_t kUnkeyed = -1;
  struct Edge {
    uint32_t label, target;
    int16_t key;
    bool is_partial;  // It stops inside a character.
  };
  struct Vertex {
    uint32_t first, count;  // These select its edges.
    float final;
    int32_t loop;  // This is an offset in `loops`, or -1.
    int16_t only_key = kUnkeyed;  // If every path from here starts with the same key, this is it.
  };
  std::vector<Vertex> vertices;  // A depth-first search meets them in this order.
  std::vector<uint32_t> finished;  // It leaves them in this order.
  std::vector<Edge> edges;
  Interner labels, loops;
  size_t arc_count = 0;

  // A traced transducer also writes a mark for each character that it reads: kPaired if the same
  // arc of the original wrote something, and else kAlone. It is merged less, as merging would reorder ties.
  static constexpr char kPaired = 1, kAlone = 2;

  // An edge that would weigh `ceiling` or more is left out.
  Graph(const VectorFst& fst, bool traced, float ceiling) : fst_(fst), traced_(traced), ceiling_(ceiling), ways_in_(fst.states()) {
    for (size_t state = 0; state < fst.states(); ++state) {
      arc_count += fst.arcs(state);
      for (size_t i = 0; i < fst.arcs(state); ++i) {
        uint8_t& ways = ways_in_[fst.arc(state, i).target];
        ways += ways < 2;
      }
    }
    ways_in_[fst.start] = 2;
    edges.reserve(arc_count);
    visit_all();
  }

  Label label(const Edge& edge) const { return {bytes_of(labels.bytes) + edge.label}; }

 private:
  static constexpr size_t kLongestLabel = 250, kMaxDuplicates = 8;

  // The part of an edge that has been read so far, into `input_` and `output_`.
  struct Path {
    size_t reads = 0, writes = 0, steps = 0;
    float weight = 0;
    size_t duplicates = 0;  // This is 0 until it passes a shared state. Then each fork multiplies it.
    bool is_forced = false;  // It starts at a state with no other arc.
  };

  void visit_all() {
    constexpr uint32_t kUnseen = UINT32_MAX;
    std::vector<uint32_t> vertex_of(fst_.states(), kUnseen);
    std::vector<std::pair<uint32_t, uint32_t>> stack;
    auto number = [&](size_t state) {
      if (vertex_of[state] == kUnseen) stack.push_back({vertex_of[state] = uint32_t(vertices.size()), 0}), add_vertex(state);
      return vertex_of[state];
    };
    for (number(fst_.start); !stack.empty();) {
      const auto [vertex, done] = stack.back();
      if (done == vertices[vertex].count) {
        finish(vertex), stack.pop_back();
        continue;
      }
      const size_t edge = vertices[vertex].first + stack.back().second++;
      const uint32_t target = number(edges[edge].target);
      edges[edge].target = target;
    }
  }

  // The new edges lead to OpenFst's states, until `visit_all` turns those into vertices.
  void add_vertex(size_t state) {
    const size_t first = edges.size();
    std::array<uint8_t, Loop::kSize> loop{};
    bool has_loop = false;
    for (size_t i = 0; i < fst_.arcs(state); ++i) {
      const VectorFst::Arc arc = fst_.arc(state, i);
      if (!traced_ && size_t(arc.target) == state && arc.input && arc.input == arc.output && arc.weight == 0)
        loop[arc.input / 8] |= 1 << arc.input % 8, has_loop = true;
      else
        extend({.is_forced = !traced_ && fst_.arcs(state) == 1}, arc);
    }
    vertices.push_back({uint32_t(first), uint32_t(edges.size() - first), fst_.final(state),
                        has_loop ? int32_t(loops.add(text_of(loop.data(), loop.size()))) : -1});
  }

  // An edge that reads nothing takes the key of what must follow it, if there is only one.
  void finish(uint32_t number) {
    Vertex& vertex = vertices[number];
    const auto first = edges.begin() + vertex.first, last = first + vertex.count;
    for (auto edge = first; edge < last; ++edge)
      if (edge->key == kUnkeyed && !traced_) edge->key = vertices[edge->target].only_key;
    // Light arcs come first, as an early answer cuts the rest of a search short.
    auto precedes = [&](const Edge& p, const Edge& q) { return p.key != q.key ? p.key < q.key : label(p).weight() < label(q).weight(); };
    if (!std::is_sorted(first, last, precedes)) std::stable_sort(first, last, precedes);
    const int16_t key = std::isinf(vertex.final) && vertex.count ? first->key : kEndKey;
    if (vertex.loop < 0 && std::all_of(first, last, [&](const Edge& edge) { return edge.key == key && !edge.is_partial; })) vertex.only_key = key;
    finished.push_back(number);
  }

  void extend(Path path, VectorFst::Arc arc) {
    for (;; arc = fst_.arc(arc.target, 0)) {
      if (arc.input) input_[path.reads++] = uint8_t(arc.input);
      if (traced_ && arc.input && !is_continuation(arc.input)) output_[path.writes++] = arc.output ? kPaired : kAlone;
      if (arc.output) output_[path.writes++] = uint8_t(arc.output);
      if ((path.weight += arc.weight) >= ceiling_) return;
      const bool is_alone = ways_in_[arc.target] == 1, in_character = path.reads && path.reads < character_size(input_[0]);
      if (std::max(++path.steps, path.writes) >= kLongestLabel || !std::isinf(fst_.final(arc.target))) break;
      if (fst_.arcs(arc.target) == 1 && (is_alone || in_character || path.is_forced)) {
        path.duplicates = std::max<size_t>(path.duplicates, !is_alone);
        continue;
      }
      // An edge forks inside its first character, unless that duplicates many shared arcs.
      path.duplicates = std::max<size_t>(path.duplicates, !is_alone) * fst_.arcs(arc.target);
      if (!in_character || path.duplicates > kMaxDuplicates) break;
      for (size_t i = 0; i < fst_.arcs(arc.target); ++i) extend(path, fst_.arc(arc.target, i));
      return;
    }
    const bool is_partial = path.reads && path.reads < character_size(input_[0]);
    const int16_t key = !path.reads ? kUnkeyed : is_partial ? input_[0] : key_of(input_, path.reads);
    edges.push_back({add_label(path), uint32_t(arc.target), key, is_partial});
  }

  uint32_t add_label(const Path& path) {
    // The output shares the bytes of the input if one is the start of the other.
    const size_t start = std::memcmp(input_, output_, std::min(path.reads, path.writes)) ? path.reads : 0;
    uint8_t label[Label::kHead + 2 * 256];
    std::memcpy(label, &path.weight, 4);
    label[4] = uint8_t(path.reads), label[5] = uint8_t(path.writes), label[6] = uint8_t(start);
    std::memcpy(label + Label::kHead, input_, path.reads), std::memcpy(label + Label::kHead + start, output_, path.writes);
    return labels.add(text_of(label, Label{label}.size()));
  }

  const VectorFst& fst_;
  const bool traced_;
  const float ceiling_;
  std::vector<uint8_t> ways_in_;
  uint8_t input_[256], output_[256];
};

}  // namespace runtime
