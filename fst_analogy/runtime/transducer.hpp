// Reads an OpenFst vector FST with byte labels into a form that is quick to run.
// Chains of states with one way in and one way out become single arcs that carry
// strings, and a state's copy loops become one set of bytes.
#pragma once

#include <array>
#include <cmath>

#include "runtime/lookahead.hpp"
#include "runtime/vector_fst.hpp"

namespace runtime {

struct Transducer {
  struct Arc {
    uint32_t text, reads, writes;  // The input, then the output, at `text` in the pool.
    float weight;
    uint32_t target;
  };
  struct alignas(64) Node {
    Outline outline;
    uint32_t first, reading, last;  // Arcs that read nothing come first; the rest are sorted by key.
    float final;
  };
  using ByteSet = std::array<bool, 256>;

  std::vector<Node> nodes;
  std::vector<Arc> arcs;
  std::vector<uint8_t> keys;  // The first byte that each arc reads.
  std::vector<ByteSet> loops;
  std::vector<int32_t> loop_of;  // For each node; -1 for none.
  std::string pool;
  uint32_t start = 0;
  size_t state_count = 0, arc_count = 0;

  // If `traced`, each character read is noted in the output: by kPaired if its arc also writes, else by kAlone.
  static constexpr char kPaired = 1, kAlone = 2;

  void read(const char* data, size_t size, bool inverted = false, bool traced = false) {
    const VectorFst fst(data, size, inverted);
    const std::vector<int32_t> order = node_states(fst);
    std::vector<int32_t> node_of(fst.states(), -1);
    for (size_t i = 0; i < order.size(); ++i) node_of[order[i]] = int32_t(i);
    start = node_of[fst.start];
    std::vector<Arc> own;
    std::string written;
    for (const size_t state : order) {
      ByteSet loop{};
      bool loops_here = false;
      own.clear();
      for (size_t i = 0; i < fst.arcs(state); ++i) {
        VectorFst::Arc step = fst.arc(state, i);
        if (!traced && size_t(step.target) == state && step.input && step.input == step.output && step.weight == 0) {
          loop[step.input] = loops_here = true;
          continue;
        }
        Arc arc{uint32_t(pool.size()), 0, 0, 0, 0};
        for (written.clear();; step = fst.arc(step.target, 0)) {
          if (step.input) pool += char(step.input), ++arc.reads;
          if (traced && step.input && (step.input & 0xC0) != 0x80) written += step.output ? kPaired : kAlone;
          if (step.output) written += char(step.output);
          arc.weight += step.weight;
          if (node_of[step.target] >= 0) break;
        }
        pool += written;
        arc.writes = uint32_t(written.size()), arc.target = node_of[step.target];
        own.push_back(arc);
      }
      add_node(own, fst.final(state), loops_here ? number_of(loop) : -1);
    }
    pool.append(kPadding, '\0');
    outline();
  }

  // Lets a search copy in fixed-size blocks without reading past the pool.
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
    nodes.reserve(order.size());
    return order;
  }

  // Sweeps from the last node to the first until nothing changes. Only cycles need
  // a second sweep.
  void outline() {
    std::vector<Sums> rest(nodes.size());
    std::vector<uint8_t> changed_in(nodes.size(), 0);
    for (uint8_t sweep = 1; sweep < 40; ++sweep) {
      bool stable = true;
      for (size_t n = nodes.size(); n-- > 0;) {
        const Arc *first = arcs.data() + nodes[n].first, *last = arcs.data() + nodes[n].last;
        auto is_news = [&](const Arc& arc) { return changed_in[arc.target] + (arc.target <= n) >= sweep; };
        if ((sweep == 1 || std::any_of(first, last, is_news)) && outline_node(n, rest)) changed_in[n] = sweep, stable = false;
      }
      if (stable) return;
    }
    for (Node& node : nodes) node.outline.admit_all();
  }

  bool outline_node(size_t n, std::vector<Sums>& rest) {
    const Node& node = nodes[n];
    Outline outline = node.outline;
    Sums sums = rest[n];
    if (!std::isinf(node.final)) outline.add_end(), sums.words[0] |= 1;
    bool cyclic = loop_of[n] >= 0;
    for (uint32_t i = node.first; i < node.last; ++i) {
      const Arc& arc = arcs[i];
      const std::string_view text(pool.data() + arc.text, arc.reads);
      outline.add_arc(text, nodes[arc.target].outline, rest[arc.target]);
      sums.add(rest[arc.target], Sums::of(text));
      cyclic |= arc.target <= n;
    }
    if (cyclic) outline.add_loop(0), sums = {{~0ull, ~0ull}};  // Or these would take many sweeps.
    if (loop_of[n] >= 0) {
      const ByteSet& loop = loops[loop_of[n]];
      uint32_t bits = 0;
      for (int byte = 0; byte < 256; ++byte) bits |= loop[byte] ? Outline::bit(byte) : 0;
      outline.add_loop(bits);
      if (loop['<']) outline.admit_all();
    }
    const bool changed = outline != node.outline || std::memcmp(&sums, &rest[n], sizeof sums);
    nodes[n].outline = outline, rest[n] = sums;
    return changed;
  }

  int32_t number_of(const ByteSet& loop) {
    for (size_t i = 0; i < loops.size() && i < 16; ++i)
      if (loops[i] == loop) return int32_t(i);
    loops.push_back(loop);
    return int32_t(loops.size() - 1);
  }

  void add_node(std::vector<Arc>& own, float final, int32_t loop) {
    auto key = [&](const Arc& arc) { return arc.reads ? uint8_t(pool[arc.text]) : uint8_t(0); };
    // Light arcs first: an early answer cuts the rest of the search short.
    std::sort(own.begin(), own.end(), [&](const Arc& p, const Arc& q) {
      return key(p) != key(q) ? key(p) < key(q) : p.weight != q.weight ? p.weight < q.weight : p.text < q.text;
    });
    Node node{{}, uint32_t(arcs.size()), uint32_t(arcs.size()), uint32_t(arcs.size() + own.size()), final};
    loop_of.push_back(loop);
    for (const Arc& arc : own) arcs.push_back(arc), keys.push_back(key(arc)), node.reading += !arc.reads;
    nodes.push_back(node);
  }
};

}  // namespace runtime
