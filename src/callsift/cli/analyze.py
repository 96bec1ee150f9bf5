"""`callsift analyze`."""

from argparse import ArgumentParser
from functools import partial
from typing import Any

import callsift
from callsift.cli.options import add_encoder, add_reading
from callsift.core import defaults

SUMMARY = "Find, name and count the reasons in an export."


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs", nargs="+", metavar="INPUT", help="JSON Lines, or a table with a row for each turn"
    )
    add("-o", "--output", required=True, metavar="DIR", help="the folder for the result")
    add("--method", default=defaults.METHOD, metavar="NAME", help="default: %(default)s")
    add("--reasons", type=int, metavar="N", help="how many reasons; default: chosen from the data")
    add("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    add_encoder(parser)
    add("--no-mask", dest="mask", action="store_false", help="keep personal details in the result")
    add_reading(parser)


def run(inputs: list[str], output: str, **options: Any) -> None:
    from callsift.cli.terminal import run_and_save

    run_and_save(partial(callsift.analyze, inputs, **options), output)
