// Turns an OpenFst transducer into the packed layout of transducer.hpp.
#pragma once

#include "runtime/outliner.hpp"

namespace runtime {

class Packer {
 public:
  Packer(const VectorFst& fst, bool traced, float ceiling) : graph_(fst, traced, ceiling), states_(fst.states()) { choose_outlines(); }

  std::string bytes() const {
    Header header{uint32_t(states_), uint32_t(graph_.arc_count)};
    header.label_bytes = uint32_t(graph_.labels.bytes.size());
    header.outlines = uint32_t(outlines_.bytes.size() / sizeof(Outline)), header.loops = uint32_t(graph_.loops.bytes.size() / Loop::kSize);
    const std::vector<uint32_t> offsets = place_nodes(header);
    std::string out;
    out.reserve(sizeof header + outlines_.bytes.size() + graph_.loops.bytes.size() + header.node_bytes + header.label_bytes + Transducer::kPadding);
    (out.append(reinterpret_cast<const char*>(&header), sizeof header) += outlines_.bytes) += graph_.loops.bytes;
    for (size_t number = 0; number < offsets.size(); ++number) {
      const Graph::Vertex& vertex = graph_.vertices[number];
      append_node(out, number);
      for (uint32_t i = 0; i < vertex.count; ++i) {
        const Graph::Edge& edge = graph_.edges[vertex.first + i];
        append(out, uint64_t(edge.label) << header.target_bits | offsets[edge.target], header.arc_size);
      }
    }
    (out += graph_.labels.bytes).append(Transducer::kPadding, '\0');
    return out;
  }

 private:
  static constexpr uint32_t kMaxNumber = 0xFFFFFF, kNone = UINT32_MAX;

  static void append(std::string& out, uint64_t number, size_t size) { out.append(reinterpret_cast<const char*>(&number), size); }

  // An outline is large, and only pays where a search may have taken a wrong turn: after an arc
  // that has a rival for the same input.
  void choose_outlines() {
    const Outliner outliner(graph_);
    outline_of_.assign(graph_.vertices.size(), kNone);
    for (const Graph::Vertex& vertex : graph_.vertices) {
      const Graph::Edge* edges = graph_.edges.data() + vertex.first;
      for (uint32_t i = 0; i < vertex.count; ++i) {
        const bool shares_key = (i && edges[i - 1].key == edges[i].key) || (i + 1 < vertex.count && edges[i + 1].key == edges[i].key);
        const bool has_rival = vertex.loop >= 0 || shares_key || (edges[i].key == Graph::kUnkeyed && vertex.count > 1);
        const uint32_t target = edges[i].target;
        if (has_rival && outline_of_[target] == kNone && edges[i].key != kEndKey && outlines_.bytes.size() / sizeof(Outline) < kMaxNumber)
          outline_of_[target] = outlines_.add({reinterpret_cast<const char*>(&outliner.outlines[target]), sizeof(Outline)}) / sizeof(Outline);
      }
    }
  }

  // Gives each node's offset, with the smallest arcs that can hold a label and a target.
  std::vector<uint32_t> place_nodes(Header& header) const {
    require(header.loops <= kMaxNumber, "an FST is too large");
    std::vector<uint32_t> offsets(graph_.vertices.size());
    std::string head;
    uint64_t heads = 0;
    for (size_t number = 0; number < offsets.size(); ++number) {
      head.clear(), append_node(head, number);
      offsets[number] = uint32_t(heads), heads += head.size();
    }
    uint64_t size = 0;
    do size = heads + graph_.edges.size() * ++header.arc_size, header.target_bits = uint8_t(std::bit_width(size));
    while (header.target_bits + int(std::bit_width(header.label_bytes | 1)) > 8 * header.arc_size);
    require(size <= UINT32_MAX, "an FST is too large");
    header.node_bytes = uint32_t(size);
    for (size_t number = 0; number < offsets.size(); ++number) offsets[number] += graph_.vertices[number].first * header.arc_size;
    return offsets;
  }

  // Writes all of a node but its arcs.
  void append_node(std::string& out, size_t number) const {
    const Graph::Vertex& vertex = graph_.vertices[number];
    const Graph::Edge *first = graph_.edges.data() + vertex.first, *last = first + vertex.count;
    const Graph::Edge* first_keyed = std::find_if(first, last, [](const Graph::Edge& edge) { return edge.key != Graph::kUnkeyed; });
    const size_t unkeyed = first_keyed - first, keyed = last - first_keyed;
    const bool has_outline = outline_of_[number] != kNone, is_final = !std::isinf(vertex.final), has_loop = vertex.loop >= 0;
    const bool is_wide = unkeyed > Node::kMaxUnkeyed || keyed > Node::kMaxKeyed;
    const bool has_partial = std::any_of(first, last, [](const Graph::Edge& edge) { return edge.is_partial; });
    const size_t flags = has_partial * Node::kPartial | has_outline * Node::kOutline | is_final * Node::kFinal | has_loop * Node::kLoop;
    append(out, is_wide ? flags | Node::kWide : flags | unkeyed << Node::kUnkeyedShift | keyed << 8, 2);
    if (has_outline) append(out, outline_of_[number], 3);
    if (is_final) append(out, std::bit_cast<uint32_t>(vertex.final), 4);
    if (has_loop) append(out, vertex.loop / Loop::kSize, 3);
    if (is_wide) append(out, uint64_t(keyed) << 32 | unkeyed, 8);
    for (const Graph::Edge* edge = first_keyed; edge < last; ++edge) out += char(edge->key);
  }

  const Graph graph_;
  const size_t states_;
  Interner outlines_;
  std::vector<uint32_t> outline_of_;
};

inline std::string pack(const char* data, size_t size, bool inverted, bool traced, float ceiling) {
  return Packer(VectorFst(data, size, inverted), traced, ceiling).bytes();
}

}  // namespace runtime
