// The second step of packing: works out what may still be read from each vertex of a graph.
#pragma once

#include "runtime/graph.hpp"

namespace runtime {

class Outliner {
 public:
  std::vector<Outline> outlines;

  // A vertex comes after its targets, so only a graph with cycles needs a second sweep.
  explicit Outliner(const Graph& graph)
      : outlines(graph.vertices.size()), graph_(graph), rest_(outlines.size()), place_(outlines.size()), changed_in_(outlines.size()) {
    for (size_t i = 0; i < place_.size(); ++i) place_[graph.finished[i]] = uint32_t(i);
    for (uint8_t sweep = 1; sweep < kMaxSweeps; ++sweep) {
      bool is_stable = true;
      for (const uint32_t vertex : graph.finished)
        if ((sweep == 1 || has_news(vertex, sweep)) && update(vertex)) changed_in_[vertex] = sweep, is_stable = false;
      if (is_stable || !has_cycle_) return;
    }
    for (Outline& outline : outlines) outline.admit_all();
  }

 private:
  static constexpr uint8_t kMaxSweeps = 40;

  bool leads_back(uint32_t vertex, const Graph::Edge& edge) const { return place_[edge.target] >= place_[vertex]; }

  bool has_news(uint32_t vertex, uint8_t sweep) const {
    const Graph::Edge* first = graph_.edges.data() + graph_.vertices[vertex].first;
    return std::any_of(first, first + graph_.vertices[vertex].count,
                       [&](const Graph::Edge& edge) { return changed_in_[edge.target] + leads_back(vertex, edge) >= sweep; });
  }

  bool update(uint32_t number) {
    const Graph::Vertex& vertex = graph_.vertices[number];
    Outline outline = outlines[number];
    Sums sums = rest_[number];
    if (!std::isinf(vertex.final)) outline.add_end(), sums.words[0] |= 1;
    bool is_cyclic = false;
    for (uint32_t i = 0; i < vertex.count; ++i) {
      const Graph::Edge& edge = graph_.edges[vertex.first + i];
      const std::string_view text = text_of(graph_.label(edge).input(), graph_.label(edge).reads());
      outline.add_arc(text, outlines[edge.target], rest_[edge.target]);
      sums.add(rest_[edge.target], Sums::of(text));
      is_cyclic |= leads_back(number, edge);
    }
    has_cycle_ |= is_cyclic;
    // Without this, the lengths and sums of a cycle would take many sweeps to settle.
    if (is_cyclic || vertex.loop >= 0) outline.add_loop(0), sums = {{~0ull, ~0ull}};
    if (vertex.loop >= 0) {
      const Loop loop{bytes_of(graph_.loops.bytes) + vertex.loop};
      uint32_t bits = 0;
      for (int byte = 0; byte < 256; ++byte) bits |= loop.copies(byte) ? Outline::bit(byte) : 0;
      outline.add_loop(bits);
      if (loop.copies('<')) outline.admit_all();
    }
    const bool has_changed = !(outline == outlines[number] && sums == rest_[number]);
    outlines[number] = outline, rest_[number] = sums;
    return has_changed;
  }

  const Graph& graph_;
  std::vector<Sums> rest_;  // These are the sums of all that may still be read, letters and tags.
  std::vector<uint32_t> place_;
  std::vector<uint8_t> changed_in_;
  bool has_cycle_ = false;
};

}  // namespace runtime
