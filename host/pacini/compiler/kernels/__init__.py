"""Compiling the firmware's kernels: `subset` checks them, for `viper` and `thumb` to translate."""

import importlib
import pkgutil
from types import ModuleType

from pacini_fw import kernels


def portable_kernels() -> list[ModuleType]:
    """Import and return every kernel module, apart from those that are written in viper."""
    return [
        importlib.import_module(f"{kernels.__name__}.{found.name}")
        for found in pkgutil.iter_modules(kernels.__path__)
        if not found.name.endswith("_viper")
    ]
