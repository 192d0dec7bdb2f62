// A Draft is an analogical grid that is still growing. It takes a word only if every rectangle
// stays an analogy. Two checks ensure that without a search for rectangles.
//
// First, each line (a row or a column) has a hashed feature vector, and a word's hash must be the
// sum of those of its row and its column. Second, any two parallel lines have a fixed distance, and
// every two words that face each other across those lines must be that far apart.
#pragma once

#include "grids/words.hpp"

namespace grids {

struct Placed {
  int word, line[2];  // Its row and its column.
};

class Draft {
 public:
  std::vector<Placed> cells;

  explicit Draft(const Words& words) : words_(words), cell_of_(words.size(), -1) {}

  int lines(int axis) const { return int(axes_[axis].count); }
  const Placed* find(int word) const { return cell_of_[word] < 0 ? nullptr : &cells[cell_of_[word]]; }
  uint64_t hash(int axis, int line) const { return axes_[axis].lines[line].hash; }
  size_t filled(int axis, int line) const { return axes_[axis].lines[line].cells.size(); }

  const std::vector<int>& members(int axis, int line) const { return axes_[axis].lines[line].cells; }

  int add_line(int axis, uint64_t hash) {
    Axis& all = axes_[axis];
    if (all.count == all.lines.size()) all.lines.emplace_back();
    Line& line = all.lines[all.count];
    line.hash = hash, line.cells.clear(), line.distances.assign(all.count, 0);
    return int(all.count++);
  }

  int line_with(int axis, uint64_t wanted) const {
    for (int line = 0; line < lines(axis); ++line)
      if (hash(axis, line) == wanted) return line;
    return -1;
  }

  // Puts a word where `line` of `axis` meets the perpendicular line `across`. Axis 0 is the rows.
  // If the word does not fit there, this returns false and changes nothing.
  bool put(int word, int axis, int line, int across) {
    Placed cell{word, {}};
    cell.line[axis] = line, cell.line[!axis] = across;
    if (words_.hashes[word] != hash(0, cell.line[0]) + hash(1, cell.line[1])) return false;
    const Mark before = mark();
    ruler_.hold(words_.texts[word]);
    // Check the line with fewer words first, to find a misfit sooner.
    const int first = filled(0, cell.line[0]) > filled(1, cell.line[1]);
    for (int along : {first, 1 - first})
      for (int number : axes_[along].lines[cell.line[along]].cells)
        if (!keeps_distance(!along, cell.line[!along], cells[number])) return undo(before), false;
    if (cell_of_[word] < 0) cell_of_[word] = int(cells.size());
    for (int along : {0, 1}) axes_[along].lines[cell.line[along]].cells.push_back(int(cells.size()));
    cells.push_back(cell);
    return true;
  }

  struct Mark {
    size_t cells, fixed, lines[2];
  };
  Mark mark() const { return {cells.size(), fixed_.size(), {axes_[0].count, axes_[1].count}}; }

  void undo(Mark to) {
    for (; fixed_.size() > to.fixed; fixed_.pop_back()) *fixed_.back() = 0;
    for (; cells.size() > to.cells; cells.pop_back()) {
      const Placed& cell = cells.back();
      if (size_t(cell_of_[cell.word]) == cells.size() - 1) cell_of_[cell.word] = -1;
      for (int axis : {0, 1}) axes_[axis].lines[cell.line[axis]].cells.pop_back();
    }
    axes_[0].count = to.lines[0], axes_[1].count = to.lines[1];
  }

  // Makes the changes so far final: after this, do not `undo` to a mark that was taken earlier.
  void commit() { fixed_.clear(); }
  void clear() { commit(), undo({}); }

 private:
  struct Line {
    uint64_t hash;
    std::vector<int> cells;
    // The distance to each earlier parallel line, plus one. It is 0 while the distance is unknown.
    std::vector<uint16_t> distances;
  };
  struct Axis {
    std::vector<Line> lines;  // Those past `count` keep their memory for the next grid.
    size_t count = 0;
  };

  bool keeps_distance(int axis, int line, const Placed& other) {
    const int theirs = other.line[axis];
    if (theirs == line) return false;  // The cell is taken.
    uint16_t& known = axes_[axis].lines[std::max(line, theirs)].distances[std::min(line, theirs)];
    const int distance = ruler_.distance(words_.texts[other.word]) + 1;
    if (!known) known = uint16_t(distance), fixed_.push_back(&known);
    return known == distance;
  }

  const Words& words_;
  std::vector<int> cell_of_;
  Axis axes_[2];
  std::vector<uint16_t*> fixed_;
  Ruler ruler_;
};

}  // namespace grids
