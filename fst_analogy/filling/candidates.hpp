// Proposes forms for one cell, by solving equations along every route.
#pragma once

#include "equations/solver.hpp"
#include "filling/alternations.hpp"
#include "filling/routes.hpp"

namespace filling {

// The kinds of route, by where an equation starts and who its donors are. features.py names them.
enum Route { kLemma, kFilledRows, kSibling, kRelay, kDifference, kOwnRow, kNeighbour, kFormal, kMended, kCrossed, kRoutes };

// One candidate's votes on one kind of route. Each route adds its weight times the candidate's share.
struct Votes {
  float plain = 0, similar = 0, alike = 0;  // Donors count equally; by their similarity; by that and their rows' likeness.
  float strongest = 0;                      // The largest vote from any one route.
  float nearest = 0;                        // The similarity of its best donor, as a share of the route's best.
  float donors = 0;
  float cost = 0;                           // The cost of the cheapest equation that gives it.
};

// An analogy `a : b :: c : x` whose solution is the candidate. `explain` shows these.
struct Support {
  Route kind;
  Word a, b, c;
  float weight;
};

struct Candidate {
  Word form;
  Votes votes[kRoutes];
  float share = 0;  // A rough score for the shortlist: its share of the votes, summed over the routes.
  std::vector<Support> support;
};

// The votes that one kind of route has cast for all candidates together.
struct Turnout {
  float weight = 0, strongest = 0, nearest = 0, donors = 0;
};

// Collects the candidates for one cell, and the votes for each.
class Ballot {
 public:
  std::vector<Candidate> candidates;
  Turnout turnout[kRoutes];
  std::vector<int> siblings;  // The row's attested columns, with the most reliable first.
  bool keep_support = false;

  explicit Ballot(const ParadigmGrid& grid) : grid_(grid), settings_(*grid.settings) {}

  void collect(Routes& routes, const Row& row, const Alternations& alternations) {
    candidates.clear(), hashes_.clear();
    std::fill_n(turnout, int(kRoutes), Turnout{});
    choose_siblings(routes, row);
    vote(kLemma, routes.attested, *row.lemma, 1, row);
    vote(kFilledRows, routes.filled, *row.lemma, 1, row);
    for (int source : siblings) vote(kSibling, routes.sibling(source), row[source], 1, row);
    for (int source : routes.relays)
      if (!row[source].attested) vote(kRelay, routes.sibling(source), row[source], row[source].confidence, row);
    for (const DifferenceRoute& route : routes.differences) {
      const Cell& start = row[route.source];
      float weight = sureness(start) * std::exp(-settings_.difference_decay * routes.distance_to(route.source));
      if (weight <= 0) continue;
      vote(kDifference, route.donors, start, weight, row);
      vote_within_row(routes, route, row, weight);
    }
    // Near columns often coincide, and they give an answer where nothing else does.
    for (int source : routes.neighbours) {
      const Cell& cell = row[source];
      float weight = cell.confidence * std::exp(-settings_.neighbour_decay * routes.distance_to(source));
      if (weight > 0) single_vote(kNeighbour, cell.form, weight, cell.confidence, 0, cell, cell, cell);
    }
    for (Candidate& candidate : candidates)
      for (int kind = 0; kind < kFormal; ++kind) {
        const Votes& votes = candidate.votes[kind];
        if (votes.donors <= 0) continue;
        const float share = (votes.plain + votes.similar + votes.alike) / 3 / (turnout[kind].weight + 1e-9f);
        candidate.share += share * (kind == kNeighbour ? settings_.neighbour_share : 1);
      }
    if (is_unsure()) {
      solve_formally(routes.attested, *row.lemma, row);
      if (!siblings.empty()) solve_formally(routes.sibling(siblings[0]), row[siblings[0]], row);
    }
    mend_leaders(row, alternations);
    cross_leader(routes, row);
  }

 private:
  struct Tally {
    float plain = 0, similar = 0, alike = 0, nearest = 0;
    const Donor* donor = nullptr;
  };

  float sureness(const Cell& cell) const { return cell.attested ? 1 : settings_.filled_start_weight * cell.confidence; }

