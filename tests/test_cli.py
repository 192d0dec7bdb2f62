import json
import os
import re
import select
import shutil
import subprocess

import pytest
from conftest import COMMAND, refusal, run, sample


def test_compile_inflect_analyze(tmp_path):
    far = tmp_path / "spanish.far"
    done = run("compile", sample("spanish"), "-o", far)
    assert (done.returncode, done.stdout) == (0, "")
    assert "546 attested" in done.stderr
    line = "instagramear\tinstagrameamos\tV;IND;PRS;1;PL\n"
    assert run("inflect", far, "instagramear", "V;IND;PRS;1;PL").stdout == line
    assert line in run("analyze", far, "instagrameamos").stdout


def test_added_rows_and_columns(tmp_path):
    (tmp_path / "lemmas").write_text("blick\tV\n")
    (tmp_path / "tags").write_text("V;PRS\n")
    far = tmp_path / "x.far"
    run(
        "compile",
        sample("english"),
        "-o",
        far,
        "--lemmas",
        tmp_path / "lemmas",
        "--tags",
        tmp_path / "tags",
    )
    lines = run("paradigm", far, "blick", "--details").stdout.splitlines()
    assert [line.split("\t")[3] for line in lines] == ["filled"] * 6


def test_inflect_gives_one_line_for_each_line(english_far):
    queries = [
        "go\tV;PST",
        "go\tV;PTS",
        "",
        "go",
        "a\0\tV;PST",
        "x" * 10**6 + "\tV;PST",
        "go\tpst;v",
    ]
    done = run("inflect", english_far, stdin="\r\n".join(queries))
    assert [line.split("\t")[1] for line in done.stdout.splitlines()] == ["went", *[""] * 5, "went"]
    assert done.returncode == 1
    assert "line 2: unknown tag 'PTS'" in done.stderr
    assert done.stderr.count("\n") == 4


@pytest.mark.parametrize(
    "query",
    [
        "go\tV;PST\n".encode("utf-16"),
        "go\tV;PST\n".encode("utf-8-sig"),
        "go,V;PST\n",
        'go;"V;PST"\n',
        " go \t V;PST \t\n",
        '"go"\t"V;PST"\n',
        "go\t\tV;PST\n",
        "go\tV;PST\twent\n",
        "go;V;PST\n",
        "go,V,PST\n",
        "1\tgo\tV;PST\n",
        "go\tV;PST\t3\n",
        "go\twent\t12\tV;PST\n",
        "go\twent\tV\tPST\n",
        "V;PST\tgo\n",
    ],
)
def test_queries_as_people_save_them(english_far, query):
    assert run("inflect", english_far, stdin=query).stdout == "go\twent\tV;PST\n"


@pytest.mark.parametrize(
    "queries",
    [
        "Lemma\tTags\ngo\tV;PST",
        "Lema\tEtiquetas\ngo\tV;PST",
        "lemma,pos,feats\ngo,V,PST",
        "tags,id,lemma\nV;PST,1,go",
        "lemma;msd\ngo;V;PST",
    ],
)
@pytest.mark.parametrize("above", ["# Mine", "My English verbs"])
def test_queries_under_a_comment_and_a_header(english_far, above, queries):
    done = run("inflect", english_far, stdin=f"{above}\n{queries}\n")
    assert (done.stdout, done.stderr) == ("\t\t\nlemma\tform\ttags\ngo\twent\tV;PST\n", "")


def test_the_option_names_the_columns_of_queries(english_far):
    done = run("inflect", english_far, "--columns", "skip,lemma,tags", stdin="went\tsee\tV;PST\n")
    assert done.stdout == "see\tsaw\tV;PST\n"


def test_an_argument_is_never_a_comment_or_a_header(english_far):
    assert run("inflect", english_far, "# sign", "N;PL").stdout == "# sign\t# signs\tN;PL\n"
    assert "unknown tag 'tags'" in refusal("inflect", english_far, "lemma", "tags")


def test_a_lookup_imports_little(english_far):
    done = run("inflect", english_far, "go", "V;PST", env=os.environ | {"PYTHONVERBOSE": "1"})
    imported = set(re.findall(r"^import '(\w+)", done.stderr, re.MULTILINE))
    assert "click" in imported
    assert not imported & {"numpy", "pynini", "rich", "regex", "xopen", "scipy", "matplotlib"}


def test_n_best_with_details(english_far):
    out = run("inflect", english_far, "dream", "V;PST", "-n", 2, "--details").stdout
    assert out == "dream\tdreamed\tV;PST\tattested\t0.00\ndream\tdreamt\tV;PST\tattested\t0.00\n"


