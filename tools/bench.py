"""Cycles on the emulated Pico, beside emlearn-micropython's. See docs/results.md."""

import argparse
import json
import os
import sys
from pathlib import Path

from benchmarks import kernels, live, networks, peers
from benchmarks.live import PROGRAMS
from benchmarks.workloads import Workloads
from pacini.cli.output import print_table
from pacini.deploy.footprint import MisfitError

SECTIONS = {
    "bands": kernels.bands,
    "classifiers": peers.classifiers,
    "window": peers.window,
    "voice": kernels.voice,
    "forest": kernels.forest,
    "feed": kernels.feed,
    "network": networks.products,
    "wake-heard": networks.hearing,
    "voice-by-bands": live.voice_by_bands,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data",
        nargs="?",
        type=Path,
        help="the folder with the data sets of docs/internals/benchmarks.md; by default, none",
    )
    parser.add_argument(
        "--only", nargs="+", choices=SECTIONS | PROGRAMS, default=SECTIONS | PROGRAMS
    )
    parser.add_argument("--profile", action="store_true", help="where live programs' time goes")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    needed = ["PACINI_PICO_IMAGE"]
    if {"classifiers", "window", "network"} & {*arguments.only}:
        needed.append("PACINI_PEERS")
    if missing := [name for name in needed if not os.environ.get(name)]:
        sys.exit(f"Set {' and '.join(missing)}: see docs/results.md.")

    workloads = Workloads(arguments.data)
    figures: dict[str, float] = {}
    for name in arguments.only:
        print(f"Measuring {name}", file=sys.stderr)
        if name in SECTIONS:
            figures |= SECTIONS[name](workloads)
            continue
        try:
            figures |= live.measure(workloads, PROGRAMS[name], arguments.profile)
        except MisfitError as error:
            print(error, file=sys.stderr)
    if arguments.json:
        print(json.dumps(figures))
    else:
        shown = {key: f"{v:,.0f}" if v >= 1000 else f"{v:.4g}" for key, v in figures.items()}
        print_table(("Key", "Figure"), list(shown.items()))


if __name__ == "__main__":
    main()
