// A string for hot loops. Its appends are inlined, which those of std::string are not, and its
// memory goes on past its end, so that it can be read eight bytes at a time.
#pragma once

#include <cstring>
#include <string_view>
#include <vector>

namespace runtime {

class Buffer {
 public:
  const char* data() const { return memory_.data(); }
  size_t size() const { return size_; }
  operator std::string_view() const { return {data(), size_}; }

  Buffer& clear() { return truncate(0); }
  Buffer& truncate(size_t size) { return size_ = size, *this; }

  // The text must not lie in this buffer.
  Buffer& operator+=(std::string_view text) {
    if (size_ + text.size() + kSlack > memory_.size()) memory_.resize(2 * (size_ + text.size() + kSlack));
    if (!text.empty()) std::memcpy(memory_.data() + size_, text.data(), text.size());
    return size_ += text.size(), *this;
  }
  Buffer& operator+=(char byte) { return *this += std::string_view(&byte, 1); }
  void append(std::string_view text) { *this += text; }

 private:
  static constexpr size_t kSlack = 8;
  std::vector<char> memory_ = std::vector<char>(64);
  size_t size_ = 0;
};

}  // namespace runtime
