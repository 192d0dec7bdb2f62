// Fills the grid a column at a time. A pass reads only what the pass before it
// wrote, so the result depends neither on the order of columns nor on the threads.
#pragma once

#include <cstring>

#include "paradigms/features.hpp"

namespace paradigms {

constexpr int kHidden = 64, kSecond = 24;
constexpr size_t kShortlist = 12;

// Wider registers change the speed only: each sum keeps its order.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDE_IF_POSSIBLE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_IF_POSSIBLE
#endif

// The forward pass of the network that ranker.py describes.
class Ranker {
 public:
  std::vector<float> weights;

  WIDE_IF_POSSIBLE float score(const float* x) const {
    float first[kHidden], second[kSecond];
    const float* w = layer<kFeatures, kHidden>(x, weights.data(), first);
    for (float& h : first) h = std::max(h, 0.f);
    w = layer<kHidden, kSecond>(first, w, second);
    float out = w[kSecond];
    for (int i = 0; i < kSecond; ++i) out += std::max(second[i], 0.f) * w[i];
    return out;
  }

 private:
  template <int In, int Out>
  __attribute__((always_inline)) static const float* layer(const float* x, const float* w, float* out) {
    typedef float Lanes __attribute__((vector_size(32), aligned(4), may_alias));
    Lanes sum[Out / 8];
    int active[In], count = 0;
    std::memcpy(sum, w + In * Out, sizeof sum);
    for (int i = 0; i < In; ++i) active[count] = i, count += x[i] != 0;
    for (int k = 0; k < count; ++k) {
      const Lanes* row = reinterpret_cast<const Lanes*>(w + active[k] * Out);
      for (int j = 0; j < Out / 8; ++j) sum[j] += x[active[k]] * row[j];
    }
    std::memcpy(out, sum, sizeof sum);
    return w + (In + 1) * Out;
  }
};

struct RunnerUp {
  int row, column;
  Word form;
  float probability;
};

struct Dissent {
  int row;
  Word form;
  float probability, attested_probability;
};

struct GivenCell {
  int column;
  Word form;
  float confidence;
  bool attested;
};

// What the threads share.
struct Filling {
  Grid grid;
  Ranker ranker;
  std::unique_ptr<Phonotactics> language;
  std::vector<std::vector<RunnerUp>> runners_up;                // By column.
  std::vector<std::vector<std::pair<size_t, Cell>>> pending;  // Likewise.

  // Call when the grid has its attested cells.
  void prepare() {
    runners_up.resize(grid.columns.size());
    pending.resize(grid.columns.size());
    language = std::make_unique<Phonotactics>(grid);
  }

  void end_pass() {
    for (auto& column : pending) {
      for (auto& [index, cell] : column) grid.cells[index] = std::move(cell);
      column = decltype(pending)::value_type();
    }
  }
};

// Each thread has its own.
class CellSolver {
 public:
  std::vector<float> features;  // Of the candidates last proposed.

  explicit CellSolver(Filling& filling) : filling_(filling), grid(filling.grid), differences_(grid) {}

  // Solves a column's cells that are less sure than `settled`.
  void fill_column(int column, float settled, float least_runner_up) {
    const Column& target = grid.columns[column];
    const Part& part = grid.parts[target.part];
    auto& runners_up = filling_.runners_up[column];
    runners_up.clear();
    for (int r : target.open) {
      const Cell& cell = grid.at(r, column);
      if (cell.attested || cell.confidence >= settled) continue;
      aim(target.tags.tags, column, target.part);
      propose(grid.row(r, part));
      const auto& found = rank();
      if (found.empty()) continue;
      float confidence = std::max(found[0].probability, 1e-4f);
      filling_.pending[column].push_back(
          {grid.index(r, column), grid.make_cell(grid.lemmas[r].form, found[0].form, confidence, false)});
      for (size_t i = 1; i < found.size() && i < 3 && found[i].probability >= least_runner_up; ++i)
        runners_up.push_back({r, column, found[i].form, found[i].probability});
    }
    forget_target();
  }

