"""Commands that compile for a board or talk to one."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import modelfile
from ..errors import PaciniError
from . import options as opt
from .output import note, note_changes, print_json, print_result, say

if TYPE_CHECKING:
    from ..compiler.bundle import Bundle


def export(
    model_file: opt.ModelFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write in.")],
    board: Annotated[str, typer.Option(help="A board's name, or its TOML file.")] = "pico",
    verilog: Annotated[
        bool, typer.Option("--verilog", help="Write the CMB bank for an FPGA instead.")
    ] = False,
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A recording for the Verilog test bench.")
    ] = None,
    rate: opt.Rate = None,
    as_json: opt.Json = False,
) -> None:
    """Write the files that a board needs, to copy with mpremote."""
    if verilog:
        from ..verilog.command import export_verilog

        export_verilog(modelfile.load(model_file), output, vectors, rate, as_json)
        return
    if vectors or rate:
        raise PaciniError("--vectors and --rate are for the Verilog test bench. Add --verilog.")
    from ..boards import find_board
    from ..compiler import bundle, export

    chosen = find_board(board)
    built = bundle.build(modelfile.load(model_file), chosen.target)
    if not export.export(built, output):
        note(f"{output / 'main.py'} is not Pacini's, and was kept.")
    if as_json:
        print_json({"architecture": chosen.architecture, **_facts(built)})
        return
    say(f"Wrote {output} for the {chosen.title}: {_summary(built)}. To copy it:")
    say(f"  mpremote cp -r {shlex.join(map(str, (output / 'lib', output / 'main.py')))} : + reset")


def flash(
    model_file: opt.ModelFile,
    port: opt.Port = "auto",
    replace_main: Annotated[
        bool, typer.Option("--replace-main", help="Replace your own main.py, keeping a backup.")
    ] = False,
    as_json: opt.Json = False,
) -> None:
    """Compile a model, copy it to a board, test it there and restart the board."""
    model = modelfile.load(model_file)
    from ..device import deploy
    from ..device.ports import connect

    with connect(port) as transport:
        done = deploy.flash(transport, model, replace_main)
    staged = done.staged
    if not done.running:
        note(
            "The board's main.py is your own, and was kept. It can use the new model through "
            "pacini_fw.load(); or flash again with --replace-main."
        )
    if port == "virtual":
        note("This virtual board is gone now. With --port virtual:DIR, its flash is kept.")
    if as_json:
        where = {"architecture": staged.target.architecture, "kernel": staged.kernel}
        print_json({**where, **_facts(staged.bundle), "sent": staged.sent, "running": done.running})
        return
    say(f"Sent {len(staged.sent)} of {len(staged.bundle.files)} files: {_summary(staged.bundle)}.")
    say(f"Self-test passed: the board's {staged.kernel} kernel gives the host's integers.")


def verify(
    model_file: opt.ModelFile,
    data: opt.Data,
    port: opt.Port = "auto",
    rate: opt.Rate = None,
    stride: opt.Stride = 1,
    classifier: opt.OtherClassifier = None,
    seconds: Annotated[
        float | None,
        typer.Option(metavar="S", callback=opt.positive, help="Replay only this much of each."),
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """Replay recordings through a board, and compare every integer with the host's."""
    model = modelfile.load(model_file)
    from .. import evaluation
    from ..device import deploy
    from ..device.ports import connect

    clips = evaluation.labelled_clips(model, data, rate)
    if seconds:
        hops = max(model.frontend.hops, round(seconds / model.frontend.hop_s))
        clips = [clip.cut(0, hops) for clip in clips]
    note_changes(clips)
    with connect(port) as transport:
        found = deploy.verify(transport, model, clips, classifier, stride)
    wrong = len(found.mismatches)
    if as_json:
        print_json({"windows": found.windows, "mismatches": wrong, "kernel": found.kernel})
    else:
        say(
            f"{found.windows} windows on the {found.kernel} kernel: {wrong} differ from the host's."
        )
    if wrong:
        raise PaciniError(
            f"The board first differs in {found.mismatches[0]}. Try another cable, and report "
            "this if it remains."
        )


def monitor(
    port: opt.Port = "auto",
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Feed this in place of the sensor.")
    ] = None,
    rate: opt.Rate = None,
    as_json: opt.Json = False,
) -> None:
    """Show a board's results as they come."""
    from ..device.link import Link, inputs_in
    from ..device.ports import connect

    with connect(port) as transport:
        link = Link(transport.serial)
        status = link.greet()
        if replay:
            from ..recordings.clips import read_clip

            clips = read_clip(replay, inputs_in(status), status["streams"][0]["hops"], rate)
            note_changes(clips)
            results = ((result, clip.start_s) for clip in clips for result in link.replay(clip))
        elif port.partition(":")[0] == "virtual":
            raise PaciniError("The virtual board has no sensor. Feed it with --replay FILE.")
        else:
            results = ((message, 0) for message in link.messages(float("inf")) if "t" in message)
        for result, start_s in results:
            print_result(result, as_json, start_s)


def _facts(bundle: "Bundle") -> dict[str, object]:
    return {"bytes": bundle.size, "forest": "viper" if bundle.viper_forest else "bytecode"}


def _summary(bundle: "Bundle") -> str:
    return f"{bundle.size / 1000:.0f} kB, with the forest as {_facts(bundle)['forest']}"
