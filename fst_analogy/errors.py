"""Defines the errors and warnings that a user can cause.

Each error's message is one line, which gives the cause and then the remedy.
"""


class FstAnalogyError(Exception):
    """The base of every error this package raises on purpose."""


class InputError(FstAnalogyError, ValueError):
    """A file or an argument cannot be read as what it should be."""


class LimitError(InputError):
    """An input is past one of the limits in `fst_analogy.limits`."""


class UnknownTagError(InputError):
    """A query names a tag that the training data never had."""


class ArchiveError(FstAnalogyError):
    """An archive is missing, damaged, too new or not made by this package, or a file cannot be
    written."""


class MissingDependencyError(FstAnalogyError, ImportError):
    """The job needs a package or a program that is not installed."""


class InputWarning(UserWarning):
    """A file was read, but something in it may not be what its writer meant."""


class LeftOutWarning(UserWarning):
    """Part of an analyser, a tag set or an export could not be carried over."""
