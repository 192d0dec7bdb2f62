"""Binds the lookup kernel. Its parts are built as one module, so that it loads quickly."""

include "native.pxi"
include "transducer.pxi"
include "characters.pxi"
include "ranking.pxi"
include "analyzer.pxi"
include "inflector.pxi"
include "scanner.pxi"
