"""The `callsift` command. Heavy imports wait until a command runs, so that help is instant."""

import argparse
import contextlib
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from callsift import CallsiftError, __version__
from callsift.core.allocators import share_freed_memory

_COMMANDS = (
    "demo",
    "inspect",
    "analyze",
    "edit",
    "assign",
    "export",
    "concepts",
    "classify",
    "evaluate",
    "grid-search",
    "convert",
)
_MISTAKE, _INTERRUPTED = 2, 130


def run_program() -> None:
    # The work is in arrays. Frequent searches for reference cycles would only slow the imports.
    gc.set_threshold(200_000)
    # callsift shares out its work itself, and idle BLAS threads would spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    share_freed_memory()
    status = main()
    gc.freeze()
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="callsift",
        description="Find out why customers contact support, from transcripts, offline.",
        epilog="New here? Run `callsift demo`.",
    )
    parser.add_argument("--version", action="version", version=f"callsift {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in _COMMANDS:
        command = import_module(f"callsift.cli.{name.replace('-', '_')}")
        options = commands.add_parser(name, help=command.SUMMARY, description=command.SUMMARY)
        options.set_defaults(run=command.run)
        command.add_options(options)
    given = vars(parser.parse_args(arguments))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        # A reader such as `head` may leave early.
        with contextlib.suppress(BrokenPipeError):
            given.pop("run")(**given)
    except CallsiftError as error:
        print(f"callsift: {error}", file=sys.stderr)
        return _MISTAKE
    except (KeyboardInterrupt, ImportError) as error:
        # A native module that is interrupted while it loads reports an ImportError.
        if not isinstance(error.__cause__ or error, KeyboardInterrupt):
            raise
        print("callsift: interrupted.", file=sys.stderr)
        return _INTERRUPTED
    return 0