  // Solves each attested cell of a column as if it were empty, and returns those that come out otherwise.
  std::vector<Dissent> solve_attested(int column) {
    const Column& target = grid.columns[column];
    std::vector<Dissent> dissents;
    for (int r : target.attested) {
      aim(target.tags.tags, column, target.part);
      Cell& cell = grid.cells[grid.index(r, column)];
      cell.attested = false, cell.confidence = 0;
      propose_in_grid(r);
      cell.attested = true, cell.confidence = 1;
      const auto& found = rank();
      if (found.empty() || found[0].form == cell.form) continue;
      auto own = std::find_if(found.begin(), found.end(), [&](const Candidate& c) { return c.form == cell.form; });
      dissents.push_back({r, found[0].form, found[0].probability, own == found.end() ? 0 : own->probability});
    }
    return dissents;
  }

  // Its routes hold only until a pass ends.
  void forget_target() { target_.reset(); }

  // Chooses the column that `propose` works on.
  void aim(const std::vector<int>& tags, int column, int part) {
    if (target_ && target_->routes.column == column && &target_->routes.part == &grid.parts[part] &&
        (column >= 0 || target_->routes.tags.hash == TagSet(tags).hash))
      return;
    target_ = std::make_unique<Target>(*this, TagSet(tags), column, part);
  }

  void propose_in_grid(int row) { propose(grid.row(row, target_->routes.part)); }

  std::vector<int> columns_read() const { return target_->routes.columns_read(); }

  // For a row given from outside, with its cells in some columns of the part.
  void propose_for(int row, const Word& lemma, const std::vector<GivenCell>& given) {
    const Part& part = target_->routes.part;
    Cell head{lemma, Signature(lemma, grid.vowels), 1, 0, true};
    std::vector<Cell> cells(part.columns);
    for (const GivenCell& cell : given)
      cells.at(cell.column - part.first_column) = grid.make_cell(lemma, cell.form, cell.confidence, cell.attested);
    propose({row, &head, cells.data(), part.first_column});
  }

  std::vector<Candidate>& candidates() { return ballot_.candidates; }
  void keep_support(bool keep) { ballot_.keep_support = keep; }

  // A softmax over the candidates and "none of these", whose score is 0.
  std::vector<Candidate>& rank() {
    auto& found = ballot_.candidates;
    double total = 1, odds[kShortlist];
    for (size_t i = 0; i < found.size(); ++i)
      total += odds[i] = std::exp(std::clamp<double>(filling_.ranker.score(&features[i * kFeatures]), -50, 50));
    for (size_t i = 0; i < found.size(); ++i) found[i].probability = float(odds[i] / total);
    keep_best(found.size());
    return found;
  }

 private:
  struct Target {
    Routes routes;
    Features features;
    Target(CellSolver& solver, TagSet tags, int column, int part)
        : routes(solver.grid, solver.differences_, std::move(tags), column, part),
          features(solver.grid, *solver.filling_.language, routes) {}
  };

  void propose(const Row& row) {
    ballot_.collect(target_->routes, row, filling_.language->alternations);
    // Only candidates with a fair share of some route's votes are worth describing.
    float most = 0;
    for (const Candidate& candidate : ballot_.candidates) most = std::max(most, candidate.probability);
    const size_t serious = std::count_if(ballot_.candidates.begin(), ballot_.candidates.end(),
                                         [&](const Candidate& c) { return c.probability > 0.003f * most * most; });
    keep_best(std::min(serious, kShortlist));
    target_->features.describe(ballot_, row, features);
  }

  void keep_best(size_t count) {
    auto& found = ballot_.candidates;
    order_.clear();
    for (size_t i = 0; i < found.size(); ++i) order_.push_back({-found[i].probability, int(i)});
    std::sort(order_.begin(), order_.end());
    spare_.clear();
    for (size_t i = 0; i < count; ++i) spare_.push_back(std::move(found[order_[i].second]));
    found.swap(spare_);
  }

  Filling& filling_;
  Grid& grid;
  Differences differences_;
  std::unique_ptr<Target> target_;
  Ballot ballot_{grid};
  std::vector<std::pair<float, int>> order_;
  std::vector<Candidate> spare_;
};

}  // namespace paradigms
