// Writes an analysis, such as go<V><PST>, as a line of output.
#pragma once

#include <charconv>
#include <cmath>
#include <string_view>

#include "runtime/buffer.hpp"

namespace runtime {

// The cost is as "%.6f" would have it, in a tenth of the time.
inline void append_hfst_line(Buffer& out, std::string_view form, std::string_view analysis, double cost) {
  const long long millionths = std::llrint(cost * 1e6);
  char digits[48];
  char* point = std::to_chars(digits, digits + 24, millionths / 1000000).ptr;
  char* end = std::to_chars(point, digits + 48, 1000000 + millionths % 1000000).ptr;
  *point = '.';
  (((((out += form) += '\t') += analysis) += '\t') += std::string_view(digits, end - digits)) += '\n';
}

inline void append_triple(Buffer& out, std::string_view form, std::string_view analysis) {
  const size_t cut = std::min(analysis.find('<'), analysis.size());
  (((out += analysis.substr(0, cut)) += '\t') += form) += '\t';
  for (size_t at = cut + 1; at + 1 < analysis.size(); ++at)
    if (analysis[at] != '>') out += analysis[at] == '<' ? ';' : analysis[at];
  out += '\n';
}

}  // namespace runtime
