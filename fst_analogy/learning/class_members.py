"""Gives an update's new lemmas the forms of the classes that the user names for them."""

from collections.abc import Iterable, Iterator
from unicodedata import normalize

from fst_analogy.discovery.patterns import class_patterns
from fst_analogy.errors import InputError
from fst_analogy.grammar.grammar import Grammar
from fst_analogy.grammar.lexemes import free_name
from fst_analogy.records import PREDICTED, OutsideRow


def member_rows(grammar: Grammar, members: Iterable[tuple[str, str]]) -> Iterator[OutsideRow]:
    """Yields the forms of each member, which is a pair of a lemma and the name of its class.

    The forms are given as predictions, so they will count as filled and not as attested.
    """
    patterns = class_patterns(grammar)
    # A class is named after one of its members, and an update may choose another member. So a name
    # that is made from any member is accepted.
    numbers = {
        free_name(f"{grammar.classes[x.paradigm_class].part} {x.lemma}", set()): x.paradigm_class
        for x in grammar.table_lexemes
    } | {pattern.name: number for number, pattern in patterns.items()}
    by_name = {normalize("NFC", name): patterns[number] for name, number in numbers.items()}
    for lemma, name in members:
        if not (pattern := by_name.get(normalize("NFC", name))):
            raise InputError(f"{lemma!r} has the class {name!r}, which the archive lacks")
        if not (base := pattern.base_of(lemma)):
            prefix, suffix, _ = pattern.lemma
            raise InputError(
                f"{lemma!r} cannot be of class {name}, whose lemmas are {prefix}~{suffix}"
            )
        for tags, form in pattern.forms(base).items():
            yield OutsideRow(lemma, form, tags, PREDICTED)
