"""Measures the Hunspell export in real engines, and beside PostgreSQL's Snowball stemmers.

    python benchmarks/search.py treebanks UD [--split dev]
    python benchmarks/search.py engines ARCHIVE...

`treebanks` scores how well a word finds the other forms of its lemma. `engines` checks that each
engine finds the lemmas of a sample of an archive's forms. Both need Debian's hunspell,
liblucene8-java, default-jdk-headless and postgresql.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from itertools import permutations
from pathlib import Path

from common import row

from fst_analogy import Morphology
from fst_analogy.formats.files.decoding import read_lines
from fst_analogy.formats.tables.conllu import read_words
from fst_analogy.interop import export
from fst_analogy.interop.search_words import search_words

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import engines

TREEBANKS = {"hungarian": "hu_szeged", "turkish": "tr_imst", "greek": "el_gdt"}
SAMPLE = 20_000


def matches(terms_of):
    """The ordered pairs of different words that have a term in common."""
    words_with = defaultdict(list)
    for word, terms in terms_of.items():
        for term in terms:
            words_with[term].append(word)
    return {pair for words in words_with.values() for pair in permutations(words, 2)}


def scores(found, wanted):
    right = len(found & wanted)
    shares = right / len(found), right / len(wanted), 2 * right / (len(found) + len(wanted))
    return " / ".join(f"{100 * share:.1f}" for share in shares)


def treebanks(args, postgresql, name):
    row("Precision / recall / F1", "Snowball", "Our dictionary", "Then Snowball", "`expand`")
    row(*["---"] * 5)
    for language, treebank in TREEBANKS.items():
        train, test = (args.paths[0] / f"{treebank}-ud-{x}.conllu" for x in ("train", args.split))
        morphology, lemmas = Morphology.learn(train), defaultdict(set)
        lower = morphology.lookup.speller.lower
        for word in read_words(read_lines(test), test.name):
            if word.form.isalpha() and word.lemma:
                lemmas[lower(word.form)].add(lower(word.lemma))
        # PostgreSQL's own dictionaries drop stop words, which would count against them here.
        options = f"TEMPLATE = snowball, Language = {language}"
        postgresql.query(f"CREATE TEXT SEARCH DICTIONARY {language} ({options});")
        export(morphology, "hunspell", name, overwrite=True)
        stems, ours = (
            dict(zip(lemmas, postgresql.lexize(dictionary, lemmas), strict=True))
            for dictionary in (language, postgresql.install(name))
        )
        expanded = {(word, lower(form)) for word in lemmas for form in morphology.expand(word)}
        found = (
            matches(stems),
            matches({word: ours[word] or {word} for word in lemmas}),
            matches({word: ours[word] or stems[word] for word in lemmas}),
            {(word, form) for word, form in expanded if form != word and form in lemmas},
        )
        row(language.capitalize(), *(scores(pairs, matches(lemmas)) for pairs in found))


def in_engines(args, postgresql, name):
    row("Archive", "Forms", "MB", "Export, s", "Hunspell", "Lucene", "PostgreSQL")
    row(*["---"] * 7)
    for path in args.paths:
        morphology, start = Morphology.load(path), time.process_time()
        export(morphology, "hunspell", name, overwrite=True)
        seconds, pairs = time.process_time() - start, search_words(morphology)
        size = sum(file.stat().st_size for file in name.parent.iterdir()) / 1e6
        sample, found = random.Random(0).sample(pairs, min(SAMPLE, len(pairs))), []
        for lemmatize in (
            partial(engines.hunspell, name),
            partial(engines.lucene, name),
            partial(postgresql.lexize, postgresql.install(name)),
        ):
            answers = zip(sample, lemmatize([form for form, _ in sample]), strict=True)
            lower = morphology.lookup.speller.lower
            right = sum(bool({x, x.lower(), lower(x)} & terms) for (_, x), terms in answers)
            found.append(f"{100 * right / len(sample):.2f}%")
        row(path.stem, f"{len(dict(pairs)):,}", f"{size:.2f}", f"{seconds:.1f}", *found)


def main():
    jobs = {"treebanks": treebanks, "engines": in_engines}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    args = parser.parse_args()
    with engines.PostgreSQL.running() as postgresql, tempfile.TemporaryDirectory() as folder:
        jobs[args.job](args, postgresql, Path(folder, "words"))


if __name__ == "__main__":
    main()
