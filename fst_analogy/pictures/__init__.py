"""Draws transducers and plots the studies. Only this package needs the `pictures` extra."""

from fst_analogy.pictures.drawing import draw_equation
from fst_analogy.pictures.plots import plot_learning_curves, plot_saturation, plot_tradeoff

__all__ = ["draw_equation", "plot_learning_curves", "plot_saturation", "plot_tradeoff"]
