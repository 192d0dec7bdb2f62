"""Builds the Cython kernels. Everything else is in pyproject.toml."""

import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = Path("fst_analogy")

# Fused multiply-adds would make archives differ between processors.
MSVC = ["/std:c++20", "/O2", "/fp:precise", "/utf-8"]
GCC_OR_CLANG = ["-std=c++20", "-O3", "-g0", "-ffp-contract=off", "-fvisibility=hidden"]

kernels = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        language="c++",
        include_dirs=[str(PACKAGE)],
        depends=[str(h) for d in (source.parent, PACKAGE / "equations") for h in d.glob("*.hpp")],
        extra_compile_args=MSVC if sys.platform == "win32" else GCC_OR_CLANG,
    )
    for source in sorted(PACKAGE.rglob("*.pyx"))
]

setup(
    ext_modules=cythonize(kernels, build_dir="build", language_level=3),
    options={"build_ext": {"parallel": 2}},
)
