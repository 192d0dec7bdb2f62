"""Builds the Cython kernels. Everything else is in pyproject.toml."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = Path("fst_analogy")

kernels = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        language="c++",
        include_dirs=[str(PACKAGE)],
        depends=[str(h) for d in (source.parent, PACKAGE / "equations") for h in d.glob("*.hpp")],
        # Fused multiply-adds would make archives differ between processors.
        extra_compile_args=["-std=c++17", "-O3", "-g0", "-ffp-contract=off"],
    )
    for source in sorted(PACKAGE.rglob("*.pyx"))
]

setup(
    ext_modules=cythonize(kernels, build_dir="build", language_level=3),
    options={"build_ext": {"parallel": 2}},
)
