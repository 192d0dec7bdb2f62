"""Provides the `fst_analogy` component of a spaCy pipeline. spaCy finds it by its entry point."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc

from fst_analogy.archive.loading import from_bytes
from fst_analogy.errors import InputError
from fst_analogy.first_use import on_first_use
from fst_analogy.morphology import Morphology
from fst_analogy.text.annotator import Annotator

_FILE = "language.far"


class Lemmatizer:
    """Sets each token's lemma, using any part of speech and features that the pipeline has set.

    With `fill_tags`, it also sets the part of speech and the features of tokens that lack them.
    """

    def __init__(
        self, archive: str | None, overwrite: bool, fill_tags: bool, min_probability: float
    ) -> None:
        self._min_probability = min_probability
        self._path, self._overwrite, self._fill_tags = archive, overwrite, fill_tags

    @on_first_use
    def morphology(self) -> Morphology:
        """The archive, which is not read until it is first needed.

        A saved pipeline has a copy of the archive, and the configured path may no longer exist when
        that pipeline is loaded.
        """
        if self._path is None:
            raise InputError('name an archive: add_pipe("fst_analogy", config={"archive": PATH})')
        return Morphology.load(self._path)

    @on_first_use
    def _annotator(self) -> Annotator:
        limited = Morphology(self.morphology.archive, min_probability=self._min_probability)
        return Annotator(limited.text.analyze)

    def __call__(self, doc: Doc) -> Doc:
        annotate = self._annotator.annotate
        for token in doc:
            if token.is_space:
                token.lemma = token.orth
                continue
            given = "_" if self._overwrite else token.lemma_ or "_"
            lemma, upos, feats = annotate(
                token.text, given, token.pos_ or "_", str(token.morph) or "_"
            )
            token.lemma_ = lemma
            if self._fill_tags:
                token.pos_ = upos
                token.set_morph(feats)
        return doc

    def score(self, examples: Iterable[Any], **settings: Any) -> dict[str, Any]:
        return dict(Scorer.score_token_attr(examples, "lemma", **settings))

    def to_bytes(self, **_: object) -> bytes:
        return self.morphology.archive.data

    def from_bytes(self, data: bytes, **_: object) -> "Lemmatizer":
        return self._use(Morphology(from_bytes(data)))

    def to_disk(self, path: Path | str, **_: object) -> None:
        Path(path).mkdir(exist_ok=True)
        self.morphology.save(Path(path, _FILE))

    def from_disk(self, path: Path | str, **_: object) -> "Lemmatizer":
        return self._use(Morphology.load(Path(path, _FILE)))

    def _use(self, morphology: Morphology) -> "Lemmatizer":
        vars(self)["morphology"] = morphology
        vars(self).pop("_annotator", None)
        return self

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self) | {"morphology": self.morphology}
        return {name: value for name, value in state.items() if name != "_annotator"}


def make(
    nlp: Language,
    name: str,
    archive: str | None,
    overwrite: bool,
    fill_tags: bool,
    min_probability: float,
) -> Any:
    return Lemmatizer(archive, overwrite, fill_tags, min_probability)


Language.factory(
    "fst_analogy",
    default_config={"archive": None, "overwrite": True, "fill_tags": False, "min_probability": 0.0},
    assigns=["token.lemma"],
    default_score_weights={"lemma_acc": 1.0},
    func=make,
)
