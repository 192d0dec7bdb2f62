// Bit sets of the positions in a word, in standard C++. A uint64_t holds 64 positions, and a Wide
// holds 128 for a longer word.
#pragma once

#include <bit>
#include <cstdint>

namespace analogy {

struct Wide {
  uint64_t low, high;

  Wide(uint64_t low = 0, uint64_t high = 0) : low(low), high(high) {}
  explicit operator bool() const { return low | high; }
  explicit operator uint64_t() const { return low; }
  bool operator==(const Wide&) const = default;

  Wide operator~() const { return {~low, ~high}; }
  Wide operator-() const { return ~*this + 1; }
  Wide operator+(Wide o) const { return {low + o.low, high + o.high + (low + o.low < low)}; }
  Wide operator-(Wide o) const { return *this + -o; }
  Wide operator&(Wide o) const { return {low & o.low, high & o.high}; }
  Wide operator|(Wide o) const { return {low | o.low, high | o.high}; }
  Wide operator^(Wide o) const { return {low ^ o.low, high ^ o.high}; }
  Wide operator<<(int n) const { return n > 63 ? Wide{0, low << (n - 64)} : Wide{low << n, high << n | low >> 1 >> (63 - n)}; }
  Wide operator>>(int n) const { return n > 63 ? Wide{high >> (n - 64)} : Wide{low >> n | high << 1 << (63 - n), high >> n}; }
  void operator|=(Wide o) { *this = *this | o; }
  void operator^=(Wide o) { *this = *this ^ o; }
};

// This is faster than std::popcount, which becomes a library call unless the build may assume that
// the processor has a popcount instruction.
inline int count_bits(uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return int(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}
inline int count_bits(Wide bits) { return count_bits(bits.low) + count_bits(bits.high); }

inline int top_bit(uint64_t bits) { return 63 - std::countl_zero(bits); }
inline int top_bit(Wide bits) { return bits.high ? 64 + top_bit(bits.high) : top_bit(bits.low); }

inline uint64_t reverse_bytes(uint64_t x) {
  x = (x & 0x00FF00FF00FF00FF) << 8 | (x >> 8 & 0x00FF00FF00FF00FF);
  return std::rotl((x & 0x0000FFFF0000FFFF) << 16 | (x >> 16 & 0x0000FFFF0000FFFF), 32);
}

inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

}  // namespace analogy
