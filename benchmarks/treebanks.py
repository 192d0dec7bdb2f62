"""Lemmatises treebanks' tokens, beside a dictionary, UDPipe 1 and simplemma.

    python benchmarks/treebanks.py UD FOLDER [--split dev] [--race CODE ...]

UD has NAME-ud-train.conllu and the like. Archives and UDPipe's models are kept in FOLDER.
The race needs `pip install ufal.udpipe simplemma`; UDPipe's tagger is trained here, on the same
file, with its default settings.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from common import command, row

from fst_analogy import Morphology
from fst_analogy.evaluation.tokens import universal_features
from fst_analogy.formats.files.decoding import read_lines
from fst_analogy.formats.tables.conllu import read_words

KEYS = (
    "accuracy",
    "accuracy_given_upos",
    "unseen_accuracy",
    "unseen_accuracy_given_upos",
    "features",
)

# Each runs in a new process, and takes a sentence at a time.
RACE = """
import json, sys, time
sentences, start = json.load(sys.stdin), time.perf_counter()
{}
lemmatize(["a"])
ready = time.perf_counter()
lemmas = [lemma for sentence in sentences for lemma in lemmatize(sentence)]
seconds = time.perf_counter() - ready
peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([lemmas, len(lemmas) / seconds, ready - start, int(peak) / 1e3]))
"""
PEERS = {
    "fst_analogy": """
from fst_analogy import Morphology
lemmatize = Morphology.load(sys.argv[1]).lemmatize_batch""",
    "UDPipe 1": """
from ufal.udpipe import Model, Sentence
model = Model.load(sys.argv[2])
def lemmatize(words):
    sentence = Sentence()
    for word in words:
        sentence.addWord(word)
    model.tag(sentence, model.DEFAULT)
    return [word.lemma for word in sentence.words][1:]""",
    "simplemma": """
import simplemma
lemmatize = lambda words: [simplemma.lemmatize(word, sys.argv[3]) for word in words]""",
}


def words_of(path):
    return read_words(read_lines(path), path.name)


def dictionary_features(train, gold):
    """The commonest features of each form, in its own case or else in lower; else none."""
    seen = defaultdict(Counter)
    for word in train:
        seen[word.form][universal_features(word.feats)] += 1
    best = {form: counts.most_common(1)[0][0] for form, counts in seen.items()}
    return 100 * fmean(
        best.get(w.form, best.get(w.form.lower(), frozenset())) == universal_features(w.feats)
        for w in gold
    )


def train_udpipe(train, path):
    from ufal.udpipe import InputFormat, ProcessingError, Sentence, Sentences, Trainer

    reader, sentences, error = InputFormat.newConlluInputFormat(), Sentences(), ProcessingError()
    reader.setText(train.read_text("utf-8"))
    while reader.nextSentence(sentence := Sentence(), error):
        sentences.append(sentence)
    model = Trainer.train("morphodita_parsito", sentences, Sentences(), "none", "", "none", error)
    path.write_bytes(model)


def race(code, train, gold, archive):
    if not (model := archive.with_suffix(".udpipe")).exists():
        train_udpipe(train, model)
    sentences, last = [], 0
    for word in gold:
        sentences += [[]] if word.line > last + 2 or not sentences else []
        sentences[-1].append(word.form)
        last = word.line
    for name, setup in PEERS.items():
        argv = [sys.executable, "-P", "-c", RACE.format(setup), archive, model, code]
        runs = [
            json.loads(subprocess.check_output(argv, input=json.dumps(sentences), text=True))
            for _ in range(3)
        ]
        lemmas, speed, start, memory = max(runs, key=lambda run: run[1])
        right = 100 * fmean(
            word.lemma in ("", lemma) for lemma, word in zip(lemmas, gold, strict=True)
        )
        row(code, name, f"{right:.1f}", f"{speed:,.0f}", f"{start:.2f}", f"{memory:.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--race", nargs="*", default=[])
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    row(
        "Treebank",
        "Lemma",
        "Given UPOS",
        "Unseen",
        "Unseen, given UPOS",
        "Features",
        "A dictionary's",
    )
    row(*["---"] * 7)
    table, raced = [], []
    for train in sorted(args.data.glob("*-train.conllu")):
        gold = train.with_name(train.name.replace("-train.", f"-{args.split}."))
        if not (archive := args.folder / f"{train.stem}.far").exists():
            command("compile", "-q", train, "-o", archive)
        scores, words = Morphology.load(archive).evaluate(gold), words_of(gold)
        table.append([*map(scores.get, KEYS), dictionary_features(words_of(train), words)])
        row(train.name.partition("-")[0], *(f"{figure:.1f}" for figure in table[-1]))
        raced += [
            (code, train, words, archive) for code in args.race if train.name.startswith(f"{code}_")
        ]
    row("Mean", *(f"{fmean(column):.1f}" for column in zip(*table, strict=True)))
    if raced:
        print()
        row("Language", "System", "Lemma, %", "Tokens a second", "Start-up, s", "Memory, MB")
        row(*["---"] * 6)
    for each in raced:
        race(*each)


if __name__ == "__main__":
    main()
