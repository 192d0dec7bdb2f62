// The little that the kernel must know of UTF-8.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace runtime {

inline const uint8_t* bytes_of(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }
inline std::string_view text_of(const uint8_t* bytes, size_t size) { return {reinterpret_cast<const char*>(bytes), size}; }

inline bool is_continuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }
inline size_t character_size(uint8_t first) { return first < 0xC0 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4; }

// Takes the first character off a text that is not empty. Bad bytes give some code, and no error.
inline uint32_t pop_code(std::string_view& text) {
  const uint8_t* at = bytes_of(text);
  const size_t size = std::min(character_size(at[0]), text.size());
  uint32_t code = size == 1 ? at[0] : at[0] & 0x7F >> size;
  for (size_t i = 1; i < size; ++i) code = code << 6 | (at[i] & 0x3F);
  text.remove_prefix(size);
  return code;
}

inline size_t count_characters(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](uint8_t byte) { return !is_continuation(byte); });
}

// Gives what is left of `text` after the whole characters that start `other` too.
inline std::string_view after_shared_start(std::string_view text, std::string_view other) {
  size_t at = std::mismatch(text.begin(), text.end(), other.begin(), other.end()).first - text.begin();
  while (at && at < text.size() && is_continuation(text[at])) --at;
  return text.substr(at);
}

}  // namespace runtime