  void choose_siblings(Routes& routes, const Row& row) {
    siblings.clear();
    for (int source : routes.sources) {
      if (row[source].attested) siblings.push_back(source);
      if (siblings.size() == settings_.siblings_tried) break;
    }
    std::stable_sort(siblings.begin(), siblings.end(),
                     [&](int p, int q) { return routes.sibling(p).reliability > routes.sibling(q).reliability; });
    siblings.resize(std::min(siblings.size(), settings_.max_siblings));
  }

  Candidate& candidate(const Word& form) {
    const size_t hash = std::hash<WordView>()(form);
    for (size_t i = 0; i < hashes_.size(); ++i)
      if (hashes_[i] == hash && candidates[i].form == form) return candidates[i];
    hashes_.push_back(hash);
    return candidates.emplace_back(Candidate{form, {}, 0, {}});
  }

  // This is above 1 if the donor's row has the same affixes as this row in its attested columns.
  float likeness(const Row& row, int donor_row) const {
    float product = 1;
    for (size_t i = 0; i < siblings.size() && i < settings_.compared_siblings; ++i) {
      const Cell& theirs = grid_.at(donor_row, siblings[i]);
      float sure = theirs.confidence * (theirs.attested ? 1 : settings_.filled_likeness_weight);
      product *= theirs.affixes == row[siblings[i]].affixes ? 1 + settings_.like_row_bonus * sure : 1 - settings_.unlike_row_penalty * sure;
    }
    return product;
  }

  // A homonym would be the nearest donor of all, though it has a row of its own because it inflects otherwise.
  bool is_homonym(const Donor& donor, const Cell& start, const Row& row) const {
    return donor.signature.ending == start.signature.ending && donor.row != row.number &&
           grid_.lemmas[donor.row].form == row.lemma->form;
  }

  void vote(Route kind, const Donors& table, const Cell& start, float trust, const Row& row) {
    if (table.empty() || trust <= 0) return;
    if (tallies_.size() < table.patterns.size()) tallies_.resize(table.patterns.size());
    voted_.clear();
    table.near(start.signature, [&](const Donor& donor) {
      if (donor.row == row.number && kind != kDifference) return;
      if (is_homonym(donor, start, row)) return;
      float similarity = (*table.metric)(Overlap(start.signature, donor.signature));
      // Only routes from the lemma compare rows. The others square the similarity, to favour the nearest donors.
      float alike = kind <= kFilledRows ? likeness(row, donor.row) : similarity;
      const float own = table.weight_for(donor, start.signature);
      for (int i = 0; i < donor.count; ++i) {
        Tally& tally = tallies_[donor.patterns[i]];
        float weight = own * (i ? settings_.other_alignment_weight : 1);
        if (!tally.donor) voted_.push_back(donor.patterns[i]);
        tally.plain += weight, tally.similar += weight * similarity, tally.alike += weight * similarity * alike;
        if (weight * similarity > tally.nearest) tally.nearest = weight * similarity, tally.donor = &donor;
      }
    });
    solve_and_count(kind, table, start, trust * table.reliability * table.reliability);
    for (int pattern : voted_) tallies_[pattern] = {};
  }

  // Solves the equations that got the most votes, and gives those votes to their solutions.
  void solve_and_count(Route kind, const Donors& table, const Cell& start, float weight) {
    fitting_.clear();
    for (int pattern : voted_)
      if (table.patterns[pattern].fits(start.form)) fitting_.push_back({-tallies_[pattern].alike, pattern});
    std::sort(fitting_.begin(), fitting_.end());
    solved_.clear();
    Tally total;
    const size_t room = kind == kLemma        ? settings_.max_lemma_equations
                        : kind == kDifference ? settings_.max_difference_equations
                                              : settings_.max_sibling_equations;
    for (size_t i = 0, found = 0; i < fitting_.size() && found < room && i < 3 * room; ++i) {
      int pattern = fitting_[i].second, cost = table.patterns[pattern].solve(start.form, form_);
      if (cost < 0 || form_.empty() || form_.size() > kMaxWord) continue;
      ++found;
      int number = int(&candidate(form_) - candidates.data());
      auto same = std::find_if(solved_.begin(), solved_.end(), [&](const Solved& s) { return s.candidate == number; });
      Solved& solved = same == solved_.end() ? solved_.emplace_back(Solved{number, cost, {}}) : *same;
      solved.cost = std::min(solved.cost, cost);
      const Tally& tally = tallies_[pattern];
      const float ease = 1 / (1 + settings_.cost_penalty * cost);
      for (Tally* sum : {&solved.tally, &total}) {
        sum->plain += ease * tally.plain, sum->similar += ease * tally.similar, sum->alike += ease * tally.alike;
        if (ease * tally.nearest > sum->nearest) sum->nearest = ease * tally.nearest, sum->donor = tally.donor;
      }
    }
    if (solved_.empty()) return;
    // A route counts for little where few of its donors have an equation that solves.
    weight *= total.plain / (total.plain + settings_.quorum);
    for (const Solved& solved : solved_) {
      const Tally& tally = solved.tally;
      count(kind, candidates[solved.candidate], weight,
            {tally.plain / total.plain, tally.similar / total.similar, tally.alike / total.alike, 0,
             tally.nearest / total.nearest, tally.plain, float(solved.cost)},
            *tally.donor->a, *tally.donor->b, start);
    }
    count_turnout(kind, weight, total.nearest, total.plain);
  }

