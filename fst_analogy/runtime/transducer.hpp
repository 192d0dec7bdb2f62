// Reads an OpenFst vector FST with byte labels into a form that is quick to run.
// Chains of states with one way in and one way out become single arcs that carry
// strings, and a state's copy loops become one set of bytes.
#pragma once

#include <array>
#include <cmath>
#include <new>

#include "runtime/lookahead.hpp"
#include "runtime/vector_fst.hpp"

namespace runtime {

// A search waits mostly for memory, so all that it needs of a node lies in one piece:
// the node, each arc's first byte, the arcs, and their strings.
struct Transducer {
  struct Arc {
    uint32_t target, text;  // The input, then the output, lie `text` bytes after the arc.
    float weight;
    uint16_t reads, writes;

    const char* input() const { return reinterpret_cast<const char*>(this) + text; }
  };
  struct Node {
    Outline outline;
    float final;
    uint32_t idle, count;  // Arcs that read nothing come first; the rest are sorted by key.
    int32_t loop;          // -1 for none.

    const uint8_t* keys() const { return reinterpret_cast<const uint8_t*>(this + 1); }
    const Arc* arcs() const { return reinterpret_cast<const Arc*>(keys() + (count + 3) / 4 * 4); }
  };
  using ByteSet = std::array<bool, 256>;

  const Node& node(uint32_t at) const { return *reinterpret_cast<const Node*>(&memory_[at]); }

  std::vector<ByteSet> loops;
  uint32_t start = 0;
  size_t state_count = 0, arc_count = 0;

  // If `traced`, each character read is noted in the output: by kPaired if its arc also writes, else by kAlone.
  static constexpr char kPaired = 1, kAlone = 2;

  void read(const char* data, size_t size, bool inverted = false, bool traced = false) {
    const VectorFst fst(data, size, inverted);
    const std::vector<int32_t> order = node_states(fst);
    std::vector<int32_t> node_of(fst.states(), -1);
    for (size_t i = 0; i < order.size(); ++i) node_of[order[i]] = int32_t(i);
    memory_.reserve((order.size() * (sizeof(Node) + 12) + arc_count * (sizeof(Arc) + 4)) / sizeof(uint64_t));
    std::vector<uint32_t> places;
    std::vector<Arc> own;
    std::string pool, written;
    for (const size_t state : order) {
      ByteSet loop{};
      bool loops_here = false;
      own.clear(), pool.clear();
      for (size_t i = 0; i < fst.arcs(state); ++i) {
        VectorFst::Arc step = fst.arc(state, i);
        if (!traced && size_t(step.target) == state && step.input && step.input == step.output && step.weight == 0) {
          loop[step.input] = loops_here = true;
          continue;
        }
        Arc arc{0, uint32_t(pool.size()), 0, 0, 0};
        for (written.clear();; step = fst.arc(step.target, 0)) {
          if (step.input) pool += char(step.input);
          if (traced && step.input && (step.input & 0xC0) != 0x80) written += step.output ? kPaired : kAlone;
          if (step.output) written += char(step.output);
          arc.weight += step.weight;
          if (node_of[step.target] >= 0) break;
        }
        if (std::max(pool.size() - arc.text, written.size()) > UINT16_MAX) continue;  // No word is so long.
        arc.reads = uint16_t(pool.size() - arc.text), pool += written;
        arc.writes = uint16_t(written.size()), arc.target = node_of[step.target];
        own.push_back(arc);
      }
      places.push_back(add_node(own, pool, fst.final(state), loops_here ? number_of(loop) : -1));
    }
    memory_.resize(memory_.size() + kPadding / sizeof(uint64_t));
    outline(places);
    start = places[node_of[fst.start]];
    for (const uint32_t at : places)
      for (uint32_t i = 0; i < node(at).count; ++i) const_cast<Arc&>(node(at).arcs()[i]).target = places[node(at).arcs()[i].target];
  }

  // Lets a search copy in fixed-size blocks without reading past the end.
  static constexpr size_t kPadding = 16;

 private:
  // A state is a node unless it has one arc in, one arc out, and is neither start nor final.
  // These come in topological order but for cycles, and only if the start leads to them.
  std::vector<int32_t> node_states(const VectorFst& fst) {
    std::vector<uint8_t> ways_in(fst.states()), seen(fst.states());
    state_count = fst.states();
    for (size_t state = 0; state < fst.states(); ++state) {
      arc_count += fst.arcs(state);
      for (size_t i = 0; i < fst.arcs(state); ++i) {
        uint8_t& ways = ways_in[fst.arc(state, i).target];
        ways += ways < 2;
      }
    }
    std::vector<int32_t> order;
    std::vector<std::pair<int32_t, uint32_t>> stack{{int32_t(fst.start), fst.arcs(fst.start)}};
    for (seen[fst.start] = 1; !stack.empty();) {
      auto& [state, left] = stack.back();
      if (!left) {
        order.push_back(state), stack.pop_back();
        continue;
      }
      int32_t target = fst.arc(state, --left).target;
      while (!seen[target] && ways_in[target] == 1 && fst.arcs(target) == 1 && std::isinf(fst.final(target)))
        target = fst.arc(target, 0).target;
      if (!seen[target]) seen[target] = 1, stack.push_back({target, fst.arcs(target)});
    }
    std::reverse(order.begin(), order.end());
    return order;
  }

