"""Lemmatises treebanks, from their tokens and from plain text, beside UDPipe 1 and simplemma.

    python benchmarks/treebanks.py UD FOLDER [--split dev] [--race CODE ...]

UD has NAME-ud-train.conllu and the like, and published.tsv. Archives and UDPipe's models are kept
in FOLDER. The race needs `pip install ufal.udpipe simplemma udtools`. UDPipe is trained here, on
the same file: its tagger with the default settings, and its tokeniser for fewer epochs.
"""

import argparse
import json
import re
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

TOKENISER = "epochs=10"

# Each runs in a new process, and turns a paragraph at a time into CoNLL-U.
RACE = """
import json, sys, time
paragraphs, start = json.load(sys.stdin), time.perf_counter()
{}
to_conllu("A b.")
ready = time.perf_counter()
output = "".join(map(to_conllu, paragraphs))
seconds = time.perf_counter() - ready
peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([output, seconds, ready - start, int(peak) / 1e3]))
"""
PEERS = {
    "fst_analogy": """
from fst_analogy import Morphology
from fst_analogy.streams import ConlluAnalyzer
to_conllu = ConlluAnalyzer(Morphology.load(sys.argv[1])).text""",
    "UDPipe 1": """
from ufal.udpipe import Model, Pipeline
model = Model.load(sys.argv[2])
to_conllu = Pipeline(model, "tokenize", Pipeline.DEFAULT, Pipeline.NONE, "conllu").process""",
    "simplemma": r"""
from simplemma import lemmatize, simple_tokenizer
def to_conllu(text):
    words, rest = enumerate(simple_tokenizer(text), 1), "\t_" * 7
    return "".join([f"{n}\t{w}\t{lemmatize(w, sys.argv[3])}{rest}\n" for n, w in words]) + "\n"
""",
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
    model = Trainer.train(
        "morphodita_parsito", sentences, Sentences(), TOKENISER, "", "none", error
    )
    path.write_bytes(model)


def lemma_f1(gold, output, path):
    """By the scorer of Universal Dependencies, which needs a tree and all the text's characters."""
    output = re.sub(
        r"(?m)^(\d+)((?:\t[^\t]+){5})\t_\t", lambda m: f"{m[1]}{m[2]}\t{int(m[1] != '1')}\t", output
    )
    path.write_text(output, "utf-8")
    scorer = [Path(sys.executable).with_name("udeval"), "-v", gold, path]
    table = subprocess.run(scorer, capture_output=True, text=True).stdout
    found = re.search(r"(?m)^Lemmas *\|.*?\|.*?\| *([\d.]+)", table)
    return f"{float(found[1]):.1f}" if found else "drops characters"


def race(code, train, gold, archive):
    if not (model := archive.with_suffix(".udpipe")).exists():
        train_udpipe(train, model)
    sentences = re.findall(r"(?m)^# text = (.*)", gold.read_text("utf-8"))
    paragraphs = [" ".join(sentences[at : at + 10]) for at in range(0, len(sentences), 10)]
    for name, setup in PEERS.items():
        argv = [sys.executable, "-P", "-c", RACE.format(setup), archive, model, code]
        runs = [
            json.loads(subprocess.check_output(argv, input=json.dumps(paragraphs), text=True))
            for _ in range(3)
        ]
        output, seconds, start, memory = min(runs, key=lambda run: run[1])
        score, speed = (
            lemma_f1(gold, output, archive.with_suffix(".out")),
            len(words_of(gold)) / seconds,
        )
        row(code, name, score, f"{speed:,.0f}", f"{start:.2f}", f"{memory:.0f}")


def published(data):
    """UDPipe 1's lemma F1 from plain text, by the second half of each treebank's name."""
    rows = [line.split("\t") for line in (data / "published.tsv").read_text().splitlines()[1:]]
    return {fields[0].rpartition("-")[2].lower(): float(fields[-1]) for fields in rows}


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
        "Plain text: words",
        "Lemmas",
        "UDPipe 1",
    )
    row(*["---"] * 10)
    table, raced = [], []
    for train in sorted(args.data.glob("*-train.conllu")):
        gold = train.with_name(train.name.replace("-train.", f"-{args.split}."))
        if not (archive := args.folder / f"{train.stem}.far").exists():
            command("compile", "-q", train, "-o", archive)
        scores, words = Morphology.load(archive).evaluate(gold), words_of(gold)
        table.append([*map(scores.get, KEYS), dictionary_features(words_of(train), words)])
        name, plain = train.name.partition("-")[0], Morphology.load(archive).evaluate(gold, "text")
        table[-1] += [
            plain["words_f1"],
            plain["lemmas_f1"],
            published(args.data)[name.partition("_")[2]],
        ]
        row(name, *(f"{figure:.1f}" for figure in table[-1]))
        raced += [
            (code, train, gold, archive) for code in args.race if train.name.startswith(f"{code}_")
        ]
    row("Mean", *(f"{fmean(column):.1f}" for column in zip(*table, strict=True)))
    if raced:
        print()
        row("Language", "System", "Lemma F1", "Words a second", "Start-up, s", "Memory, MB")
        row(*["---"] * 6)
    for each in raced:
        race(*each)


if __name__ == "__main__":
    main()
