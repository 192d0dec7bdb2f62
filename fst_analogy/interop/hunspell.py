"""Writes a lexicon as a Hunspell dictionary for Hunspell, Lucene and PostgreSQL.

Each lemma is a headword, and each of its forms is a rule that replaces the end of the lemma. A flag
names a group of rules, so the lemmas of one inflection class share a flag:

    NAME.dic has    cantar/1, bailar/1 and ir/2
    NAME.aff has    SFX 1 ar o .      which gives canto and bailo
                    SFX 1 r mos .     which gives cantamos and bailamos
                    SFX 2 ir voy .    which gives voy

There are only suffix rules, and no rule follows another. PostgreSQL ignores continuation flags.
Once it has removed a prefix it does not check the suffix's flag either, so any prefix rule would
make it accept words that do not exist. A form with a prefix therefore replaces the whole lemma, as
`voy` does above. That takes more room, but no engine then accepts a false word. The few forms that
an engine cannot express are counted, as a `Loss`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, count
from typing import NamedTuple

from rapidfuzz.distance import Prefix

MAX_FLAGS = 65_000
"""Hunspell reserves the numbers above this one."""
MAX_STRIPS = 65_000
"""Lucene numbers the different texts that rules remove, and has 16 bits for that number."""
MAX_BYTES = 255
"""Hunspell keeps the length of a headword in one byte."""
_SYNTAX = "/\\#"
"""The engines have no common way to escape these characters."""
_FIRST_STAND_IN = 0x29F8
_LAST_OF_16_BITS = "\uffff"

Rule = tuple[str, str]
"""What is removed from the end of a lemma, and what is then added."""


class Loss(NamedTuple):
    """A reason why an engine will not take a form to its lemma."""

    engine: str
    cause: str


_TOO_LONG = Loss("the engines", f"a word of the dictionary has at most {MAX_BYTES} bytes")
_PHRASE = Loss("the engines", "a lemma of the dictionary cannot have a space")
_CAPITAL = Loss("Hunspell", "it mistakes a first capital such as İ for another letter")
_STAND_IN = Loss("PostgreSQL", "it cannot escape characters such as / and #")
_LEADING_ZERO = Loss("PostgreSQL", "it cannot add or remove a first 0")
_NO_FLAG = Loss("PostgreSQL", "the format has no room for more rules")


class Dictionary(NamedTuple):
    aff: str
    dic: str
    losses: dict[Loss, set[str]]
    """The forms that are lost in each way."""


def format_hunspell(
    paradigms: Mapping[str, Iterable[str]], classes: Mapping[str, int], dotted_i: bool
) -> Dictionary:
    """`paradigms` has each lemma's forms, and `classes` the number of its inflection class.

    `dotted_i` says that the capital of `i` is `İ`, as in Turkish.
    """
    letters = set("".join("".join(chain(paradigms, *paradigms.values())).split()))
    stand_ins = _stand_ins(letters)
    entries = _Entries(str.maketrans(stand_ins), dotted_i)
    for lemma, forms in paradigms.items():
        entries.add(lemma, forms)
    groups = _rule_groups(entries.rules, classes)
    flags, rule_lines, strips = defaultdict(list), [], set[str]()
    # The groups that most lemmas use get the shortest numbers, and are the last to be left out.
    for flag, (lemmas, rules) in enumerate(sorted(groups, key=lambda g: -len(g[0])), 1):
        # With `ignoreCase`, Lucene lowers the headwords but not what a rule removes from them. So a
        # rule that removes a capital has a twin in lower case, which fits no headword otherwise.
        written = sorted({*rules, *((_lower(strip, dotted_i), add) for strip, add in rules)})
        new_strips = {strip for strip, _ in written} - strips
        if flag > MAX_FLAGS or len(strips) + len(new_strips) > MAX_STRIPS:
            entries.list_instead(lemmas, rules)
            continue
        strips |= new_strips
        rule_lines.append(f"SFX {flag} N {len(written)}")
        rule_lines += [f"SFX {flag} {strip or 0} {add or 0} ." for strip, add in written]
        for lemma in lemmas:
            flags[lemma].append(str(flag))
    words = [
        f"{entries.spell(lemma)}/{','.join(flags[lemma])}".rstrip("/")
        for lemma in sorted(entries.rules)
    ]
    words += sorted(entries.listed)
    aff = [*_settings(letters, stand_ins, dotted_i), *rule_lines]
    dic = [str(len(words)), *words]
    return Dictionary("\n".join(aff) + "\n", "\n".join(dic) + "\n", entries.losses())


def _lower(text: str, dotted_i: bool) -> str:
    """Lowers one character at a time, as Lucene does."""
    if text.islower():
        return text
    return "".join(c.lower()[0] for c in (text.replace("I", "ı") if dotted_i else text))


def _settings(letters: Set[str], stand_ins: Mapping[str, str], dotted_i: bool) -> Iterator[str]:
    # FULLSTRIP lets a rule replace a whole lemma. Without `BREAK 0`, Hunspell would accept any two
    # words with a hyphen between them.
    yield from ("SET UTF-8", "FLAG num", "FULLSTRIP", "BREAK 0")
    if dotted_i:
        yield "LANG tr_TR"
    # The `hunspell` command cuts text at each character that it does not know for a letter, unless
    # it is named here. It knows the letters that have a case, but not all others, such as kanji.
    caseless = (c for c in letters if c.lower() == c.upper() and c <= _LAST_OF_16_BITS)
    if others := "".join(sorted(caseless)):
        yield f"WORDCHARS {others}"
    if stand_ins:
        yield f"ICONV {len(stand_ins)}"
        yield from (f"ICONV {real} {stand_in}" for real, stand_in in stand_ins.items())
        yield f"OCONV {len(stand_ins)}"
        yield from (f"OCONV {stand_in} {real}" for real, stand_in in stand_ins.items())


def _stand_ins(letters: Set[str]) -> dict[str, str]:
    """An unused character for each one that cannot be written in the files as it is.

    Hunspell and Lucene swap these in as they read a word, and back as they write its lemma.
    """
    unsafe = letters & set(_SYNTAX)
    # Lucene 8 sorts headwords as UTF-8 and checks that order as UTF-16. It refuses a dictionary for
    # which the two disagree, as they do on these characters beside an emoji.
    if max(letters, default="") > _LAST_OF_16_BITS:
        unsafe |= {c for c in letters if "\ue000" <= c <= _LAST_OF_16_BITS}
    unused = (c for c in map(chr, count(_FIRST_STAND_IN)) if c not in letters)
    return dict(zip(sorted(unsafe), unused, strict=False))


class _Entries:
    """Turns forms into rules, and lists as headwords the few that no rule can give."""

    def __init__(self, stand_ins: Mapping[int, str], dotted_i: bool) -> None:
        self._stand_ins = stand_ins
        self._odd_capitals = "ǅǈǋǲ" if dotted_i else "ǅǈǋǲİ"
        self._lost: dict[Loss, set[str]] = defaultdict(set)
        self._distinct: dict[Rule, Rule] = {}
        self.rules: dict[str, list[Rule]] = {}
        self.listed: set[str] = set()

    def spell(self, word: str) -> str:
        return word.translate(self._stand_ins) if self._stand_ins else word

    def add(self, lemma: str, forms: Iterable[str]) -> None:
        headword = self.spell(lemma)
        if (is_phrase := len(lemma.split()) > 1) or len(headword.encode()) > MAX_BYTES:
            self._lost[_PHRASE if is_phrase else _TOO_LONG].update(forms)
            return
        rules = self.rules[lemma] = []
        for form in dict.fromkeys([lemma, *forms]):
            word = self.spell(form)
            if len(word.encode()) > MAX_BYTES:
                self._lost[_TOO_LONG].add(form)
                continue
            if word[0] in self._odd_capitals and word[1:].islower():
                self._lost[_CAPITAL].add(form)
            if word != form or headword != lemma:
                self._lost[_STAND_IN].add(form)
            if word == headword:
                continue
            if rule := _rule(headword, word):
                rules.append(self._distinct.setdefault(rule, rule))
            else:
                self._lost[_LEADING_ZERO].add(form)
            # Lucene finds no suffix that has a character beyond 16 bits, such as a Gothic letter.
            if not rule or max(rule[1], default="") > _LAST_OF_16_BITS:
                self._list(word, headword)

    def list_instead(self, lemmas: Iterable[str], rules: Iterable[Rule]) -> None:
        """Lists the forms that these rules would have given."""
        for headword in map(self.spell, lemmas):
            for strip, add in rules:
                self._list(word := headword.removesuffix(strip) + add, headword)
                self._lost[_NO_FLAG].add(word)

    def losses(self) -> dict[Loss, set[str]]:
        """A form that one engine loses for two reasons is counted once."""
        found, counted = {}, defaultdict[str, set[str]](set)
        for loss, words in sorted(self._lost.items()):
            if new := words - counted[loss.engine]:
                found[loss] = new
                counted[loss.engine] |= new
        return found

    def _list(self, word: str, headword: str) -> None:
        """Makes a form a headword, with a field that names its lemma. PostgreSQL ignores that."""
        self.listed.add(f"{word} st:{headword}")


def _rule(lemma: str, form: str) -> Rule | None:
    """The shortest rule in which neither text starts with `0`.

    `0` stands for an empty text, and PostgreSQL reads every text that starts with it so.
    """
    kept = Prefix.similarity(lemma, form)
    while kept >= 0 and (lemma.startswith("0", kept) or form.startswith("0", kept)):
        kept -= 1
    return (lemma[kept:], form[kept:]) if kept >= 0 else None


def _rule_groups(
    rules_of: Mapping[str, list[Rule]], classes: Mapping[str, int]
) -> list[tuple[tuple[str, ...], list[Rule]]]:
    """Groups of rules, each with the lemmas that have all of them. Each group will be one flag.

    A class's group has each rule that more than half of its members use. The remaining rules are
    grouped by the lemmas that use them, so that an exception is written once, whoever shares it.
    """
    members, owners = defaultdict(list), defaultdict(list)
    groups: dict[tuple[str, ...], list[Rule]] = defaultdict(list)
    for lemma in rules_of:
        members[classes.get(lemma)].append(lemma)
    for lemmas in members.values():
        uses = Counter(chain.from_iterable(map(rules_of.__getitem__, lemmas)))
        usual = {rule for rule, users in uses.items() if users > max(1, len(lemmas) / 2)}
        regular = dict.fromkeys(x for x in lemmas if usual and usual.issubset(rules_of[x]))
        groups[tuple(regular)] += usual
        for lemma in lemmas:
            for rule in set(rules_of[lemma]) - usual if lemma in regular else rules_of[lemma]:
                owners[rule].append(lemma)
    for rule, lemmas in sorted(owners.items()):
        groups[tuple(lemmas)].append(rule)
    return [(lemmas, rules) for lemmas, rules in groups.items() if lemmas]
