"""The manual's commands and programs run, its links work, it omits no name, and it stays short."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
import typer

import pacini as library
from pacini.cli import app
from pacini.deploy.boards import find_board
from pacini.device.flash import Request, flash
from pacini.device.following import clips_for
from pacini.device.link import Link
from pacini.device.ports import connect
from pacini.device.repl import borrowed
from pacini.device.virtual import virtual_board
from pacini.model.frontend import KINDS
from pacini.recordings.recording import ReadOptions
from support import happenings, live
from support.breadboard import breadboard
from support.own_program import copy_to, run_for

EVENTS = [
    ("spells", happenings.gesture, ".csv", {"circle": "right", "flick": "chop"}),
    ("words", happenings.sound, ".wav", {"on": "up", "off": "down"}),
    ("wake", happenings.sound, ".wav", {"wake": "up", "other": "hum"}),
]
REPLAYS = {
    "voice": "takes/street/take001.wav",
    "magic-wand": "spells/flick/take001.csv",
    "spoken-commands": "words/on/take001.wav",
    "wake-word": "wake/wake/take001.wav",
}
ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "docs" / "reference"
GUIDES = ROOT / "docs" / "guides"
PAGES = [ROOT / "README.md", *sorted(GUIDES.glob("*.md"))]
MOST_WORDS = 21_000


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def code_spans(text):
    return re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))


def undocumented(names, *pages):
    """The names that begin no code span of the pages. Part of a longer name does not count."""
    spans = [span for page in pages for span in code_spans((REFERENCE / page).read_text())]
    return {name for name in names if not any(is_named(name, span) for span in spans)}


def is_named(name, span):
    # An option may follow its command.
    before = r"(.* )?" if name.startswith("-") else r"(pacini\.)?"
    return bool(re.match(rf"{before}{re.escape(name)}($|[( ])", span))


def all_commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from all_commands(command, f"{name} ")
        else:
            yield prefix + name, command


@pytest.fixture
def project(fan, tmp_path, monkeypatch):
    """The files that the pages tell their reader to have."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PACINI_PORT", "virtual:board")
    for state, surface in (("off", "felt"), ("rattling", "gravel")):
        shutil.copytree(fan / "train" / state, Path("data", state))
        for folder, side in (("textures", "train"), ("unseen", "test")):
            rows = (fan / side / state / "take1.csv").read_text().splitlines()[1:]
            Path(folder, surface).mkdir(parents=True)
            lines = ["x,y,z", *(row.partition(",")[2] for row in rows), ""]
            Path(folder, surface, "take1.csv").write_text("\n".join(lines))
    shutil.copytree(fan / "test", "test")
    for folder, make, suffix, names in EVENTS:
        for label, name in names.items():
            happenings.write(
                Path(folder, label, f"take001{suffix}"), happenings.stream(make, [name] * 5)[0]
            )
    t = np.arange(48_000) / 8000
    for seed, context in enumerate(("street", "office")):
        Path("takes", context).mkdir(parents=True)
        noise = np.random.default_rng(seed).normal(0, 0.01, len(t))
        soundfile.write(
            f"takes/{context}/take001.wav", noise + (t % 2 > 1) * np.sin(3000 * t) / 9, 8000
        )
        track = (f"{s}\t{s + 1}\t{('noise', 'voice')[s % 2]}\n" for s in range(6))
        Path("takes", context, "take001.txt").write_text("".join(track))
    Path("costs.csv").write_text("band,cost\n" + "".join(f"{n},{n + 1}\n" for n in range(16)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_page_works(page, project, pacini):
    for text in blocks(page, "toml"):
        Path("mine.toml").write_text(text)
    # Drivers are run by tests/sensors and tests/pico, with a sensor.
    drivers = [text for text in blocks(page, "python") if "def start(" in text]
    for text in drivers[:1]:
        Path("mine.py").write_text(text)
    lines = [
        shlex.split(line, comments=True)
        for text in blocks(page, "sh")
        for line in text.splitlines()
    ]
    commands = [line[1:] for line in lines if line[:1] == ["pacini"]]
    assert commands
    for name, *arguments in commands:
        sleeps = {"--battery", "--look-every"} & set(arguments)
        needs_pins = name == "flash" and (sleeps or (drivers and "--board" in arguments))
        if name in ("record", "demo") or needs_pins:  # tests/pico and test_wheel.py run these
            typer.main.get_command(app).commands[name].make_context(name, arguments)
            continue
        if name == "flash" and "--pins" in arguments:  # the virtual board has none
            del arguments[(at := arguments.index("--pins")) : at + 2]
        if name == "monitor":
            arguments += ["--replay", REPLAYS.get(page.stem, "data/off/take1.csv")]
        if name == "journal":  # An alarm has the board write down what it has watched.
            assert pacini("monitor", "--replay", "test/fast/take1.csv").status == 0
        done = pacini(name, *arguments)
        assert done.status == 0, (name, arguments, done.err)
    # The programs that call `poll` have tests of their own, below.
    for program in blocks(page, "python"):
        if program not in drivers and ".poll()" not in program:
            assert_it_leaves_the_console_working(program, pacini)


def assert_it_leaves_the_console_working(program, pacini):
    rattling = "data/rattling/take1.csv"
    with virtual_board(Path("board")) as port:
        copy_to(port, {"main.py": program})
        options = "--port", port, "--replay", rattling, "--json"
        assert pacini("monitor", *options).lines[-1]["label"] == "rattling"
        with connect(port) as transport:
            heard, read = bytearray(), transport.serial.read
            transport.serial.read = lambda size: heard.extend(data := read(size)) or data
            link = Link(transport.serial)
            (clip,) = clips_for(link.greet(), Path(rattling), ReadOptions(), "")
            results = list(link.replay(clip))
        said = heard.count(b"Tighten the screws")
        assert said == [result["label"] for result in results].count("rattling") > 0
        assert pacini("teach", "rattling", *options).json["examples"] == 4
        assert pacini("examples", "forget", "--all", "--port", port).status == 0


def test_the_example_of_poll_reports_a_rattling_fan_and_no_other(model, tmp_path):
    (program,) = [text for text in blocks(GUIDES / "own-program.md", "python") if ".poll()" in text]
    with breadboard(tmp_path) as wired:
        with connect(wired.port) as transport:
            flash(transport, Request(model, find_board(str(wired.board_file))))
        # Four seconds hold five windows of 2 s, at a hop of 0.5 s.
        for state, warnings in (("rattling", 5), ("slow", 0)):
            wired.clear()
            wired.fit_lis3dh(live.shaking(state))
            with wired.repl() as repl:
                assert run_for(4.3, program, wired, repl).said == ["Tighten the screws"] * warnings


def test_the_example_of_feed_gives_what_predict_gives(fan, model_file, pacini, tmp_path):
    (program,) = [text for text in blocks(GUIDES / "own-sensor.md", "python") if ".feed(" in text]
    recording = fan / "test" / "rattling" / "take1.csv"
    with virtual_board(tmp_path) as port:
        assert pacini("flash", model_file, "--sensor", "none", "--port", port).status == 0
        copy_to(port, {"take.csv": recording.read_text()})
        with connect(port) as transport, borrowed(transport) as repl:
            printed = [line.split() for line in repl.run(program).splitlines()]
    predicted = pacini("predict", model_file, recording, "--json").lines
    assert printed == [[str(result["t"]), str(result["label"])] for result in predicted]
    assert printed[0] == ["2.0", "rattling"]


def test_the_users_pages_stay_short():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    for_users = [page for page in pages if page.parent.name != "internals"]
    assert sum(len(page.read_text().split()) for page in for_users) <= MOST_WORDS


def test_only_a_whole_name_in_a_code_span_counts():
    text = "Use load. `load_recordings(x)`, `pacini save`, `a --bands`\n```python\nload()\n```\n"
    names = ("load", "recordings", "load_recordings", "save", "--band", "--bands")
    found = [name for name in names if any(is_named(name, span) for span in code_spans(text))]
    assert found == ["load_recordings", "--bands"]


def test_every_name_of_the_library_is_documented():
    assert not undocumented(library.__all__, "library.md")


def test_every_command_and_option_is_documented():
    root = typer.main.get_command(app)
    commands = dict(all_commands(root))
    assert not undocumented(commands, "commands.md", "teaching.md")
    parameters = [one for command in (root, *commands.values()) for one in command.params]
    flags = {flag for one in parameters for flag in one.opts + one.secondary_opts if flag[0] == "-"}
    assert "--no-report" in flags
    assert not undocumented(flags, "commands.md", "monitor.md", "teaching.md")


def test_every_kind_of_feature_is_in_the_table():
    table = (
        (ROOT / "docs" / "internals" / "method.md")
        .read_text()
        .partition("| Kind |")[2]
        .partition("\n\n")[0]
    )
    first_cells = [row.split("|")[1] for row in table.splitlines()[2:]]
    assert set(code_spans(" ".join(first_cells))) == set(KINDS)


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings], (
                    page,
                    anchor,
                )
