// Defines words as the kernels see them, which is as strings of code points, and ways to hash them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace analogy {

using Word = std::u32string;
using WordView = std::u32string_view;

// Equals limits.MAX_WORD, which every caller checks first.
constexpr int kMaxWord = 255;

inline uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ (value + 0x632BE59BD9B4E019ull)) * 0x9E3779B97F4A7C15ull;
  return hash ^ (hash >> 29);
}

inline uint64_t mix(uint64_t hash, WordView text) {
  for (char32_t c : text) hash = mix(hash, c);
  return mix(hash, uint64_t{0});
}

inline int common_prefix(WordView a, WordView b) {
  return int(std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
}

inline int common_suffix(WordView a, WordView b) {
  return int(std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
}

inline bool starts_with(WordView text, WordView part) { return common_prefix(part, text) == int(part.size()); }
inline bool ends_with(WordView text, WordView part) { return common_suffix(part, text) == int(part.size()); }

class Vowels {
 public:
  Vowels() = default;
  explicit Vowels(const Word& vowels) {
    for (char32_t c : vowels) {
      if (c >= table_.size()) table_.resize(c + 1);
      table_[c] = 1;
    }
  }
  bool operator()(char32_t c) const { return c < table_.size() && table_[c]; }

 private:
  std::vector<uint8_t> table_;
};

// Gives each distinct 64-bit hash a number: 0, 1, 2 and so on, in the order of adding. It is used
// in place of a standard hash map, so that results never depend on that map's iteration order.
class Numbering {
 public:
  Numbering() : slots_(16) {}
  int size() const { return size_; }
  int find(uint64_t key) const { return slots_[probe(key)].number; }

  int add(uint64_t key) {
    size_t at = probe(key);
    if (slots_[at].number >= 0) return slots_[at].number;
    slots_[at] = {key, size_};
    if (size_t(++size_) * 2 > slots_.size()) {
      std::vector<Slot> old(slots_.size() * 4);
      old.swap(slots_);
      for (const Slot& slot : old)
        if (slot.number >= 0) slots_[probe(slot.key)] = slot;
    }
    return size_ - 1;
  }

 private:
  struct Slot {
    uint64_t key = 0;
    int number = -1;
  };
  size_t probe(uint64_t key) const {
    size_t mask = slots_.size() - 1, at = (key * 0x9E3779B97F4A7C15ull >> 32) & mask;
    while (slots_[at].number >= 0 && slots_[at].key != key) at = (at + 1) & mask;
    return at;
  }
  std::vector<Slot> slots_;
  int size_ = 0;
};

// Returns the element of `values` that belongs to a hash. A new hash gets a default element.
template <class T>
T& entry(Numbering& numbering, std::vector<T>& values, uint64_t key) {
  size_t number = numbering.add(key);
  if (number == values.size()) values.emplace_back();
  return values[number];
}

}  // namespace analogy
