"""Where the command starts, and `python -m pacini`."""

import io
import sys

_INTERRUPTED = 130


def main() -> None:
    """Run the `pacini` command on `sys.argv`. Ctrl-C ends it with no traceback."""
    # A pipe or file on Windows takes only its code page, and a class may have any name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        from .cli import main as run

        run()
    except KeyboardInterrupt:
        # This catches a Ctrl-C during the imports. Once they are done, typer catches it.
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
