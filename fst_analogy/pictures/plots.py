"""Plots the studies as Matplotlib figures, which Jupyter shows and `savefig` writes."""

import io
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fst_analogy.errors import InputError
from fst_analogy.extras import import_extra
from fst_analogy.grids.statistics import Shapes, fit_saturation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = (".svg", ".png", ".pdf")


def check_plot(path: Path) -> None:
    """Raises if Matplotlib is missing or the format is unknown, so that a study can fail early."""
    import_extra("matplotlib.figure")
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path} must end in one of {', '.join(_FORMATS)}")


def render(figure: "Figure", path: Path) -> bytes:
    """Renders the figure in the format that the path's extension names. No file is written."""
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=150)
    return picture.getvalue()


def _figure(panels: int, width: float, sharey: bool = False) -> tuple["Figure", Sequence[Any]]:
    figure = import_extra("matplotlib.figure").Figure((width * panels, 3.6), layout="constrained")
    axes = figure.subplots(1, panels, squeeze=False, sharey=sharey)[0]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
        panel.set_xscale("log")
        panel.xaxis.set_major_formatter("{x:,.10g}")
    return figure, axes


def _literal(text: str) -> str:
    return text.replace("$", r"\$")


def plot_learning_curves(points: Sequence[Mapping[str, Any]]) -> "Figure":
    """Plots the result of `studies.learning_curves`: accuracy and, for analysis, the tags' F1."""
    measures = {"accuracy": "Form accuracy, %"}
    if "f1" in points[0]:
        measures = {"accuracy": "Lemma accuracy, %", "f1": "Tag F1"}
    curves = defaultdict(list)
    for point in points:
        curves[point["system"], point["with_dev"]].append(point)
    systems = list(dict.fromkeys(system for system, _ in curves))
    figure, axes = _figure(len(measures), 5)
    for panel, (key, title) in zip(axes, measures.items(), strict=True):
        for (system, with_dev), curve in curves.items():
            panel.plot(
                [point["rows"] for point in curve],
                [point[key] for point in curve],
                f"C{systems.index(system)}" + (":" if with_dev else "o-"),
                label=system + " + dev" * with_dev,
                markersize=4,
            )
        panel.set(xlabel="Rows from the training file", ylabel=title)
    axes[0].legend(frameon=False, fontsize="small", ncols=1 + (len(curves) > 3))
    return figure


def plot_saturation(shapes: Mapping[str, Shapes]) -> "Figure":
    """Plots saturation against size, with a panel for each named result of `studies.grid_shapes`.

    A panel has a point for each distinct shape, and the line that is fitted to these points.
    """
    figure, axes = _figure(len(shapes), 3.8, sharey=True)
    for panel, (name, counts) in zip(axes, shapes.items(), strict=True):
        sizes = [size for size, _ in counts]
        shares = [100 * filled / size for size, filled in counts]
        panel.scatter(sizes, shares, s=5, alpha=0.4, linewidths=0, rasterized=True)
        slope, intercept = fit_saturation(counts)
        if slope is not None and intercept is not None:
            ends = min(sizes), max(sizes)
            line = [100 * 10 ** (slope * math.log10(size) + intercept) for size in ends]
            panel.plot(ends, line, "C1", label=f"slope {slope:.2f}")
            panel.legend(frameon=False)
        panel.set(title=_literal(name), xlabel="Size, cells", yscale="log")
        panel.xaxis.set_major_formatter(import_extra("matplotlib.ticker").EngFormatter(sep=""))
        panel.yaxis.set_major_formatter("{x:g}")
    axes[0].set_ylabel("Saturation, %")
    return figure


def plot_tradeoff(systems: Iterable[tuple[str, float, float]]) -> "Figure":
    """Plots accuracy against speed. Each system is `(name, microseconds per word, accuracy)`."""
    figure, (panel,) = _figure(1, 6)
    for name, latency, accuracy in systems:
        panel.plot(latency, accuracy, "o")
        place = {"xytext": (0, 7), "textcoords": "offset points", "ha": "center"}
        panel.annotate(_literal(name), (latency, accuracy), fontsize="small", **place)
    panel.margins(0.15)
    panel.set(xlabel="Microseconds for one word", ylabel="Accuracy, %")
    return figure
