// Stores each distinct string once, end to end with the others.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace runtime {

// No string that is added may be the start of another, as their lengths are not stored.
class Interner {
 public:
  std::string bytes;

  // Gives the string's offset in `bytes`.
  uint32_t add(std::string_view text) {
    const uint32_t hash = uint32_t(std::hash<std::string_view>()(text)) | 1;
    size_t at = (hash >> 1) & (slots_.size() - 1);
    for (; slots_[at].hash; at = (at + 1) & (slots_.size() - 1))
      if (slots_[at].hash == hash && !bytes.compare(slots_[at].offset, text.size(), text)) return slots_[at].offset;
    if (bytes.size() + text.size() > UINT32_MAX) throw std::invalid_argument("an FST is too large");
    const uint32_t offset = uint32_t(bytes.size());
    slots_[at] = {hash, offset}, bytes += text;
    if (2 * ++count_ > slots_.size()) grow();
    return offset;
  }

 private:
  struct Slot {
    uint32_t hash, offset;  // A free slot has the hash 0.
  };

  void grow() {
    std::vector<Slot> wider(4 * slots_.size());
    for (const Slot& slot : slots_) {
      size_t at = (slot.hash >> 1) & (wider.size() - 1);
      while (slot.hash && wider[at].hash) at = (at + 1) & (wider.size() - 1);
      if (slot.hash) wider[at] = slot;
    }
    slots_.swap(wider);
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  size_t count_ = 0;
};

}  // namespace runtime
