"""The numbers that steer filling. The ranker is fitted to them, so a change needs a refit.

An empty cell is the *target*. Its candidates solve equations `A : B :: C : x`. `C` is the lemma or
another cell of the target's row, and the pair `A : B` is a *donor*, which votes for its solution.
A *route* is one choice of `C` together with a table of donors.
"""

from typing import NamedTuple


class Similarity(NamedTuple):
    """What the log of a donor's vote gains for each thing that its `A` shares with `C`."""

    ending: float
    """For each letter at the end."""
    beginning: float
    """For each letter at the start."""
    vowels: float
    """For each vowel, counted from the end."""
    shape: float
    """For each letter from the end that is a vowel in both words, or a consonant in both."""


class FillSettings(NamedTuple):
    # Tables of donors.
    similarities: tuple[Similarity, ...] = (
        Similarity(1.0, 0.3, 0.9, 0.3),
        Similarity(1.9, 0.1, 0.5, 0.3),
        Similarity(0.8, 0.1, 2.8, 0.7),
        Similarity(0.5, 2.6, 0.3, 0.2),
        Similarity(0.7, 0.9, 0.9, 1.0),
    )
    """The first is the default. The others stress endings, harmony, prefixes and templates. Each
    table uses the one under which its donors best predict each other."""
    full_weight_letters: Similarity = Similarity(4, 1, 1, 3)
    """After this many shared letters of each kind, a further one counts half."""
    min_metric_lead: float = 0.7
    """Another similarity replaces the default only if it gains this much log likelihood."""
    trait_mismatch_factors: tuple[float, ...] = (0.003, 0.1, 1)
    """The vote of a donor with another gender or class is multiplied by one of these. Each table
    chooses it as it chooses its similarity."""
    max_held_out_donors: int = 128
    """To make these choices, this many attested donors are held out in turn, or half as many
    filled ones."""
    likelihood_smoothing: float = 0.05
    """This is added to a held-out donor's share of the votes, so that a miss has a finite log."""
    prior_reliability: float = 0.4
    """A table's reliability is how often it predicts a held-out donor. It starts from this."""
    min_donor_weight: float = 0.02
    """A donor weighs as much as its two cells are sure. One that weighs less is left out."""
    voters_by_ending: int = 48
    voters_by_beginning: int = 16
    """In a large table only the nearest donors vote: these many by ending and by beginning."""
    min_donors_to_share_metric: int = 30
    """A column with this many attested donors uses their similarity for its filled donors too."""

    # Routes that start from another column. Each differing tag adds 1 to two columns' distance.
    max_source_columns: int = 600
    """Only this many columns, the nearest to the target, are considered at all."""
    distance_per_letter: float = 0.6
    """Each letter in which two columns' forms differ adds this to their distance."""
    default_form_distance: float = 4
    """This is added instead, if their forms cannot be compared."""
    max_neighbours: int = 6
    """The row's forms in this many nearest columns are candidates unchanged, for syncretism."""
    neighbour_decay: float = 0.5
    """The log of such a candidate's vote falls by this for each unit of distance."""
    neighbour_share: float = 0.2
    """In the rough score that makes the shortlist, this route counts this much, and others 1."""
    siblings_tried: int = 10
    max_siblings: int = 8
    """Siblings are attested cells of the row. Of the nearest tried, the most reliable are used."""
    relays_tried: int = 10
    max_relays: int = 4
    """Relays are filled cells of the row that start equations too. They are chosen likewise."""
    max_sibling_donors: int = 1000
    """A sibling's donors are rows that attest both its column and the target's, up to this many."""
    min_sibling_donors: int = 18
    """If there are fewer such rows, rows that attest only one of the two columns are added."""
    filled_source_weight: float = 0.6
    filled_target_weight: float = 0.4
    """The weight of such a donor if its `A` was filled, and if its `B` was."""
    filled_start_weight: float = 0.7
    """An equation's weight is multiplied by this if its `C` was filled."""

    # Routes by tag difference, where `PRS;SG : PRS;PL` is a donor for `PST;SG : PST;PL`.
    max_differing_tags: int = 3
    """The source column may lack this many of the target's tags, and have this many others."""
    differences_tried: int = 150
    """This many source columns are searched for pairs of columns with the same difference."""
    max_differences: tuple[int, ...] = (14, 8, 4)
    difference_steps: tuple[int, ...] = (12, 25)
    """A column keeps 14 such routes if it has under 12 forms, 8 if under 25, and otherwise 4."""
    max_pairs: int = 16
    """A route uses this many pairs of columns, the nearest to the target."""
    max_attested_pair_donors: int = 8
    max_pair_donors: int = 12
    """One pair of columns gives this many fully attested donors, and this many in all."""
    max_difference_donors: int = 40
    """Once a route has this many donors, its further pairs add none."""
    pair_decay: float = 0.25
    """The log of a pair's weight falls by this for each unit of distance from the target."""
    route_decay: float = 0.1
    difference_decay: float = 0.15
    """The same for the source column: when routes are chosen, and when they vote."""
    min_own_row_weight: float = 0.05
    """The target's own row is a donor only if its best pair of cells weighs this much."""

    # Votes.
    compared_siblings: int = 5
    """A donor's row is compared with the target's row in this many attested columns."""
    like_row_bonus: float = 3
    unlike_row_penalty: float = 0.9
    """In each, the vote is multiplied by 1 plus the bonus if both rows have the same affixes, and
    otherwise by 1 minus the penalty."""
    filled_likeness_weight: float = 0.8
    """The bonus and the penalty are multiplied by this where the donor's cell was filled."""
    other_alignment_weight: float = 0.15
    """A donor can be aligned in several ways. All but the commonest way vote with this weight."""
    max_lemma_equations: int = 16
    max_sibling_equations: int = 8
    max_difference_equations: int = 5
    """One route solves at most this many different equations, depending on its kind."""
    cost_penalty: float = 0.3
    """A solution's votes are divided by 1 plus this times its cost."""
    quorum: float = 0.3
    """A route counts half if the donors whose equations have a solution weigh only this much."""

    # Mending adapts the letters of a candidate's suffix to their context, as in vowel harmony.
    min_mended_share: float = 0.3
    """Only a candidate with at least this rough score is mended."""
    mended_share: float = 0.2
    """The mended form's rough score is this share of the candidate's."""
    stem_letter_weight: float = 0.1
    """In learning which letters follow which, one outside a suffix counts only this much."""
    lift_smoothing: float = 0.3
    """A letter's lift is its count in context over its expected count. This is added to both."""
    max_mended_lift: float = 0.7
    min_replacing_lift: float = 0.9
    """A letter with at most the first lift is replaced by one with more than the second."""

    # Crossing joins the start of one of the row's forms to the ending of the leading candidate.
    min_crossed_confidence: float = 0.2
    """A less sure form is not crossed."""
    max_crossed_cells: int = 3
    """This many siblings are crossed, and neighbours too if the column has fewer forms."""
    crossed_decay: float = 0.25
    """The log of a crossed form's vote falls by this for each unit of distance."""
    crossed_share: float = 0.15
    min_crossed_share: float = 0.03
    """Its rough score is its vote times the first number, plus the second."""

    # The Levenshtein automata, which solve an equation by its formal definition.
    max_unsure_share: float = 0.6
    """They are run only if the leading candidate has at most this share of all the votes."""
    formal_donors: int = 6
    """They take this many nearest donors for the lemma, and as many for the best sibling."""
    max_formal_steps: int = 400
    """They give up on an equation after this many steps."""
    formal_share: float = 0.1
    """A solution's rough score is its vote times this."""

    # Describing the candidates to the ranker.
    max_candidates: int = 12
    """The shortlist has at most this many, those with the highest rough scores."""
    min_candidate_share: float = 0.003
    """A candidate is dropped if its rough score is under this times the square of the leader's."""
    max_ngram_forms: int = 50_000
    """Letter n-grams are counted in this many forms. More would teach nothing new."""
    unseen_letter_probability: float = 0.01
    tag_smoothing: float = 1.5
    """The tags of an n-gram are smoothed towards the table's, with this many forms' weight."""
    max_tag_rate: float = 0.9
    """A tag that a greater share of all forms has, such as `V`, is not looked for in a form."""

    # The edit model.
    max_edit_candidates: int = 6
    """It scores only this many leading candidates."""
    max_edit_forms: int = 15_000
    """It is trained on at most this many attested forms."""
    max_edit_epochs: int = 25
    max_edit_steps: int = 60_000
    """Training ends at whichever of these limits comes first. A step is one form."""
    edit_learning_rate: float = 0.03
    edit_initial_ranges: tuple[float, float] = (0.05, 0.2)
    """The embeddings start at random within the first bound, and the outputs within the second."""
    edit_dropouts: tuple[float, float] = (0.05, 0.3)
    """Training drops this share of the inputs from the tags, and this share of the letters'."""
    max_gradient_norm: float = 3
    min_edit_error: float = 0.003
    """An output whose error is smaller is not updated, which saves most of the time."""
    edit_smoothing: float = 1e-4
    """This is added to each edit's probability, so that an unseen edit has a finite log."""
