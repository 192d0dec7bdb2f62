"""Writes a `Grammar` as JSON: compactly for an archive's index, and with names for a reader."""

import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from fst_analogy.archive.weights import MARGIN, SOURCES, TIER_MARGINS
from fst_analogy.equations.equation import STEP_NAMES, Alphabet, Equation
from fst_analogy.filling.arrays import numbered
from fst_analogy.grammar.chain import Chain, Harmony, Side, Slot
from fst_analogy.grammar.grammar import (
    Alternation,
    ExceptionalForm,
    Exponent,
    Grammar,
    Guard,
    Lexeme,
    ListedReading,
    ParadigmClass,
    Rule,
    Weights,
)
from fst_analogy.grammar.position_tables import position_table

Fields = dict[str, Any]


def to_fields(grammar: Grammar) -> Fields:
    """Each record is a list of its fields. Exponents and names of stems are numbered."""
    exponents: dict[Exponent, int] = {}
    names: dict[tuple[Alternation, ...], int] = {}

    def exponent(value: Exponent) -> int:
        return exponents.setdefault(value, len(exponents))

    def name(value: tuple[Alternation, ...]) -> int:
        return names.setdefault(value, len(names))

    classes = [
        [
            c.name,
            c.part,
            c.parent,
            c.exemplar,
            exponent(c.lemma),
            [*c.cells],
            [*map(exponent, c.cells.values())],
        ]
        for c in grammar.classes
    ]
    lexemes = [
        lexeme._replace(
            stems=[(name(key), stem) for key, stem in lexeme.stems.items()],  # type: ignore[arg-type]
            exceptions=[(c, place, exponent(e)) for c, place, e in lexeme.exceptions],  # type: ignore[arg-type]
        )
        for lexeme in grammar.lexemes
    ]
    rows, columns, *weights = grammar.weights
    numbers = [numbered(own.tolist()) for own in weights]
    return {
        "alphabet": grammar.alphabet,
        "columns": grammar.columns,
        "exponents": [(prefix, suffix, name(key)) for prefix, suffix, key in exponents],
        "stem_names": list(names),
        "classes": classes,
        "lexemes": lexemes,
        "form_counts": np.bincount(rows, minlength=len(lexemes)).tolist(),
        "column_steps": np.diff(columns, prepend=0).tolist(),
        "weights": [(distinct, own.tolist()) for distinct, own in numbers],
        "rules": list(zip(*sorted(grammar.rules, key=_by_ending), strict=True)),
        "chains": [_chain_fields(chain) for chain in grammar.chains],
        "readings": grammar.readings,
        "settled": grammar.settled,
    }


def _by_ending(rule: Rule) -> tuple[bool, str]:
    """Rules compress far better in this order than in the order of their weights."""
    return rule.inflects, rule.equation[::-1]


def _chain_fields(chain: Chain) -> list[Any]:
    """JSON has no tuples as keys, so each slot's table becomes a list of pairs."""
    sides = (
        side._asdict() | {"slots": [(asked, [*table.items()]) for asked, table in side.slots]}
        for side in (chain.prefixes, chain.suffixes)
    )
    return [chain.part, chain.groups, *sides, chain.accuracy]


def _side(fields: Fields) -> Side:
    slots = [
        Slot(tuple(asked), {tuple(answers): affix for answers, affix in table})
        for asked, table in fields["slots"]
    ]
    harmonies = list(map(Harmony._make, fields["harmonies"]))
    return Side(**fields)._replace(slots=slots, harmonies=harmonies)


