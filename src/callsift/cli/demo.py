"""`callsift demo`."""

from argparse import ArgumentParser
from functools import partial

import callsift
from callsift.cli.options import add_encoder

SUMMARY = "Analyse a bundled sample of model-written chats."


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", default="callsift-demo", metavar="DIR", help="default: %(default)s"
    )
    add_encoder(parser)


def run(output: str, encoder: str) -> None:
    from callsift.cli.terminal import run_and_save

    run_and_save(partial(callsift.demo, encoder=encoder), output)
