// Proposes and describes the candidates for a column's cells; Python ranks them. A
// pass reads only what the pass before it wrote, so the result depends neither on
// the order of columns nor on the threads.
#pragma once

#include "filling/features.hpp"

namespace filling {

struct GivenCell {
  int column;
  Word form;
  float confidence;
  bool attested;
};

// The state that all threads share.
struct Filling {
  ParadigmGrid grid;
  std::unique_ptr<Phonotactics> language;
  std::vector<std::vector<std::pair<size_t, Cell>>> pending;  // For each column, the cells to write when the pass ends.
  bool with_edits = false;

  // Call when the grid has its cells.
  void prepare() {
    pending.resize(grid.columns.size());
    language = std::make_unique<Phonotactics>(grid);
  }

  std::vector<int> unsettled(int column, float settled) const {
    std::vector<int> rows;
    for (int row : grid.columns[column].open)
      if (const Cell& cell = grid.at(row, column); !cell.attested && cell.confidence < settled) rows.push_back(row);
    return rows;
  }

  void write(int row, int column, const Word& form, float confidence) {
    pending[column].push_back({grid.index(row, column), grid.make_cell(grid.lemmas[row], form, confidence, false)});
  }

  void end_pass() {
    for (auto& column : pending) {
      for (auto& [index, cell] : column) grid.cells[index] = std::move(cell);
      column = decltype(pending)::value_type();
    }
  }
};

// Each thread has its own proposer.
class Proposer {
 public:
  // The candidates of the cells last proposed for, one cell after another.
  std::vector<int> sizes;
  std::vector<Word> forms;
  std::vector<float> features;
  std::vector<std::vector<Support>> support;  // Only `propose_for` fills this.

  explicit Proposer(Filling& filling) : filling_(filling), grid_(filling.grid), differences_(grid_) {}

  // Call this when a pass ends, as the target's routes point to cells that then change.
  void forget_target() { target_.reset(); }

  // Chooses the column to propose for.
  void aim(const std::vector<int>& tags, int column, int part) {
    if (target_ && target_->routes.column == column && &target_->routes.part == &grid_.parts[part] &&
        (column >= 0 || target_->routes.tags.hash == TagSet(tags).hash))
      return;
    target_ = std::make_unique<Target>(*this, TagSet(tags), column, part);
  }

  std::vector<int> columns_read() const { return target_->routes.columns_read(); }

  // With `hidden`, each of these attested cells is solved as if it were empty.
  void propose(const std::vector<int>& rows, bool hidden) {
    clear();
    for (int row : rows) {
      Cell* cell = hidden ? &grid_.cells[grid_.index(row, target_->routes.column)] : nullptr;
      if (cell) cell->attested = false, cell->confidence = 0;
      add({grid_, row, &grid_.lemmas[row]});
      if (cell) cell->attested = true, cell->confidence = 1;
    }
  }

  // Proposes for a row whose cells the caller gives. `row` is -1 for a lemma that the grid lacks.
  void propose_for(int row, const Word& lemma, const std::vector<GivenCell>& given) {
    const Part& part = target_->routes.part;
    Cell head{lemma, Signature(lemma, grid_.vowels, row < 0 ? 0 : grid_.lemmas[row].signature.traits), 1, 0, true};
    std::vector<Cell> cells(part.columns);
    for (const GivenCell& cell : given)
      cells.at(cell.column - part.first_column) = grid_.make_cell(head, cell.form, cell.confidence, cell.attested);
    clear();
    ballot_.keep_support = true;
    add({grid_, row, &head, cells.data(), part.first_column});
  }

 private:
  struct Target {
    Routes routes;
    Describer describer;
    Target(Proposer& owner, TagSet tags, int column, int part)
        : routes(owner.grid_, owner.differences_, std::move(tags), column, part),
          describer(owner.grid_, *owner.filling_.language, routes) {}
  };

  void clear() { sizes.clear(), forms.clear(), features.clear(), support.clear(), ballot_.keep_support = false; }

  void add(const Row& row) {
    ballot_.collect(target_->routes, row, filling_.language->alternations);
    shortlist();
    target_->describer.describe(ballot_, row, filling_.with_edits, features);
    sizes.push_back(int(ballot_.candidates.size()));
    for (Candidate& candidate : ballot_.candidates) {
      forms.push_back(std::move(candidate.form));
      if (ballot_.keep_support) support.push_back(std::move(candidate.support));
    }
  }

  // Only candidates with a fair share of some route's votes are worth describing.
  void shortlist() {
    auto& found = ballot_.candidates;
    order_.clear();
    for (size_t i = 0; i < found.size(); ++i) order_.push_back({-found[i].share, int(i)});
    std::sort(order_.begin(), order_.end());
    spare_.clear();
    for (size_t i = 0; i < std::min(found.size(), grid_.settings->max_candidates); ++i)
      if (-order_[i].first > grid_.settings->min_candidate_share * order_[0].first * order_[0].first)
        spare_.push_back(std::move(found[order_[i].second]));
    found.swap(spare_);
  }

  Filling& filling_;
  ParadigmGrid& grid_;
  Differences differences_;
  std::unique_ptr<Target> target_;
  Ballot ballot_{grid_};
  std::vector<std::pair<float, int>> order_;
  std::vector<Candidate> spare_;
};

}  // namespace filling
