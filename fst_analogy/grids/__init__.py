"""Finds analogical clusters and grids in plain word lists, and fills the grids' empty cells."""

from fst_analogy.grids.cells import Prediction
from fst_analogy.grids.clusters import Cluster, Clusters, find_clusters
from fst_analogy.grids.deriving import Deriver
from fst_analogy.grids.filling import cell_acceptor, complete, fill_grid
from fst_analogy.grids.grid import Grid
from fst_analogy.grids.merging import build_grids
from fst_analogy.grids.statistics import GridStatistics, grid_statistics
from fst_analogy.grids.viewing import view_grid
from fst_analogy.records import Features

__all__ = [
    "Cluster",
    "Clusters",
    "Deriver",
    "Features",
    "Grid",
    "GridStatistics",
    "Prediction",
    "build_grids",
    "cell_acceptor",
    "complete",
    "fill_grid",
    "find_clusters",
    "grid_statistics",
    "view_grid",
]
