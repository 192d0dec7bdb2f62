"""The numbers that steer filling. The ranker is fitted to them, so a change needs a refit."""

from typing import NamedTuple


class Similarity(NamedTuple):
    """What each shared letter, vowel, or consonant-or-vowel adds to the log of a donor's vote."""

    ending: float
    beginning: float
    vowels: float
    shape: float


class FillSettings(NamedTuple):
    """A decay is taken from a log weight for each unit of distance between two columns."""

    similarities: tuple[Similarity, ...] = (
        Similarity(1.0, 0.3, 0.9, 0.3),
        Similarity(1.9, 0.1, 0.5, 0.3),
        Similarity(0.8, 0.1, 2.8, 0.7),
        Similarity(0.5, 2.6, 0.3, 0.2),
        Similarity(0.7, 0.9, 0.9, 1.0),
    )
    """A blend; then for endings, harmony, prefixes and templates. Each table of donors takes the
    one that best predicts them from each other."""
    tapers: Similarity = Similarity(4, 1, 1, 3)
    """Beyond so many, a shared letter counts half."""
    blend_lead: float = 0.7
    """The log likelihood by which another similarity must beat the blend."""
    other_trait: tuple[float, ...] = (0.003, 0.1, 1)
    """What a donor of another gender or class may keep of its vote. Each table chooses so too."""
    least_share: float = 0.05
    """Added to the vote for a donor that is left out, before its log is taken."""
    prior_reliability: float = 0.4
    least_donor: float = 0.02
    """A lighter donor is left out."""
    by_ending: int = 48
    by_beginning: int = 16
    """So many nearest donors vote."""
    trials: int = 128
    """Attested donors that are left out in turn, to choose a similarity; half as many filled."""
    shared_similarity: int = 30
    """A column with so many forms chooses for its filled donors too."""

    # From other columns.
    sources: int = 600
    """In a wider grid, the rest are too far to help."""
    form_distance: float = 0.6
    """What each differing letter adds to the distance between columns; each tag adds 1."""
    unmeasured: float = 4
    """Stands for that, where two columns' forms cannot be compared."""
    neighbours: int = 6
    """The nearest columns, whose forms are candidates as they are."""
    neighbour_decay: float = 0.5
    neighbour_share: float = 0.2
    relays_tried: int = 10
    relays: int = 4
    """The most reliable near columns, whose filled cells start equations too."""
    siblings_tried: int = 10
    siblings: int = 8
    """The attested cells of a row that start equations."""
    sibling_donors: int = 1000
    least_room: int = 18
    """Half-filled rows bring a table of donors up to this size; more where it serves many cells."""
    filled_source: float = 0.6
    filled_target: float = 0.4
    """The weight of a donor of which that half is filled."""
    filled_start: float = 0.7
    """The weight of an equation that starts from a filled cell."""

    # By tag difference.
    widest_difference: int = 3
    differences_tried: int = 150
    differences: tuple[int, ...] = (14, 8, 4)
    enough_donors: tuple[int, ...] = (12, 25)
    """The routes kept for a column with fewer forms than the first, the second, or with more."""
    pairs: int = 16
    pair_donors: int = 8
    pair_room: int = 12
    difference_donors: int = 40
    """A route has so many pairs of columns; attested donors and all donors of each; and in all."""
    pair_decay: float = 0.25
    route_decay: float = 0.1
    difference_decay: float = 0.15
    least_own_row: float = 0.05

    # Votes.
    compared_siblings: int = 5
    like_row: float = 3
    unlike_row: float = 0.9
    filled_likeness: float = 0.8
    """A donor gains or loses so much for each sibling column in which its row inflects alike."""
    other_alignment: float = 0.15
    """The vote for each equation of a donor but the one that most donors share."""
    lemma_equations: int = 16
    sibling_equations: int = 8
    difference_equations: int = 5
    """The most that one table of donors solves."""
    strain: float = 0.3
    """What each unit of an equation's cost takes from its votes."""
    quorum: float = 0.3
    """A route counts half if only this weight of its donors has an equation that solves."""

    # Reworking the leaders.
    least_mended: float = 0.3
    mended_share: float = 0.2
    stem_letter: float = 0.1
    """What a letter outside a suffix counts, in learning which letters follow which."""
    lift_prior: float = 0.3
    unlikely_lift: float = 0.7
    likely_lift: float = 0.9
    """A letter whose context lifts it less than the first gives way to one that is lifted more
    than the second."""
    least_crossed: float = 0.2
    crossed_cells: int = 3
    crossed_decay: float = 0.25
    crossed_share: float = 0.15
    crossed_floor: float = 0.03

    # The formal definition.
    unsure: float = 0.6
    """The solver is asked if the leader has less than this share of all votes."""
    formal_donors: int = 6
    """So many nearest donors of the lemma and of the best sibling."""
    formal_steps: int = 400
    formal_share: float = 0.1

    # Describing the candidates.
    shortlist: int = 12
    least_serious: float = 0.003
    """Times the square of the leader's votes."""
    described_forms: int = 50_000
    """More teach nothing new about how the language's words look."""
    unseen_letter: float = 0.01
    tag_prior: float = 1.5
    """The forms' worth of smoothing between a run of letters and a tag."""
    telling_tag: float = 0.9
    """A tag that more of the forms have says nothing about them."""

    # The edit model.
    edited_candidates: int = 6
    edited_forms: int = 15_000
    edit_epochs: int = 25
    edit_steps: int = 60_000
    """It learns from so many forms, for so many epochs or steps, whichever end first."""
    edit_rate: float = 0.03
    edit_spreads: tuple[float, float] = (0.05, 0.2)
    """Of the first weights: the embeddings', and the outputs'."""
    edit_dropouts: tuple[float, float] = (0.05, 0.3)
    """Of the tags' clues, and of the letters'."""
    longest_gradient: float = 3
    least_error: float = 0.003
    """A smaller one is not worth a step."""
    least_edit: float = 1e-4
    """Added to each probability."""
