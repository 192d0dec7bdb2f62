// Finds the routes into one target column: which cells of a row to start from, and which donors
// make the same step. settings.py explains the terms.
#pragma once

#include <unordered_map>

#include "filling/donors.hpp"

namespace filling {

using ColumnPair = std::pair<int, int>;

// The pairs of attested columns that have a given tag difference.
class Differences {
 public:
  explicit Differences(const ParadigmGrid& grid) : grid_(grid) {
    for (size_t c = 0; c < grid.columns.size(); ++c)
      if (!grid.columns[c].attested.empty()) entry(numbering_, by_hash_, grid.columns[c].tags.hash) = int(c);
  }

  const std::vector<ColumnPair>& pairs(uint64_t difference) {
    auto [found, fresh] = cache_.try_emplace(difference);
    if (fresh)
      for (int source : by_hash_) {
        int number = numbering_.find(grid_.columns[source].tags.hash + difference);
        if (number >= 0 && grid_.columns[by_hash_[number]].part == grid_.columns[source].part)
          found->second.push_back({source, by_hash_[number]});
      }
    return found->second;
  }

  // Queries can ask for any number of differences, so the cache must not grow without a bound.
  void trim() {
    if (cache_.size() > 50000) cache_.clear();
  }

 private:
  const ParadigmGrid& grid_;
  Numbering numbering_;
  std::vector<int> by_hash_;
  std::unordered_map<uint64_t, std::vector<ColumnPair>> cache_;
};

struct DifferenceRoute {
  int source;
  Donors donors;
  std::vector<ColumnPair> pairs;  // Those nearest to the target come first.
  std::vector<float> closeness;
  float weight = 0;
};

class Routes {
 public:
  const TagSet tags;
  const int column;  // This is -1 for a tag set that the grid lacks.
  const Part& part;
  Donors attested, filled;   // The column's own cells, as donors for equations that start from the lemma.
  std::vector<int> sources;  // The other columns, nearest first.
  std::vector<float> distance;
  std::vector<int> relays, neighbours;
  std::vector<DifferenceRoute> differences;

  Routes(const ParadigmGrid& grid, Differences& index, TagSet target, int column, int part_number)
      : tags(std::move(target)), column(column), part(grid.parts[part_number]), attested(grid), filled(grid), grid_(grid),
        settings_(*grid.settings), rows_(grid.columns[column >= 0 ? column : part.first_column].open), siblings_(part.columns) {
    if (column >= 0) read_column();
    order_sources();
    for (int source : sources) {
      if (grid.columns[source].attested.empty()) continue;
      if (neighbours.size() < settings_.max_neighbours) neighbours.push_back(source);
      if (relays.size() < settings_.relays_tried && !attested.empty()) relays.push_back(source);
    }
    auto worth = [&](int source) { return sibling(source).reliability * mean_confidence(source); };
    std::stable_sort(relays.begin(), relays.end(), [&](int p, int q) { return worth(p) > worth(q); });
    relays.resize(std::min(relays.size(), settings_.max_relays));
    find_differences(index);
  }

  float distance_to(int source) const { return distance[source - part.first_column]; }

  // The columns of a row that are read even where they are not attested.
  std::vector<int> columns_read() const {
    std::vector<int> columns = relays;
    columns.insert(columns.end(), neighbours.begin(), neighbours.end());
    for (const DifferenceRoute& route : differences) {
      columns.push_back(route.source);
      for (auto [from, to] : route.pairs)
        if (&grid_.parts[grid_.columns[from].part] == &part) columns.insert(columns.end(), {from, to});
    }
    return columns;
  }

  // The donors from another column to the target.
  const Donors& sibling(int source) {
    auto& table = siblings_[source - part.first_column];
    if (table) return *table;
    table = std::make_unique<Donors>(grid_);
    // In a wide grid a table serves few cells, and must not cost much more than they do.
    const int room = int(std::clamp(settings_.voters_by_ending * rows_.size() / part.columns, settings_.min_sibling_donors, table->window()));
    if (column >= 0) {
      for (int row : grid_.columns[column].attested)
        if (grid_.at(row, source).attested && table->donors.size() < settings_.max_sibling_donors) add(*table, row, source, column, 1);
      add_half_attested(*table, source, column, 1, std::max(0, room - int(table->donors.size())));
    }
    table->finish(room / 3);
    return *table;
  }

 private:
  void read_column() {
    const Column& own = grid_.columns[column];
    for (int row : own.attested) attested.add(row, grid_.lemmas[row], grid_.at(row, column), grid_.at(row, column).confidence);
    for (int row : own.open)
      if (const Cell& cell = grid_.at(row, column); !cell.attested) filled.add(row, grid_.lemmas[row], cell, cell.confidence);
    attested.finish(settings_.max_held_out_donors);
    filled.finish(settings_.max_held_out_donors / 2);
    if (attested.donors.size() >= settings_.min_donors_to_share_metric) filled.metric = attested.metric;
  }

