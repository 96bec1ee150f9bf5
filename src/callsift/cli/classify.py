"""`callsift classify`."""

import sys
import warnings
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import callsift
from callsift.cli.options import add_groups
from callsift.options.concepts import CLASSIFY

SUMMARY = "Give new sentences their concepts, as CSV on standard output."


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("result", metavar="DIR", help="a folder that `callsift concepts` wrote")
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="as for `concepts`")
    add_groups(parser, *CLASSIFY)


def run(result: str, inputs: list[Path], **options: Any) -> None:
    from callsift.cli.terminal import note, working
    from callsift.store.spreadsheet_csv import csv_bytes

    with working() as progress, warnings.catch_warnings(record=True) as caught:
        table = callsift.classify(result, inputs, progress=progress, **options)
    for warning in caught:
        note(str(warning.message))
    sys.stdout.buffer.write(csv_bytes(table))
    sys.stdout.buffer.flush()
