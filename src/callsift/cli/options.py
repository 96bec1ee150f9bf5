"""Options that several commands share."""

from argparse import ArgumentParser

from callsift.core import defaults


def add_encoder(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoder",
        default=defaults.ENCODER,
        metavar="NAME_OR_DIR",
        help="a Hugging Face model, a model's folder, or `words` for none; default: %(default)s",
    )


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the export", "Each overrides a guess.").add_argument
    for column, holds in (
        ("id", "the conversation's id"),
        ("speaker", "who speaks"),
        ("text", "what is said"),
        ("time", "when it is said"),
        ("duration", "the handle time"),
    ):
        add(f"--{column}-column", metavar="NAME", help=f"the column with {holds}")
    for role in ("customer", "agent"):
        add(
            f"--{role}",
            dest=f"{role}s",
            action="append",
            default=[],
            metavar="SPEAKER",
            help=f"a speaker value that means {role}; can be repeated",
        )
    add("--date-order", choices=["day-first", "month-first"])
    add("--decimal-mark", choices=["point", "comma"])
    add("--duration-unit", choices=["milliseconds", "seconds", "minutes", "hours"])
