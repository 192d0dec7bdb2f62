"""A language's classes, lexemes and rules as one value, and how they are learnt."""

from fst_analogy.grammar.chain import Chain
from fst_analogy.grammar.grammar import (
    Alternation,
    ExceptionalForm,
    Exponent,
    Grammar,
    Guard,
    Lexeme,
    ParadigmClass,
    Rule,
)
from fst_analogy.grammar.storage import to_json

__all__ = [
    "Alternation",
    "Chain",
    "ExceptionalForm",
    "Exponent",
    "Grammar",
    "Guard",
    "Lexeme",
    "ParadigmClass",
    "Rule",
    "to_json",
]
