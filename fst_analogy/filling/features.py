"""The names of the ranker's features, in the order in which features.hpp writes them.

A candidate is described by its own spelling, by its votes on each route, by the cell that it is
for, and by the edit model. The names are stored with the weights and in archives.
"""

ROUTES = (
    "from the lemma",
    "from the lemma, by a filled row",
    "from a sibling",
    "from a filled sibling",
    "by tag difference",
    "by tag difference, within the row",
    "same as a near column",
    "by the formal definition",
    "mended for its neighbouring letters",
    "crossed with another cell",
)
"""In the order of `Route` in candidates.hpp. The last two rework what the others found."""

OF_FORM = (
    "letters: log probability",
    "letters: log probability of each",
    "letters: the least likely",
    "letters: unseen sequences",
    "exponents: mean fit to the tags",
    "exponents: worst fit to the tags",
    "exponents: of other tags",
    "exponents: tags covered",
    "exponents: the least covered tag",
    "ends as the column's forms do",
    "starts as the column's forms do",
    "trigrams that only siblings have",
    "trigrams that neither row nor column has",
    "bigrams of the lemma lost",
    "prefix shared with a sibling, beyond the lemma's",
    "same as a sibling or the lemma",
    "growth, against the column's",
    "growth",
)
OF_ROUTE = (
    "turnout",
    "nearest of all donors",
    "all donors",
    "share by count",
    "share by similarity",
    "share by like rows",
    "log share by like rows",
    "strongest vote",
    "nearest donor",
    "donors",
    "cost of the equation",
)
OF_CELL = (
    "attested forms in the column",
    "attested siblings",
    "candidates",
    "reliability of attested donors",
    "reliability of filled donors",
)
OF_EDITS = (
    "forms learnt from",
    "share of the probability",
    "log of the distance to the likeliest",
    "distance to the likeliest",
    "cost of the operations",
    "cost of the inserted letters",
    "the least likely",
    "cost of the likeliest",
)

FEATURES = (
    *OF_FORM,
    *(f"{route}: {name}" for route in ROUTES for name in OF_ROUTE),
    *OF_CELL,
    *(f"edits: {name}" for name in OF_EDITS),
)
