// The numbers that settings.py names and explains.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace filling {

struct Settings {
  const std::map<std::string, std::vector<float>> given;

#define LIST(name) name = given.at(#name)
#define REAL(name) name = given.at(#name)[0]
#define COUNT(name) name = size_t(given.at(#name)[0])
  const std::vector<float> LIST(similarities), LIST(tapers), LIST(other_trait), LIST(differences), LIST(enough_donors),
      LIST(edit_spreads), LIST(edit_dropouts);
  const float REAL(blend_lead), REAL(least_share), REAL(prior_reliability), REAL(least_donor), REAL(form_distance),
      REAL(unmeasured), REAL(neighbour_decay), REAL(neighbour_share), REAL(filled_source), REAL(filled_target),
      REAL(filled_start), REAL(pair_decay), REAL(route_decay), REAL(difference_decay), REAL(least_own_row),
      REAL(like_row), REAL(unlike_row), REAL(filled_likeness), REAL(other_alignment), REAL(strain), REAL(quorum),
      REAL(least_mended), REAL(mended_share), REAL(stem_letter), REAL(lift_prior), REAL(unlikely_lift),
      REAL(likely_lift), REAL(least_crossed), REAL(crossed_decay), REAL(crossed_share), REAL(crossed_floor),
      REAL(unsure), REAL(formal_share), REAL(least_serious), REAL(unseen_letter), REAL(tag_prior), REAL(telling_tag),
      REAL(edit_rate), REAL(least_edit), REAL(least_error), REAL(longest_gradient);
  const size_t COUNT(by_ending), COUNT(by_beginning), COUNT(trials), COUNT(shared_similarity), COUNT(sources),
      COUNT(neighbours), COUNT(relays_tried), COUNT(relays), COUNT(siblings_tried), COUNT(siblings),
      COUNT(sibling_donors), COUNT(least_room), COUNT(widest_difference), COUNT(differences_tried), COUNT(pairs),
      COUNT(pair_donors), COUNT(pair_room), COUNT(difference_donors), COUNT(compared_siblings), COUNT(lemma_equations),
      COUNT(sibling_equations), COUNT(difference_equations), COUNT(crossed_cells), COUNT(formal_donors),
      COUNT(formal_steps), COUNT(shortlist), COUNT(described_forms), COUNT(edited_candidates), COUNT(edited_forms),
      COUNT(edit_epochs), COUNT(edit_steps);
#undef LIST
#undef REAL
#undef COUNT
};

}  // namespace filling
