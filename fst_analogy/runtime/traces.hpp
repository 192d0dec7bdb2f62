// Reads the marks in the output of a traced transducer, which graph.hpp describes.
#pragma once

#include <string>
#include <vector>

#include "runtime/graph.hpp"

namespace runtime {

struct Traced {
  size_t input;  // This is the number of the query that it answers.
  float weight;
  std::string text;
  // After each character read, from the last one back, the path writes this many symbols without
  // reading. A tag is one symbol.
  std::vector<uint32_t> idle_steps;
};

inline Traced untrace(size_t input, float weight, std::string_view output) {
  Traced found{input, weight, {}, {0}};
  bool in_tag = false, is_paired = false;
  for (const char byte : output) {
    if (byte == Graph::kPaired || byte == Graph::kAlone) {
      found.idle_steps.push_back(0), is_paired = byte == Graph::kPaired && !in_tag;
      continue;
    }
    found.text += byte;
    if (!in_tag && !is_continuation(byte)) found.idle_steps.back() += !is_paired, is_paired = false;
    in_tag = byte == '<' || (in_tag && byte != '>');
  }
  std::reverse(found.idle_steps.begin(), found.idle_steps.end());
  return found;
}

// This is the order of `lt-proc`. It keeps its paths in a queue, and each idle step sends one to
// the back.
inline void sort_as_queued(std::vector<Traced>& paths) {
  std::stable_sort(paths.begin(), paths.end(),
                   [](const Traced& a, const Traced& b) { return a.weight != b.weight ? a.weight < b.weight : a.idle_steps < b.idle_steps; });
}

}  // namespace runtime
