"""Pacini's host toolchain: recordings -> features -> models -> compiler -> device."""

from pacini_fw import __version__

__all__ = ["__version__"]
