"""Saves a language's lexicon in the files that search engines read."""

import os
import unicodedata
import warnings

from fst_analogy.errors import InputError, LeftOutWarning
from fst_analogy.formats.files.saving import check_target, save, unless_of_type, write_together
from fst_analogy.interop.hunspell import format_hunspell
from fst_analogy.interop.search_words import search_words
from fst_analogy.interop.stemmer_override import format_overrides
from fst_analogy.morphology import Morphology
from fst_analogy.records import StrPath


def hunspell_paths(name: StrPath) -> list[str]:
    """NAME.aff and NAME.dic. A name that already has either suffix stands for both files."""
    stem, suffix = os.path.splitext(name)  # noqa: PTH122, as pathlib would drop a final slash.
    stem = stem if suffix in (".aff", ".dic") else os.fspath(name)
    if stem == "-" or os.path.basename(stem) in ("", ".", ".."):  # noqa: PTH119
        raise InputError("a Hunspell dictionary is two files; give a name for them, such as es")
    return [f"{stem}.aff", f"{stem}.dic"]


def export_hunspell(morphology: Morphology, name: StrPath, overwrite: bool) -> None:
    # Neither file is of use without the other, so both paths are checked before one is written.
    for path in (paths := hunspell_paths(name)):
        check_target(path, None if overwrite else unless_of_type(None))
    paradigms: dict[str, list[str]] = {}
    for form, lemma in _pairs(morphology):
        paradigms.setdefault(lemma, []).append(form)
    classes = {
        unicodedata.normalize("NFC", lexeme.lemma): lexeme.paradigm_class
        for lexeme in morphology.grammar.lexemes
    }
    dotted_i = morphology.archive.manifest.casing.dotted_i
    aff, dic, losses = format_hunspell(paradigms, classes, dotted_i)
    if dic == "0\n":
        raise InputError(f"no form can be exported: {next(iter(losses)).cause}")
    write_together(dict(zip(paths, (aff.encode(), dic.encode()), strict=True)))
    for (engine, cause), forms in losses.items():
        _warn(f"{engine} will not find the lemma of {_named(forms)}: {cause}")


def export_overrides(morphology: Morphology, path: StrPath, overwrite: bool) -> None:
    check_target(path, None if overwrite else unless_of_type(None))
    text, left_out = format_overrides(_pairs(morphology), morphology.lookup.speller.lower)
    cause = "the list cannot hold a word with a comma or =>, nor a line that starts with #"
    if not text:
        raise InputError(f"no form can be exported: {cause}")
    save(path, text.encode(), overwrite)
    if left_out:
        _warn(f"left out {_named(left_out)}: {cause}")


def _pairs(morphology: Morphology) -> list[tuple[str, str]]:
    if not (pairs := search_words(morphology)):
        raise InputError("every form has a space, and a search engine looks up single words")
    return pairs


def _named(forms: set[str]) -> str:
    example = repr(min(forms)[:40])
    return f"{len(forms):,} forms, such as {example}" if len(forms) > 1 else example


def _warn(message: str) -> None:
    warnings.warn(message, LeftOutWarning, stacklevel=4)