  // Takes the donor from two other cells of the same row, as these have the right stem and the right class.
  void vote_within_row(const Routes& routes, const DifferenceRoute& route, const Row& row, float trust) {
    float best = settings_.min_own_row_weight;
    ColumnPair chosen{-1, -1};
    for (size_t i = 0; i < route.pairs.size(); ++i) {
      auto [from, to] = route.pairs[i];
      if (&grid_.parts[grid_.columns[from].part] != &routes.part) continue;
      float weight = route.closeness[i] * sureness(row[from]) * sureness(row[to]);
      if (weight > best) best = weight, chosen = route.pairs[i];
    }
    if (chosen.first < 0) return;
    const Cell &a = row[chosen.first], &b = row[chosen.second], &c = row[route.source];
    // Any stretch that C shares with A belongs to the stem, so the coarsest reading that fits is safest.
    Alignment readings[3];
    for (int i = 0, count = alignments(a.form, b.form, grid_.vowels, readings); i < count; ++i) {
      int cost = Pattern(a.form, b.form, readings[i], grid_.vowels).solve(c.form, form_);
      if (cost < 0 || form_.empty() || form_.size() > kMaxWord) continue;
      float weight = trust * best * route.donors.reliability / (1 + settings_.cost_penalty * cost);
      return single_vote(kOwnRow, form_, weight, best, cost, a, b, c);
    }
  }

  bool is_unsure() const {
    float most = 0, all = 0;
    for (const Candidate& candidate : candidates) most = std::max(most, candidate.share), all += candidate.share;
    return most <= settings_.max_unsure_share * all;
  }

  // The Levenshtein automata need no alignment, so they can place a change where no pattern does.
  void solve_formally(const Donors& table, const Cell& start, const Row& row) {
    nearest_.clear();
    table.near(start.signature, [&](const Donor& donor) {
      const float similarity = (*table.metric)(Overlap(start.signature, donor.signature));
      if (donor.row != row.number && !is_homonym(donor, start, row))
        nearest_.push_back({-similarity * table.weight_for(donor, start.signature), &donor});
    });
    const auto last = nearest_.begin() + std::min(nearest_.size(), settings_.formal_donors);
    std::partial_sort(nearest_.begin(), last, nearest_.end());
    std::vector<Neighbour> none;
    for (auto at = nearest_.begin(); at != last; ++at) {
      const Cell &a = *at->second->a, &b = *at->second->b;
      if (!solve(a.form, b.form, start.form, none, 1, settings_.max_formal_steps, solutions_) || solutions_.empty()) continue;
      const auto& [cost, form] = solutions_[0];
      if (form.empty() || cost >= kUncut) continue;
      const float nearness = at->first / nearest_[0].first, weight = nearness / (1 + settings_.cost_penalty * (cost / kPiece));
      single_vote(kFormal, form, weight, nearness, cost / kPiece, a, b, start);
      candidate(form).share += settings_.formal_share * weight;
    }
  }

