"""A `Stack` in, conversations out."""

from callsift.options.reading import ReadOptions
from callsift.read.layouts import nested_turns, transcript_cells, turn_rows
from callsift.read.layouts.assemble import Draft
from callsift.read.stack import Stack


def parse(stack: Stack, options: ReadOptions) -> tuple[str, list[Draft]]:
    """The format's name, and its conversations in parts.

    A layout first surveys the whole stack for what each column is, and then reads each part.
    """
    if stack.turns is not None:
        return stack.format or "", nested_turns.parse(stack, stack.turns, options)
    stack = stack if stack.format else stack.without_empty_rows()
    if column := transcript_cells.column(stack, options):
        return stack.format or "transcript-cells", transcript_cells.parse(stack, column, options)
    return stack.format or "turn-rows", turn_rows.parse(stack, options)