  // Columns are near when their tags are, and when their forms are.
  void order_sources() {
    for (int source = part.first_column; source < part.first_column + part.columns; ++source) {
      distance.push_back(tags.distance(grid_.columns[source].tags) + settings_.default_form_distance);
      if (source != column) sources.push_back(source);
    }
    auto nearer = [&](int p, int q) { return std::pair{distance_to(p), p} < std::pair{distance_to(q), q}; };
    if (sources.size() > settings_.max_source_columns) {
      std::nth_element(sources.begin(), sources.begin() + settings_.max_source_columns, sources.end(), nearer);
      sources.resize(settings_.max_source_columns);
    }
    const size_t step = std::max<size_t>(1, rows_.size() / 6);
    for (int source : sources) {
      float changed = 3, rows = 1;
      for (size_t i = 0; column >= 0 && i < rows_.size(); i += step) {
        WordView a = grid_.at(rows_[i], source).form, b = grid_.at(rows_[i], column).form;
        if (a.empty() || b.empty()) continue;
        int longer = int(std::max(a.size(), b.size()));
        changed += std::max(0, longer - common_prefix(a, b) - common_suffix(a, b)), ++rows;
      }
      distance[source - part.first_column] += settings_.distance_per_letter * changed / rows - settings_.default_form_distance;
    }
    std::sort(sources.begin(), sources.end(), nearer);
  }

  float mean_confidence(int source) const {
    float sum = 0, rows = 0;
    for (size_t i = 0; i < rows_.size(); i += std::max<size_t>(1, rows_.size() / 16))
      sum += grid_.at(rows_[i], source).confidence, ++rows;
    return sum / std::max(rows, 1.f);
  }

  void add(Donors& table, int row, int from, int to, float weight) const {
    const Cell &a = grid_.at(row, from), &b = grid_.at(row, to);
    table.add(row, a, b, weight * a.confidence * b.confidence);
  }

  // Adds about `room` rows that attest one of two columns and have the other filled.
  void add_half_attested(Donors& table, int from, int to, float weight, int room) const {
    const auto &targets = grid_.columns[to].attested, &origins = grid_.columns[from].attested;
    auto take = [&](const std::vector<int>& rows, int other, size_t count, float share) {
      count = std::min(count, rows.size());
      for (size_t i = 0; i < count; ++i) {
        int row = rows[i * rows.size() / count];
        if (!grid_.at(row, other).attested) add(table, row, from, to, weight * share);
      }
      return int(count);
    };
    room -= take(targets, from, room * 2 / 3, settings_.filled_source_weight);
    take(origins, to, room, settings_.filled_target_weight);
  }

  void find_differences(Differences& index) {
    // A column with many donors of its own needs little from others.
    const auto& enough = settings_.difference_steps;
    const auto keep = size_t(settings_.max_differences[std::upper_bound(enough.begin(), enough.end(), attested.donors.size()) - enough.begin()]);
    size_t tried = 0;
    index.trim();
    for (int source : sources) {
      const Column& from = grid_.columns[source];
      auto [gained, lost] = tags.difference(from.tags);
      if (size_t(std::max(gained, lost)) > settings_.max_differing_tags || gained + lost == 0 || mean_confidence(source) == 0) continue;
      if (differences.size() >= 2 * keep || ++tried > settings_.differences_tried) break;
      DifferenceRoute route = make_route(source, index.pairs(tags.hash - from.tags.hash));
      if (!route.pairs.empty()) differences.push_back(std::move(route));
    }
    std::stable_sort(differences.begin(), differences.end(),
                     [](const auto& p, const auto& q) { return p.weight > q.weight; });
    if (differences.size() > keep) differences.erase(differences.begin() + keep, differences.end());
  }

  DifferenceRoute make_route(int source, const std::vector<ColumnPair>& pairs) const {
    DifferenceRoute route{source, Donors(grid_), {}, {}};
    std::vector<std::pair<float, ColumnPair>> ranked;
    for (ColumnPair pair : pairs) {
      const Column& to = grid_.columns[pair.second];
      bool same_part = &grid_.parts[to.part] == &part;
      if (pair.second != column)
        ranked.push_back({same_part ? distance_to(pair.second) : tags.distance(to.tags) + settings_.default_form_distance, pair});
    }
    const auto kept = ranked.begin() + std::min(ranked.size(), settings_.max_pairs);
    std::partial_sort(ranked.begin(), kept, ranked.end());
    ranked.erase(kept, ranked.end());
    for (auto [away, pair] : ranked) {
      float closeness = std::exp(-settings_.pair_decay * (away - ranked[0].first));
      route.pairs.push_back(pair);
      route.closeness.push_back(closeness);
      if (route.donors.donors.size() >= settings_.max_difference_donors) continue;
      size_t both = 0;
      for (int row : grid_.columns[pair.second].attested)
        if (grid_.at(row, pair.first).attested && ++both <= settings_.max_attested_pair_donors)
          add(route.donors, row, pair.first, pair.second, closeness);
      add_half_attested(route.donors, pair.first, pair.second, closeness, int(settings_.max_pair_donors - std::min(both, settings_.max_pair_donors)));
    }
    route.donors.finish(settings_.max_pair_donors);
    route.weight = route.donors.reliability * mean_confidence(source) * std::exp(-settings_.route_decay * distance_to(source));
    return route;
  }

  const ParadigmGrid& grid_;
  const Settings& settings_;
  const std::vector<int>& rows_;  // The rows to fill.
  std::vector<std::unique_ptr<Donors>> siblings_;
};

}  // namespace filling