  // Adds a variant of each strong candidate, with the letters of its suffix adapted to their context.
  void mend_leaders(const Row& row, const Alternations& alternations) {
    for (size_t i = 0, proposed = candidates.size(); i < proposed; ++i) {
      const float weight = candidates[i].share;
      if (weight < settings_.min_mended_share) continue;
      form_ = candidates[i].form;
      const float gain = alternations.mend(form_, common_prefix(form_, row.lemma->form));
      if (gain <= 0) continue;
      const Cell unmended{candidates[i].form};
      single_vote(kMended, form_, weight, gain / 4, 0, unmended, unmended, unmended);
      candidate(form_).share += settings_.mended_share * weight;
    }
  }

  // Joins the start of another cell's form to the leader's ending, as that cell may show a stem change or a prefix.
  void cross_leader(const Routes& routes, const Row& row) {
    if (candidates.empty()) return;
    const Cell leader{std::max_element(candidates.begin(), candidates.end(), [](const auto& p, const auto& q) {
                        return p.share < q.share;
                      })->form};
    const Alignment ours = align(row.lemma->form, leader.form, grid_.vowels);
    auto cross = [&](int source, bool both_ways) {
      const Cell& other = row[source];
      if (other.confidence < settings_.min_crossed_confidence) return;
      // Both forms are cut after the last letter of the lemma that both keep.
      size_t here = 0, there = 0;
      for (Block q : align(row.lemma->form, other.form, grid_.vowels))
        for (Block p : ours)
          if (int end = std::min(p.a + p.length, q.a + q.length); end > std::max(p.a, q.a))
            here = p.b + end - p.a, there = q.b + end - q.a;
      const WordView left = WordView(leader.form).substr(0, here), other_left = WordView(other.form).substr(0, there);
      const WordView right = WordView(leader.form).substr(here), other_right = WordView(other.form).substr(there);
      if (left == other_left || right == other_right || leader.form.size() + other.form.size() > kMaxWord) return;
      const float weight = other.confidence * std::exp(-settings_.crossed_decay * routes.distance_to(source));
      for (int way = 0; way <= int(both_ways); ++way) {
        form_.assign(way ? left : other_left).append(way ? other_right : right);
        single_vote(kCrossed, form_, weight, other.attested ? 1 : 0.5f * other.confidence, way, other, other, other);
        candidate(form_).share += settings_.crossed_share * weight + settings_.min_crossed_share;
      }
    };
    for (size_t i = 0; i < siblings.size() && i < settings_.max_crossed_cells; ++i) cross(siblings[i], false);
    for (size_t i = 0; i < routes.neighbours.size() && routes.attested.donors.size() < settings_.max_crossed_cells; ++i)
      cross(routes.neighbours[i], true);
  }

  void single_vote(Route kind, const Word& form, float weight, float sure, int cost, const Cell& a, const Cell& b,
                   const Cell& c) {
    count(kind, candidate(form), weight, {1, 1, sure, 0, sure, sure, float(cost)}, a, b, c);
    count_turnout(kind, weight, sure, sure);
  }

  void count(Route kind, Candidate& to, float weight, const Votes& shares, const Cell& a, const Cell& b, const Cell& c) {
    Votes& votes = to.votes[kind];
    votes.cost = votes.donors > 0 ? std::min(votes.cost, shares.cost) : shares.cost;
    votes.plain += weight * shares.plain, votes.similar += weight * shares.similar, votes.alike += weight * shares.alike;
    votes.strongest = std::max(votes.strongest, weight * shares.similar);
    votes.nearest = std::max(votes.nearest, shares.nearest);
    votes.donors += shares.donors;
    if (keep_support && kind < kMended) to.support.push_back({kind, a.form, b.form, c.form, weight * shares.similar});
  }

  void count_turnout(Route kind, float weight, float nearest, float donors) {
    Turnout& all = turnout[kind];
    all.weight += weight, all.donors += donors;
    all.strongest = std::max(all.strongest, weight), all.nearest = std::max(all.nearest, nearest);
  }

  struct Solved {
    int candidate, cost;
    Tally tally;
  };
  const ParadigmGrid& grid_;
  const Settings& settings_;
  std::vector<std::pair<float, const Donor*>> nearest_;
  std::vector<Solution> solutions_;
  std::vector<Tally> tallies_;
  std::vector<size_t> hashes_;  // These are of the candidates' forms.
  std::vector<int> voted_;
  std::vector<std::pair<float, int>> fitting_;
  std::vector<Solved> solved_;
  Word form_;
};

}  // namespace filling
