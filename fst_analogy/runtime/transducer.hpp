// Reads an OpenFst vector FST with byte labels into a form that is quick to run.
// Chains of states with one way in and one way out become single arcs that carry
// strings, and a state's copy loops become one set of bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

namespace runtime {

// Checks every count, label, weight and target: a checksum is no proof of sense.
class VectorFst {
 public:
  struct Arc {
    int32_t input, output;
    float weight;
    int32_t target;
  };
  int64_t start;

  VectorFst(const char* data, size_t size) : data_(data), size_(size) {
    size_t at = 0;
    require(read<int32_t>(at) == 2125659606, "an entry is not an FST");
    for (std::string type : {"vector", "standard"}) {
      require(read<int32_t>(at) == int32_t(type.size()) && size - at >= type.size() &&
                  !type.compare(0, type.size(), data + at, type.size()),
              "an FST is not of type vector with standard arcs");
      at += type.size();
    }
    require(read<int32_t>(at) == 2 && read<int32_t>(at) == 0, "an FST has an unknown version or flags");
    read<uint64_t>(at);
    start = read<int64_t>(at);
    const int64_t states = read<int64_t>(at);
    read<int64_t>(at);
    require(size < UINT32_MAX, "an FST is larger than 4 GB");
    require(start >= 0 && start < states && uint64_t(states) <= size / 12, "an FST has a wrong number of states");
    offsets_.reserve(states);
    for (int64_t state = 0; state < states; ++state) {
      offsets_.push_back(uint32_t(at));
      require(read<float>(at) >= 0, "an FST has a negative weight");
      const int64_t arcs = read<int64_t>(at);
      require(arcs >= 0 && uint64_t(arcs) <= (size - at) / sizeof(Arc), "an FST has a wrong number of arcs");
      for (int64_t i = 0; i < arcs; ++i) {
        const Arc arc = read<Arc>(at);
        require(uint32_t(arc.input) < 256 && uint32_t(arc.output) < 256, "an FST has a label that is not a byte");
        require(arc.target >= 0 && arc.target < states, "an FST has an arc to no state");
        require(arc.weight >= 0, "an FST has a negative weight");
      }
    }
    require(at == size, "an FST has bytes after its last state");
  }

  size_t states() const { return offsets_.size(); }
  float final(size_t state) const { return peek<float>(offsets_[state]); }
  size_t arcs(size_t state) const { return peek<int64_t>(offsets_[state] + 4); }
  Arc arc(size_t state, size_t i) const { return peek<Arc>(offsets_[state] + 12 + i * sizeof(Arc)); }

 private:
  static void require(bool condition, const char* problem) {
    if (!condition) throw std::invalid_argument(problem);
  }
  template <class T>
  T peek(size_t at) const {
    T value;
    std::memcpy(&value, data_ + at, sizeof value);
    return value;
  }
  template <class T>
  T read(size_t& at) const {
    require(size_ - at >= sizeof(T), "an FST ends too soon");
    return peek<T>((at += sizeof(T)) - sizeof(T));
  }

  const char* data_;
  size_t size_;
  std::vector<uint32_t> offsets_;
};

struct Transducer {
  struct Arc {
    uint32_t text, reads, writes;  // The input, then the output, at `text` in the pool.
    float weight;
    uint32_t target;
  };
  struct Node {
    uint32_t first, reading, last;  // Arcs that read nothing come first; the rest are sorted by key.
    float final;
    int32_t loop;
  };
  using ByteSet = std::array<bool, 256>;

  std::vector<Node> nodes;
  std::vector<Arc> arcs;
  std::vector<uint8_t> keys;  // The first byte that each arc reads.
  std::vector<ByteSet> loops;
  std::vector<Arc> branches;  // The start state's arcs, in the file's order.
  std::string pool;
  uint32_t start = 0;
  size_t state_count = 0, arc_count = 0;

  void read(const char* data, size_t size) {
    const VectorFst fst(data, size);
    const std::vector<int32_t> node_of = choose_nodes(fst);
    start = node_of[fst.start];
    std::vector<Arc> own;
    std::string written;
    for (size_t state = 0; state < fst.states(); ++state) {
      if (node_of[state] < 0) continue;
      ByteSet loop{};
      bool loops_here = false;
      own.clear();
      for (size_t i = 0; i < fst.arcs(state); ++i) {
        VectorFst::Arc step = fst.arc(state, i);
        if (size_t(step.target) == state && step.input && step.input == step.output && step.weight == 0) {
          loop[step.input] = loops_here = true;
          continue;
        }
        Arc arc{uint32_t(pool.size()), 0, 0, 0, 0};
        for (written.clear();; step = fst.arc(step.target, 0)) {
          if (step.input) pool += char(step.input), ++arc.reads;
          if (step.output) written += char(step.output);
          arc.weight += step.weight;
          if (node_of[step.target] >= 0) break;
        }
        pool += written;
        arc.writes = uint32_t(written.size()), arc.target = node_of[step.target];
        own.push_back(arc);
      }
      if (state == size_t(fst.start)) branches = own;
      add_node(own, fst.final(state), loops_here ? number_of(loop) : -1);
    }
    pool.append(kPadding, '\0');
  }

  // Lets a search copy in fixed-size blocks without reading past the pool.
  static constexpr size_t kPadding = 16;

 private:
  // A state is a node unless it has one arc in, one arc out, and is neither start nor final.
  std::vector<int32_t> choose_nodes(const VectorFst& fst) {
    std::vector<int32_t> node_of(fst.states());
    state_count = fst.states();
    for (size_t state = 0; state < fst.states(); ++state) {
      arc_count += fst.arcs(state);
      for (size_t i = 0; i < fst.arcs(state); ++i) ++node_of[fst.arc(state, i).target];
    }
    int32_t count = 0;
    for (size_t state = 0; state < fst.states(); ++state) {
      const bool link = node_of[state] == 1 && fst.arcs(state) == 1 && std::isinf(fst.final(state));
      node_of[state] = link && state != size_t(fst.start) ? -1 : count++;
    }
    nodes.reserve(count);
    arcs.reserve(arc_count - (fst.states() - count));
    return node_of;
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
    Node node{uint32_t(arcs.size()), uint32_t(arcs.size()), uint32_t(arcs.size() + own.size()), final, loop};
    for (const Arc& arc : own) arcs.push_back(arc), keys.push_back(key(arc)), node.reading += !arc.reads;
    nodes.push_back(node);
  }
};

}  // namespace runtime