def test_analyze_ends_each_word_with_a_blank_line(english_far):
    out = run("analyze", english_far, stdin="went\n\nMice").stdout
    assert out == "go\twent\tV;PST\n\n\nmouse\tMice\tN;PL\n\n"


def test_explain(english_far):
    lines = run("explain", english_far, "blick", "V;PST").stdout.splitlines()
    assert lines[0].startswith("blick\tblicked\tV;PST\tguessed")
    assert ":: blick : blicked" in lines[1]
    assert [line for line in lines if line.startswith("    rule: ~") and line.endswith("ed")]


def test_info(english_far):
    fields = json.loads(run("info", english_far, "--json").stdout)
    assert fields["bytes"] == english_far.stat().st_size
    assert fields["counts"]["columns"] - fields["counts"]["inferred_columns"] == 7
    assert "V.PTCP" in run("info", english_far).stdout


def test_evaluate(english_far):
    gold = "go\twent\tV;PST\nwalk\twalkt\tV;PST\ndream\tdreamt\tV;PST\ndream\tdreamed\tV;PST\n"
    scores = json.loads(run("evaluate", english_far, "-", "--json", stdin=gold).stdout)
    assert scores == {"accuracy": 75, "levenshtein": 0.5}
    gold = "go\twent\tV;PST;3;SG\nmoose\tmice\tN;PL\n"
    out = run("evaluate", english_far, "-", "--task", "analyze", "--json", stdin=gold).stdout
    assert json.loads(out) == pytest.approx(
        {"accuracy": 50, "levenshtein": 0.5, "precision": 1, "recall": 0.75, "f1": 5 / 6}
    )


def test_benchmark_averages_languages_and_resumes(tmp_path):
    for language in "english", "turkish":
        shutil.copy(sample(language), tmp_path / f"{language}-train-low")
        shutil.copy(sample(language, "gold"), tmp_path / f"{language}-dev")
    command = "benchmark", tmp_path, "--split", "dev", "--json", "--cache", tmp_path / "cache"
    first = json.loads(run(*command).stdout)
    english, turkish = first["languages"]
    assert first["accuracy"] == pytest.approx((english["accuracy"] + turkish["accuracy"]) / 2)
    assert first["sizes"]["low"]["given_back"] == 100
    (tmp_path / "turkish-dev").write_text("ev\twrong\tN;NOM;PL\n")
    second = json.loads(run(*command).stdout)["languages"]
    assert second[0] == english
    assert second[1]["accuracy"] == 0
    assert "-test is missing" in refusal("benchmark", tmp_path)


def test_errors_are_one_line(english_far, tmp_path):
    assert "No such file" in refusal("compile", tmp_path / "absent", "-o", tmp_path / "x.far")
    assert "folder does not exist" in refusal("compile", sample("english"), "-o", tmp_path / "a/b")
    assert "'PTS'" in refusal("inflect", english_far, "go", "V;PTS")
    assert "give tags" in refusal("inflect", english_far, "go")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_bad_byte_costs_its_own_line_alone(english_far, encoding):
    lines = ["\ufeffwent\ncaf".encode(encoding), b"\xe9\xdc", "s\nmice\n".encode(encoding)]
    done = run("analyze", english_far, stdin=b"".join(lines))
    assert (done.returncode, done.stdout) == (1, "go\twent\tV;PST\n\n\nmouse\tmice\tN;PL\n\n")
    assert re.fullmatch(r"fst-analogy: line 2: .*--encoding\n", done.stderr)


def test_compile_will_not_overwrite_its_input(tmp_path):
    table = shutil.copy(sample("english"), tmp_path)
    assert "one of the inputs" in refusal("compile", table, "-o", table)


def test_a_waiting_caller_gets_its_answer(english_far):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*COMMAND, "analyze", english_far], **pipes) as process:
        for query, answer in (b"\n", b"\n"), (b"went\n", b"go\twent\tV;PST\n\n"):
            process.stdin.write(query)
            assert select.select([process.stdout], [], [], 60)[0]
            assert process.stdout.read(99) == answer
        process.stdin.close()


def test_a_closed_pipe_is_no_error(english_far, tmp_path):
    (tmp_path / "words").write_text("went\n" * 200_000)
    with (tmp_path / "words").open() as words:
        pipes = {"stdin": words, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([*COMMAND, "analyze", english_far], **pipes) as process:
            assert process.stdout.readline() == b"go\twent\tV;PST\n"
            process.stdout.close()
            assert process.stderr.read() == b""


def test_help_leads_with_what_users_come_for():
    own, research = run("--help").stdout.split("For research:")
    assert own.index("  compile ") < own.index("  inflect ") < own.index("  compose ")
    assert "benchmark" in research
    assert "benchmark" not in own
