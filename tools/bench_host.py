"""Time each step of each job on this computer, by command and by library. For Linux.

Every step runs as a whole program, so its figures include Python's start and the imports.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

from benchmarks.host_inputs import RATE_HZ, WRITERS

SIZES = {"small": 1, "large": 100}
WAYS = ("command", "library")
# The steps run in a folder that holds the recordings as `data`, and their model as `model.pacini`.
COMMANDS = {
    "inspect": "inspect {file} --rate {rate}",
    "train": "train data --rate {rate} -o model.pacini --no-report {flag}",
    "evaluate": "evaluate model.pacini data --rate {rate}",
    "predict": "predict model.pacini {file} --rate {rate}",
    "trend": "trend model.pacini data --rate {rate}",
    "export": "export model.pacini -o exported",
}
PROGRAMS = {
    "inspect": "load_recordings('{file}', rate_hz={rate})",
    "train": "save(pacini.train({data}, pacini.TrainOptions({option})).model, 'model.pacini')",
    "evaluate": "evaluate{suffix}({model}, {data})",
    "predict": "predict({model}, '{file}', rate_hz={rate})",
    "trend": "trend({model}, 'data', rate_hz={rate})",
    "export": "export({model}, 'exported')",
}


def arguments_for(step: str, way: str, job: str, file: Path) -> list[str]:
    """Python's arguments for one step. `file` is the recording to inspect or to predict on."""
    words = {"file": file, "rate": RATE_HZ, "flag": "", "option": "", "suffix": ""}
    if job != "states":
        words |= {"flag": f"--{job}", "option": f"{job}=True", "suffix": f"_{job}"}
    if way == "command":
        return ["-m", "pacini", *COMMANDS[step].format(**words).split()]
    model, data = (
        "pacini.load('model.pacini')",
        f"pacini.load_recordings('data', rate_hz={RATE_HZ})",
    )
    return ["-c", "import pacini; pacini." + PROGRAMS[step].format(model=model, data=data, **words)]


def measure(arguments: list[str], folder: Path) -> str:
    """Run Python, and return its wall time, CPU time and peak memory as three cells of a table."""
    began_s, log = time.monotonic(), folder / "log"
    with log.open("w") as errors:
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=errors
        )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: python {' '.join(arguments)}\n{log.read_text()}")
    wall_s, cpu_s = time.monotonic() - began_s, usage.ru_utime + usage.ru_stime
    return f"{wall_s:.1f} | {cpu_s:.1f} | {usage.ru_maxrss * 1024 / 1e6:.0f}"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def measure_job(job: str, size: str, steps: list[str], ways: list[str], folder: Path) -> None:
    # Linux counts this process's peak memory in its children's, so another one makes the inputs.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(WRITERS[job], folder / "data", SIZES[size]).result()
    files = sorted(path.relative_to(folder) for path in folder.glob("data/**/*.csv"))
    # A small training first fills numba's cache. A large one is run first only if it must be.
    if size == "small" or ("train" not in steps and steps != ["inspect"]):
        measure(arguments_for("train", "command", job, files[0]), folder)
    for step in steps:
        if step == "trend" and job != "alarm":
            continue
        read = {"inspect": files[:1], "predict": files[:1], "export": []}.get(step, files)
        megabytes = sum((folder / file).stat().st_size for file in read) / 1e6
        cells = [measure(arguments_for(step, way, job, files[0]), folder) for way in ways]
        print_row(job, size, step, f"{megabytes:.2g}", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choices = {"jobs": [*WRITERS], "sizes": [*SIZES], "steps": [*COMMANDS], "ways": [*WAYS]}
    for name, known in choices.items():
        parser.add_argument(f"--{name}", nargs="+", choices=known, default=known)
    chosen = parser.parse_args()
    headings = ["Job", "Input", "Step", "MB read"]
    for way in chosen.ways:
        headings += [f"By {way}: wall s", "CPU s", "peak MB"]
    print_row(*headings)
    print_row(*["---"] * len(headings))
    steps = [step for step in COMMANDS if step in chosen.steps]
    for job, size in product(chosen.jobs, chosen.sizes):
        with tempfile.TemporaryDirectory() as folder:
            measure_job(job, size, steps, chosen.ways, Path(folder))


if __name__ == "__main__":
    main()
