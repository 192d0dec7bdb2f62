"""Turns the tags and identifiers of a user's query into what the transducers read."""

from functools import lru_cache

from fst_analogy.archive.manifest import Manifest
from fst_analogy.errors import InputError
from fst_analogy.first_use import on_first_use
from fst_analogy.records import Reading
from fst_analogy.runtime._lookup import Constraint
from fst_analogy.runtime.constraints import Constraints
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.tags.sets import UNKNOWN_TAGS, TagSet, join_tags


class Queries:
    """Interprets queries for one archive.

    Queries repeat the same few tags, so `resolve`, `knows_tags` and `constraints` are cached.
    """

    def __init__(self, manifest: Manifest, lookup: Lookup, unknown_tags: str) -> None:
        if unknown_tags not in UNKNOWN_TAGS:
            raise InputError(f"unknown_tags is {' or '.join(UNKNOWN_TAGS)}, not {unknown_tags!r}")
        self._manifest, self._lookup, self._ignores = manifest, lookup, unknown_tags == "ignore"
        self.resolve = lru_cache(maxsize=4096)(self._resolve)
        self.knows_tags = lru_cache(maxsize=8192)(self._knows_tags)
        self.constraints = lru_cache(maxsize=4096)(self._constraints)

    def of_lexeme(self, identifier: str, readings: list[Reading]) -> list[Reading]:
        """Filters a lemma's readings down to those of the one homonym that `identifier` names.

        A cell is filtered only if this lexeme's attested form is among the readings, or if the
        lexeme is known to have no form there. In any other cell, all the readings are kept.
        """
        own = self._manifest.aliases.homonyms.get(identifier, {})
        forms = {join_tags(self.resolve(tags)): form for tags, form in own.items()}
        settled = {r.tags for r in readings if forms.get(r.tags) in ("", r.form)}
        return [r for r in readings if r.tags not in settled or forms[r.tags] == r.form]

    def _resolve(self, tags: str) -> TagSet:
        """The tags as the table spells and orders them."""
        return self._lookup.inventory.resolve(self._known(self._lookup.notation.read_tags(tags)))

    def _knows_tags(self, tags: str) -> bool:
        lookup = self._lookup
        return lookup.inventory.knows(self._known(tags)) or lookup.notation.are_their_tags(tags)

    def _constraints(self, tags: str) -> list[Constraint]:
        """The constraints that these tags put on an analysis, to be tried strictest first."""
        return self._constraints_of(self._lookup.notation.read_tags(tags))

    def _known(self, tags: str) -> str:
        return self._lookup.inventory.known_among(tags) if self._ignores else tags

    @on_first_use
    def _constraints_of(self) -> Constraints:
        return Constraints(self._manifest.tags, self._manifest.is_corpus)
