"""A package whose ``__all__`` is computed."""

import importlib

from . import stock
from .stock import Crate as Crate

_LAZY = {"Order": "kinds"}
#: Described here.
VERSION = "1"
UNDESCRIBED = 2
__all__ = ["Crate", "VERSION", "UNDESCRIBED"] + sorted(_LAZY)
__all__ += [name for name in dir(stock) if name.startswith("ke")]
globals().update(kept=stock.kept, keeps=stock.keeps)


def __getattr__(name):
    if name in _LAZY:
        return getattr(importlib.import_module(f".{_LAZY[name]}", __name__), name)
    raise AttributeError(name)
