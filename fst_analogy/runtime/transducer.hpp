// A transducer in the packed layout, which a search reads where it lies. docs/archive.md has a
// diagram of the bytes, and packer.hpp makes them from an OpenFst transducer.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "runtime/lookahead.hpp"
#include "runtime/utf8.hpp"

namespace runtime {

static_assert(std::endian::native == std::endian::little, "the packed layout is little-endian");

// Nothing in the layout is aligned, so every number is read by copying.
template <class T>
T load(const uint8_t* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

inline void require(bool condition, const char* problem) {
  if (!condition) throw std::invalid_argument(problem);
}

// An arc is filed under a key, which is one byte that stands for the next character of the input.
// Letters of the same script differ in their last byte, so the key is made from that.
constexpr uint8_t kEndKey = 0;
inline uint8_t key_of(const uint8_t* text, size_t size) {
  if (!size) return kEndKey;
  if (text[0] < 0xC0) return text[0];
  return 0xC0 | text[std::min(character_size(text[0]), size) - 1];
}

struct Header {
  uint32_t states, arcs;  // These count the OpenFst transducer, for `info`.
  uint32_t node_bytes, label_bytes, outlines, loops;
  uint8_t arc_size, target_bits, unused[2];
};

// What an arc reads, writes and weighs. Arcs that agree in all three share one label.
struct Label {
  static constexpr size_t kHead = 7;
  const uint8_t* at;

  float weight() const { return load<float>(at); }
  size_t reads() const { return at[4]; }
  size_t writes() const { return at[5]; }
  const uint8_t* input() const { return at + kHead; }
  // Most labels copy what they read, so the output may overlap the input.
  const uint8_t* output() const { return input() + at[6]; }
  size_t size() const { return kHead + std::max(reads(), at[6] + writes()); }
};

struct Arc {
  Label label;
  const uint8_t* target;
};

// A node with a loop may copy any number of bytes before it takes an arc.
struct Loop {
  static constexpr size_t kSize = 32;
  const uint8_t* bytes = nullptr;  // This has a bit for each byte that it copies.

  explicit operator bool() const { return bytes; }
  bool copies(uint8_t byte) const { return bytes[byte / 8] >> byte % 8 & 1; }
};

struct Node {
  enum Flag { kOutline = 1, kFinal = 2, kLoop = 4, kWide = 8, kPartial = 16 };
  static constexpr uint32_t kUnkeyedShift = 5, kMaxUnkeyed = 7, kMaxKeyed = 255;

  const uint8_t *keys, *arcs;
  Loop loop;
  float final = INFINITY;
  // Unkeyed arcs read nothing and may go on in several ways. They come first, and the others are
  // sorted by key and then by weight.
  uint32_t unkeyed, keyed;
  bool has_partial;  // Some arc stops inside a character, and has that one's first byte as its key.

  // Gives the place of the first such key, or else `keyed` or more. It tests eight at a time.
  ALWAYS_INLINE uint32_t find(uint8_t key) const {
    if (keyed > 48) {
      const void* found = std::memchr(keys, key, keyed);
      return found ? uint32_t(static_cast<const uint8_t*>(found) - keys) : keyed;
    }
    constexpr uint64_t ones = 0x0101010101010101;
    for (uint32_t i = 0; i < keyed; i += 8) {
      const uint64_t differences = load<uint64_t>(keys + i) ^ key * ones;
      if (const uint64_t zeros = (differences - ones) & ~differences & ones << 7) return i + std::countr_zero(zeros) / 8;
    }
    return keyed;
  }
};

class Transducer {
 public:
  // The bytes end with this many zeros, so that a search may read in blocks of a fixed size.
  static constexpr size_t kPadding = 32;
  Header header{};

  // The bytes must outlive this object. Everything in them is checked, once, so that no search
  // needs to: a checksum is no proof of sense.
  void open(const uint8_t* data, size_t size) {
    require(size >= sizeof header, "a transducer ends too soon");
    header = load<Header>(data);
    const uint64_t outline_bytes = uint64_t(header.outlines) * sizeof(Outline), loop_bytes = uint64_t(header.loops) * Loop::kSize;
    require(size == sizeof header + outline_bytes + loop_bytes + header.node_bytes + header.label_bytes + kPadding && header.node_bytes,
            "a transducer's parts do not add up to its size");
    require(header.arc_size <= 8 && header.target_bits <= 32 && header.target_bits < 8 * header.arc_size, "a transducer has arcs of an impossible size");
    outlines_ = data + sizeof header, loops_ = outlines_ + outline_bytes;
    nodes_ = loops_ + loop_bytes, labels_ = nodes_ + header.node_bytes;
    arc_mask_ = ~0ull >> (64 - 8 * header.arc_size), target_mask_ = (1ull << header.target_bits) - 1;
    check_arcs(node_starts(), label_starts());
  }

  const uint8_t* start() const { return nodes_; }

  // A plain node has keyed arcs and perhaps an outline, and nothing else.
  static bool is_plain(const uint8_t* at) { return at[0] <= Node::kOutline; }
  static Node plain_node(const uint8_t* at) {
    const uint8_t* keys = at + 2 + 3 * at[0];
    return {.keys = keys, .arcs = keys + at[1], .unkeyed = 0, .keyed = at[1], .has_partial = false};
  }

  ALWAYS_INLINE Node node(const uint8_t* at) const {
    const uint8_t flags = at[0];
    Node node;
    node.has_partial = flags & Node::kPartial, node.unkeyed = flags >> Node::kUnkeyedShift, node.keyed = at[1], at += 2;
    at += 3 * (flags & Node::kOutline);
    if (flags & (Node::kFinal | Node::kLoop | Node::kWide)) {
      if (flags & Node::kFinal) node.final = load<float>(at), at += 4;
      if (flags & Node::kLoop) node.loop = {loops_ + Loop::kSize * number(at)}, at += 3;
      if (flags & Node::kWide) node.unkeyed = load<uint32_t>(at), node.keyed = load<uint32_t>(at + 4), at += 8;
    }
    node.keys = at, node.arcs = at + node.keyed;
    return node;
  }

  Arc arc(const uint8_t* arcs, size_t i) const {
    const uint64_t bits = arc_bits(arcs, i);
    return {{labels_ + (bits >> header.target_bits)}, nodes_ + (bits & target_mask_)};
  }

  // A search asks for this before it reads the rest of a node. Most nodes have none.
  const uint8_t* outline(const uint8_t* node) const {
    return node[0] & Node::kOutline ? outlines_ + sizeof(Outline) * number(node + 2) : nullptr;
  }

 private:
  static size_t number(const uint8_t* at) { return load<uint32_t>(at) & 0xFFFFFF; }
  uint64_t arc_bits(const uint8_t* arcs, size_t i) const { return load<uint64_t>(arcs + i * header.arc_size) & arc_mask_; }
  uint64_t end_of(const Node& node) const {
    return uint64_t(node.keys - nodes_) + node.keyed + (uint64_t(node.unkeyed) + node.keyed) * header.arc_size;
  }

  std::vector<bool> node_starts() const {
    std::vector<bool> starts(header.node_bytes);
    for (uint64_t at = 0; at < header.node_bytes;) {
      const Node own = node(nodes_ + at);
      const uint8_t* own_outline = outline(nodes_ + at);
      starts[at] = true, at = end_of(own);
      require(at <= header.node_bytes, "a node runs past the end");
      require(own.final >= 0, "a transducer has a negative weight");
      require((!own_outline || own_outline < loops_) && (!own.loop || own.loop.bytes < nodes_), "a node refers to nothing");
    }
    return starts;
  }

  std::vector<bool> label_starts() const {
    std::vector<bool> starts(header.label_bytes);
    for (uint64_t at = 0; at < header.label_bytes;) {
      const Label label{labels_ + at};
      starts[at] = true, at += label.size();
      require(at <= header.label_bytes, "a label runs past the end");
      require(label.weight() >= 0, "a transducer has a negative weight");
    }
    return starts;
  }

  void check_arcs(const std::vector<bool>& nodes, const std::vector<bool>& labels) const {
    for (uint64_t at = 0; at < header.node_bytes;) {
      const Node own = node(nodes_ + at);
      for (size_t i = 0; i < size_t(own.unkeyed) + own.keyed; ++i) {
        const uint64_t bits = arc_bits(own.arcs, i), target = bits & target_mask_, label = bits >> header.target_bits;
        require(target < nodes.size() && nodes[target] && label < labels.size() && labels[label], "an arc refers to nothing");
      }
      at = end_of(own);
    }
  }

  const uint8_t *outlines_, *loops_, *nodes_, *labels_;
  uint64_t arc_mask_, target_mask_;
};

}  // namespace runtime
