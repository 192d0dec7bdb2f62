"""What the benchmarks of word lists share. They need `pip install wordfreq simplemma`."""

import random
from collections import Counter
from itertools import islice

import simplemma
import wordfreq

from fst_analogy import Morphology
from fst_analogy.formats.triples import read_table
from fst_analogy.learning.pipeline import learn
from fst_analogy.learning.sources import Sources
from fst_analogy.records import silent


def _codes(text):
    return dict(pair.split(":") for pair in text.split())


LARGE = _codes(
    "arabic:ar bengali:bn catalan:ca czech:cs dutch:nl english:en finnish:fi french:fr german:de "
    "hebrew:he italian:it macedonian:mk norwegian-bokmaal:nb polish:pl portuguese:pt russian:ru "
    "spanish:es swedish:sv ukrainian:uk"
)
"""The languages of SIGMORPHON 2018 for which `wordfreq` has a large list."""
SMALL = _codes(
    "bulgarian:bg danish:da greek:el latvian:lv lithuanian:lt romanian:ro serbo-croatian:sh "
    "slovak:sk slovene:sl"
)
"""Those on which the weights of word lists are fitted."""
CODES = LARGE | SMALL | _codes("hungarian:hu icelandic:is turkish:tr")


def word_list(language, size=400_000):
    return dict(islice(wordfreq.get_frequency_dict(CODES[language]).items(), size))


def made_up_text(language, tokens=15_000):
    """Words of letters, drawn as often as they occur in text."""
    rates = {word: rate for word, rate in word_list(language, 60_000).items() if word.isalpha()}
    return Counter(random.Random(0).choices(list(rates), list(rates.values()), k=tokens))


def lemma_in_dictionary(word, language):
    code = {"sh": "hbs"}.get(CODES[language], CODES[language])
    return simplemma.lemmatize(word, code).lower() if simplemma.is_known(word, code) else None


def archive(data, folder, language, size, verbs=False, with_list=False):
    """A saved archive of a 2018 table or of its verbs, ranked by weights that never saw it.

    It is None if the table has few verbs, or little else.
    """
    path = folder / f"{language}-{size}{'V' * verbs}{'-list' * with_list}.far"
    if not path.exists():
        rows = every = read_table(data / f"{language}-train-{size}").triples
        if verbs:
            rows = [row for row in every if "V" in row.tags.replace(".", ";").split(";")]
            if not 0.15 < len(rows) / len(every) < 0.9:
                return None
        sources = Sources(rows, frequencies=word_list(language) if with_list else None)
        folder.mkdir(parents=True, exist_ok=True)
        Morphology(learn(sources, silent, language)).save(path)
    return Morphology.load(path, unknown_tags="ignore")
