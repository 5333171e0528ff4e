"""Installs Mosquitto from conda-forge in the folder given, for the test of the MQTT example."""

import asyncio
import os
import sys
from pathlib import Path

import rattler

from pacini.folders import writable_cache


async def install(prefix: Path) -> None:
    downloads = writable_cache() / "conda"
    host = rattler.VirtualPackage.detect()
    gateway = rattler.Gateway(downloads)
    records = await rattler.solve(
        ["conda-forge"], ["mosquitto 2.*"], gateway, virtual_packages=host
    )
    await rattler.install(records, prefix, downloads, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]).absolute()))
    # A thread of rattler's may still want the interpreter, and aborts the process if Python is
    # shutting down by then (issue 40 of pyo3-async-runtimes).
    os._exit(0)
