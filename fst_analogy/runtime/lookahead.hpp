// What input can still be read from a state, in outline. A guesser's rules are
// anchored at the word's end, and a prefix is written before the tags are read, so
// most paths fail late; the outline lets a search leave them at once. It may
// admit an input that has no path, but never rejects one that has.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __GNUC__
#define ALWAYS_INLINE [[gnu::always_inline]]
#define NEVER_INLINE [[gnu::noinline]]
#else
#define ALWAYS_INLINE
#define NEVER_INLINE
#endif

namespace runtime {

constexpr int kLastBytes = 7;

// A set of numbers modulo 128. A string's number is a sum over its bytes, so
// putting more bytes in front of a set of strings rotates the set.
struct Sums {
  uint64_t words[2] = {};

  bool operator==(const Sums&) const = default;

  static unsigned of(std::string_view text) {
    unsigned sum = 0;
    for (uint8_t byte : text) sum += (byte * byte + byte * 7u) * 0x9E3779B1u >> 25;
    return sum % 128;
  }
  void add(const Sums& other, unsigned turn) {
    const uint64_t low = other.words[turn / 64], high = other.words[1 - turn / 64];
    turn %= 64;
    words[0] |= low << turn | high >> 1 >> (63 - turn);
    words[1] |= high << turn | low >> 1 >> (63 - turn);
  }
};

// An input is a word, up to its first '<', and then tags.
struct Outline {
  Sums tags;
  uint32_t lengths = 0;            // Of the rest of the word; bit 31 stands for any greater.
  uint32_t last[kLastBytes] = {};  // Its last byte, the one before, and so on, modulo 32.

  static uint32_t bit(uint8_t byte) { return 1u << byte % 32; }
  bool operator==(const Outline&) const = default;

  void add_end() { tags.words[0] |= 1, lengths |= 1; }

  // An arc that reads `text` and leads to `next`, from where all that is left sums to one of `rest`.
  void add_arc(std::string_view text, const Outline& next, const Sums& rest) {
    const size_t cut = text.find('<');
    if (cut != text.npos) {
      tags.add(rest, Sums::of(text.substr(cut)));
      add_letters(text.substr(0, cut), 1);
      return;
    }
    tags.add(next.tags, 0);
    for (int i = 0; i < kLastBytes; ++i) last[i] |= next.last[i];
    add_letters(text, next.lengths);
  }

  // Any number of the bytes in `bits` may come first.
  void add_loop(uint32_t bits) {
    lengths |= -lengths;
    for (int i = 0; i < kLastBytes; ++i)
      if (lengths >> i & 1) last[i] |= bits;
  }

  void admit_all() { std::memset(static_cast<void*>(this), 0xFF, sizeof *this); }

 private:
  void add_letters(std::string_view text, uint32_t after) {
    const uint64_t shifted = uint64_t(after) << std::min<size_t>(text.size(), 31);
    lengths |= uint32_t(shifted) | (shifted >> 31 ? 1u << 31 : 0);
    for (uint32_t near = after & ((1 << kLastBytes) - 1); near; near &= near - 1)
      for (size_t at = std::countr_zero(near), i = text.size(); at < kLastBytes && i > 0;) last[at++] |= bit(text[--i]);
  }
};

static_assert(sizeof(Outline) == 48, "an image holds an outline's bytes as they are");

// The outline of one input.
class Sought {
 public:
  explicit Sought(std::string_view input) {
    const size_t cut = std::min(input.find('<'), input.size());
    word_end_ = reinterpret_cast<const uint8_t*>(input.data()) + cut;
    tags_ = Sums::of(input.substr(cut));
    for (size_t i = 0; i < kLastBytes; ++i) needed_[1 + i] = i < cut ? Outline::bit(input[cut - 1 - i]) : 0;
  }

  // `outline` points to the bytes of one, and `at` is how far the input has been read.
  ALWAYS_INLINE bool may_follow(const uint8_t* outline, const uint8_t* at) const {
    if (at > word_end_) return true;
    const size_t left = std::min<size_t>(word_end_ - at, 31);
    uint32_t masks[1 + kLastBytes], missing = 0;
    std::memcpy(masks, outline + offsetof(Outline, lengths), sizeof masks);
    if (!(masks[0] >> left & 1) || !has_tags(outline, tags_)) return false;
    // Only the bytes that are still to be read count. This has no branch, so it is done in a step.
    static constexpr uint32_t kWindow[2 * (1 + kLastBytes)] = {~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u};
    const uint32_t* counts = kWindow + kLastBytes - std::min<size_t>(left, kLastBytes);
    for (int i = 0; i < 1 + kLastBytes; ++i) missing |= counts[i] & needed_[i] & ~masks[i];
    return !missing;
  }

  static bool has_tags(const uint8_t* outline, unsigned sum) { return outline[sum / 8] >> sum % 8 & 1; }

 private:
  const uint8_t* word_end_;
  unsigned tags_;
  uint32_t needed_[1 + kLastBytes] = {};  // These line up with `lengths` and `last`.
};

}  // namespace runtime