def from_fields(fields: Fields) -> Grammar:
    names = [tuple(map(Alternation._make, name)) for name in fields["stem_names"]]
    exponents = [Exponent(prefix, suffix, names[n]) for prefix, suffix, n in fields["exponents"]]
    classes = [
        ParadigmClass(
            name,
            part,
            parent,
            exemplar,
            exponents[lemma],
            dict(zip(columns, map(exponents.__getitem__, own), strict=True)),
        )
        for name, part, parent, exemplar, lemma, columns, own in fields["classes"]
    ]
    lexemes = [
        Lexeme(
            lemma,
            number,
            {names[name]: stem for name, stem in stems},
            tuple(tags),
            tuple(traits),
            tuple(ExceptionalForm(column, place, exponents[n]) for column, place, n in exceptions),
            tuple(absent),
            *found,
        )
        for lemma, number, stems, tags, traits, exceptions, absent, *found in fields["lexemes"]
    ]
    rows = np.repeat(np.arange(len(lexemes)), fields["form_counts"])
    inflection, analysis = (np.array(distinct, int)[own] for distinct, own in fields["weights"])
    return Grammar(
        Alphabet(*fields["alphabet"]),
        fields["columns"],
        classes,
        lexemes,
        Weights(rows, np.cumsum(fields["column_steps"], dtype=int), inflection, analysis),
        sorted(
            Rule(inflects, weight, Guard(guard), Equation(equation), *rest)
            for inflects, weight, guard, equation, *rest in zip(*fields["rules"], strict=True)
        ),
        [
            Chain(part, groups, _side(prefixes), _side(suffixes), accuracy)
            for part, groups, prefixes, suffixes, accuracy in fields["chains"]
        ],
        list(map(ListedReading._make, fields["readings"])),
        list(map(ListedReading._make, fields["settled"])),
    )


def to_json(grammar: Grammar) -> str:
    """The manual's page on the grammar describes these fields."""
    tags, classes = grammar.columns, grammar.classes

    def exponent(value: Exponent) -> Fields:
        return value._asdict() | {"alternations": list(map(str, value.alternations))}

    def listed(readings: list[ListedReading]) -> list[Fields]:
        return [
            {"form": form, "lemma": lemma, "tags": tags[column], "weight": weight * MARGIN}
            for form, lemma, column, weight in readings
        ]

    fields = {
        "vowels": grammar.alphabet.vowels,
        "alternations": list(map(str, grammar.alternations)),
        "classes": [
            {
                "name": each.name,
                "part": each.part,
                "parent": None if each.parent is None else classes[each.parent].name,
                "lemma": {"prefix": each.lemma.prefix, "suffix": each.lemma.suffix},
                "cells": {tags[column]: exponent(own) for column, own in each.cells.items()},
            }
            for each in classes
        ],
        "lexemes": [
            {
                "lemma": lexeme.lemma,
                "class": classes[lexeme.paradigm_class].name,
                "tags": [*lexeme.tags, *lexeme.traits],
                "stems": [
                    {"alternations": list(map(str, name)), "stem": stem}
                    for name, stem in lexeme.stems.items()
                ],
                "exceptions": [
                    {"tags": tags[column], "form": lexeme.form(own), "place": place}
                    for column, place, own in lexeme.exceptions
                ],
                "absent": [tags[column] for column in lexeme.absent],
                "found": lexeme.found or None,
                "forms": forms,
            }
            for lexeme, forms in zip(grammar.lexemes, _forms(grammar), strict=True)
        ],
        "rules": [
            {
                "direction": "inflect" if rule.inflects else "analyze",
                "guard": rule.guard,
                "steps": [[STEP_NAMES[step], text] for step, text in rule.equation.steps],
                "tags": tags[rule.column],
                "weight": rule.weight * MARGIN,
            }
            for rule in grammar.rules
        ],
        "slots": [position_table(chain).as_json() for chain in grammar.chains],
        "readings": listed([*grammar.readings, *grammar.settled]),
    }
    return json.dumps(fields, ensure_ascii=False)


def _forms(grammar: Grammar) -> Iterator[list[tuple[str, str, str, float]]]:
    """For each lexeme, the tags, the form, the source and the cost of each of its forms."""
    rows, columns, weights, _ = grammar.weights
    tiers, costs = np.divmod(weights, TIER_MARGINS)
    fields = columns.tolist(), grammar.entries.forms, tiers.tolist(), (costs * MARGIN).tolist()
    found = [
        (grammar.columns[c], form, SOURCES[t], cost)
        for c, form, t, cost in zip(*fields, strict=True)
    ]
    bounds = np.searchsorted(rows, np.arange(len(grammar.lexemes) + 1)).tolist()
    return (found[start:end] for start, end in pairwise(bounds))
