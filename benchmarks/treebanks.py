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
from itertools import chain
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

# Each runs in a new process, on a paragraph or a sentence at a time.
RACE = """
import json, sys, time
parts, start = json.load(sys.stdin), time.perf_counter()
{}
answer(parts[0][:1])
ready = time.perf_counter()
output = list(map(answer, parts))
seconds = time.perf_counter() - ready
peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([output, seconds, ready - start, int(peak) / 1e3]))
"""
FROM_TEXT = {
    "fst_analogy": """
from fst_analogy import Morphology
from fst_analogy.streams import ConlluAnalyzer
answer = ConlluAnalyzer(Morphology.load(sys.argv[1])).text
answer("A b.")""",
    "UDPipe 1": """
from ufal.udpipe import Model, Pipeline
model = Model.load(sys.argv[2])
answer = Pipeline(model, "tokenize", Pipeline.DEFAULT, Pipeline.NONE, "conllu").process""",
    "simplemma": r"""
from simplemma import lemmatize, simple_tokenizer
def answer(text):
    words, rest = enumerate(simple_tokenizer(text), 1), "\t_" * 7
    return "".join([f"{n}\t{w}\t{lemmatize(w, sys.argv[3])}{rest}\n" for n, w in words]) + "\n"
""",
}
FROM_TOKENS = {
    "fst_analogy": """
from fst_analogy import Morphology
answer = Morphology.load(sys.argv[1]).lemmatize_batch""",
    "simplemma": """
from simplemma import lemmatize
code = sys.argv[3]
answer = lambda tokens: [lemmatize(token, code) for token in tokens]""",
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


def fastest(systems, parts, *args):
    """Each system's quickest run. They take turns, so that a busy moment harms none alone."""
    runs = defaultdict(list)
    for name, setup in [*systems.items()] * 5:
        argv = [sys.executable, "-P", "-c", RACE.format(setup), *args]
        output = subprocess.check_output(argv, input=json.dumps(parts), text=True)
        runs[name].append(json.loads(output))
    return {name: min(own, key=lambda run: run[1]) for name, own in runs.items()}


def paragraphs_of(text):
    sentences = re.findall(r"(?m)^# text = (.*)", text)
    return [" ".join(sentences[at : at + 10]) for at in range(0, len(sentences), 10)]


def tokens_of(text):
    sentences = (re.findall(r"(?m)^\d+\t([^\t]+)", each) for each in text.split("\n\n"))
    return list(filter(None, sentences))


def race(code, train, gold, archive):
    if not (model := archive.with_suffix(".udpipe")).exists():
        train_udpipe(train, model)
    command(
        "export", archive, "--to", "lookup", "--fst", "ANALYZE", "-o", archive.with_suffix(".fsta")
    )
    args, words = (archive.with_suffix(".fsta"), model, code), words_of(gold)
    short = gold.read_text("utf-8")
    files = sorted(train.parent.glob(train.name.replace("-train.", "-*.")))
    whole = "".join(path.read_text("utf-8") for path in files)
    for task, systems, cut in (
        ("text", FROM_TEXT, paragraphs_of),
        ("tokens", FROM_TOKENS, tokens_of),
    ):
        longer = fastest(systems, cut(whole), *args)
        for name, (output, seconds, start, memory) in fastest(systems, cut(short), *args).items():
            if task == "text":
                score = lemma_f1(gold, "".join(output), archive.with_suffix(".out"))
            else:
                pairs = zip(words, chain.from_iterable(output), strict=True)
                score = f"{100 * fmean(word.lemma == lemma for word, lemma in pairs):.1f}"
            speeds = len(words) / seconds, sum(map(len, tokens_of(whole))) / longer[name][1]
            figures = *(f"{speed:,.0f}" for speed in speeds), f"{start:.2f}", f"{memory:.0f}"
            row(code, task, name, score, *figures)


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
        "Features, baseline",
        "Plain text: words",
        "Plain text: lemmas",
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
        speeds = "Words a second", "On the whole treebank", "Start-up, s", "Memory, MB"
        row("Language", "From", "System", "Lemmas", *speeds)
        row(*["---"] * 8)
    for each in raced:
        race(*each)


if __name__ == "__main__":
    main()
