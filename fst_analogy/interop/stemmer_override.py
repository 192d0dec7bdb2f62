"""Writes the list for the `stemmer_override` filter of Elasticsearch and OpenSearch.

    pensar, pienso, pensamos => pensar

The format has no escapes. A line is cut at `=>` and at commas, and one that starts with `#` is a
comment. A word that would be misread is left out, as it would otherwise spoil other words' rules.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Overrides(NamedTuple):
    text: str
    left_out: set[str]
    """The forms that the format cannot express."""


def format_overrides(pairs: Sequence[tuple[str, str]], lower: Callable[[str], str]) -> Overrides:
    """The filter gives one lemma for a form, so each form keeps the first of its pairs."""
    best: dict[str, str] = {}
    for form, lemma in pairs:
        best.setdefault(form, lemma)
    # A lemma must find itself too, even if it is the form of no cell.
    for _, lemma in pairs:
        if " " not in lemma:
            best.setdefault(lemma, lemma)
    # The filter minds case, and usually comes after one that lowers it.
    in_lower_case: dict[str, str] = {}
    for form, lemma in best.items():
        if (lowered := lower(form)) not in best:
            in_lower_case.setdefault(lowered, lemma)
    forms_of = defaultdict(list)
    for form, lemma in (best | in_lower_case).items():
        if _is_writable(form) and _is_writable(lemma):
            forms_of[lemma].append(form)
    lines, left_out = [], set(best)
    for lemma, forms in sorted(forms_of.items()):
        # A form that starts with `#` is safe anywhere but at the start of the line.
        forms.sort(key=lambda form: (form.startswith("#"), form))
        if not forms[0].startswith("#"):
            lines.append(f"{', '.join(forms)} => {lemma}\n")
            left_out.difference_update(forms)
    return Overrides("".join(lines), left_out)


def _is_writable(word: str) -> bool:
    return "," not in word and "=>" not in word
