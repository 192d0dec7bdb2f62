// A view of an OpenFst vector FST with byte labels, in its binary format.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/transducer.hpp"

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

  VectorFst(const char* data, size_t size, bool inverted) : data_(data), size_(size), inverted_(inverted) {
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
  Arc arc(size_t state, size_t i) const {
    const Arc arc = peek<Arc>(offsets_[state] + 12 + i * sizeof(Arc));
    return inverted_ ? Arc{arc.output, arc.input, arc.weight, arc.target} : arc;
  }

 private:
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
  bool inverted_;
  std::vector<uint32_t> offsets_;
};

inline void check_fst(const char* data, size_t size) { VectorFst(data, size, false); }

}  // namespace runtime
