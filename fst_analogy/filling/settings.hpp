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
  const std::vector<float> LIST(similarities), LIST(full_weight_letters), LIST(trait_mismatch_factors),
      LIST(max_differences), LIST(difference_steps), LIST(edit_initial_ranges), LIST(edit_dropouts);
  const float REAL(min_metric_lead), REAL(likelihood_smoothing), REAL(prior_reliability), REAL(min_donor_weight),
      REAL(distance_per_letter), REAL(default_form_distance), REAL(neighbour_decay), REAL(neighbour_share),
      REAL(filled_source_weight), REAL(filled_target_weight), REAL(filled_start_weight), REAL(pair_decay),
      REAL(route_decay), REAL(difference_decay), REAL(min_own_row_weight), REAL(like_row_bonus),
      REAL(unlike_row_penalty), REAL(filled_likeness_weight), REAL(other_alignment_weight), REAL(cost_penalty),
      REAL(quorum), REAL(min_mended_share), REAL(mended_share), REAL(stem_letter_weight), REAL(lift_smoothing),
      REAL(max_mended_lift), REAL(min_replacing_lift), REAL(min_crossed_confidence), REAL(crossed_decay),
      REAL(crossed_share), REAL(min_crossed_share), REAL(max_unsure_share), REAL(formal_share),
      REAL(min_candidate_share), REAL(unseen_letter_probability), REAL(tag_smoothing), REAL(max_tag_rate),
      REAL(edit_learning_rate), REAL(max_gradient_norm), REAL(min_edit_error), REAL(edit_smoothing);
  const size_t COUNT(max_held_out_donors), COUNT(voters_by_ending), COUNT(voters_by_beginning),
      COUNT(min_donors_to_share_metric), COUNT(max_source_columns), COUNT(max_neighbours), COUNT(siblings_tried),
      COUNT(max_siblings), COUNT(relays_tried), COUNT(max_relays), COUNT(max_sibling_donors),
      COUNT(min_sibling_donors), COUNT(max_differing_tags), COUNT(differences_tried), COUNT(max_pairs),
      COUNT(max_attested_pair_donors), COUNT(max_pair_donors), COUNT(max_difference_donors), COUNT(compared_siblings),
      COUNT(max_lemma_equations), COUNT(max_sibling_equations), COUNT(max_difference_equations),
      COUNT(max_crossed_cells), COUNT(formal_donors), COUNT(max_formal_steps), COUNT(max_candidates),
      COUNT(max_ngram_forms), COUNT(max_edit_candidates), COUNT(max_edit_forms), COUNT(max_edit_epochs),
      COUNT(max_edit_steps);
#undef LIST
#undef REAL
#undef COUNT
};

}  // namespace filling
