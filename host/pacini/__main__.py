import sys

_INTERRUPTED = 130


def main() -> None:
    try:
        from .cli import main as run

        run()
    except KeyboardInterrupt:  # while importing: after that, typer sees to it
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