  // Sweeps from the last node to the first until nothing changes. Only cycles need
  // a second sweep.
  void outline(const std::vector<uint32_t>& places) {
    std::vector<Sums> rest(places.size());
    std::vector<uint8_t> changed_in(places.size(), 0);
    for (uint8_t sweep = 1; sweep < 40; ++sweep) {
      bool stable = true;
      for (size_t n = places.size(); n-- > 0;) {
        const Arc *first = node(places[n]).arcs(), *last = first + node(places[n]).count;
        auto is_news = [&](const Arc& arc) { return changed_in[arc.target] + (arc.target <= n) >= sweep; };
        if ((sweep == 1 || std::any_of(first, last, is_news)) && outline_node(n, places, rest)) changed_in[n] = sweep, stable = false;
      }
      if (stable) return;
    }
    for (const uint32_t at : places) const_cast<Node&>(node(at)).outline.admit_all();
  }

  bool outline_node(size_t n, const std::vector<uint32_t>& places, std::vector<Sums>& rest) {
    Node& node = const_cast<Node&>(this->node(places[n]));
    Outline outline = node.outline;
    Sums sums = rest[n];
    if (!std::isinf(node.final)) outline.add_end(), sums.words[0] |= 1;
    bool cyclic = node.loop >= 0;
    for (uint32_t i = 0; i < node.count; ++i) {
      const Arc& arc = node.arcs()[i];
      const std::string_view text(arc.input(), arc.reads);
      outline.add_arc(text, this->node(places[arc.target]).outline, rest[arc.target]);
      sums.add(rest[arc.target], Sums::of(text));
      cyclic |= arc.target <= n;
    }
    if (cyclic) outline.add_loop(0), sums = {{~0ull, ~0ull}};  // Or these would take many sweeps.
    if (node.loop >= 0) {
      const ByteSet& loop = loops[node.loop];
      uint32_t bits = 0;
      for (int byte = 0; byte < 256; ++byte) bits |= loop[byte] ? Outline::bit(byte) : 0;
      outline.add_loop(bits);
      if (loop['<']) outline.admit_all();
    }
    const bool changed = outline != node.outline || std::memcmp(&sums, &rest[n], sizeof sums);
    node.outline = outline, rest[n] = sums;
    return changed;
  }

  int32_t number_of(const ByteSet& loop) {
    for (size_t i = 0; i < loops.size() && i < 16; ++i)
      if (loops[i] == loop) return int32_t(i);
    loops.push_back(loop);
    return int32_t(loops.size() - 1);
  }

  uint32_t add_node(std::vector<Arc>& own, const std::string& pool, float final, int32_t loop) {
    auto key = [&](const Arc& arc) { return arc.reads ? uint8_t(pool[arc.text]) : uint8_t(0); };
    // Light arcs first: an early answer cuts the rest of the search short.
    std::sort(own.begin(), own.end(), [&](const Arc& p, const Arc& q) {
      return key(p) != key(q) ? key(p) < key(q) : p.weight != q.weight ? p.weight < q.weight : p.text < q.text;
    });
    const size_t at = memory_.size(), count = own.size();
    const size_t size = sizeof(Node) + (count + 3) / 4 * 4 + count * sizeof(Arc) + pool.size();
    if (at + size > UINT32_MAX) throw std::invalid_argument("an FST is too large");
    memory_.resize(at + (size + sizeof(uint64_t) - 1) / sizeof(uint64_t));
    Node* node = new (&memory_[at]) Node{{}, final, 0, uint32_t(count), loop};
    for (size_t i = 0; i < count; ++i) {
      const_cast<uint8_t*>(node->keys())[i] = key(own[i]), node->idle += !own[i].reads;
      own[i].text += uint32_t((count - i) * sizeof(Arc));
      new (const_cast<Arc*>(node->arcs()) + i) Arc(own[i]);
    }
    pool.copy(reinterpret_cast<char*>(const_cast<Arc*>(node->arcs()) + count), pool.size());
    return uint32_t(at);
  }

  std::vector<uint64_t> memory_;
};

}  // namespace runtime
