"""Exports in, a corpus out.

`sources` finds the files. A container (CSV, Excel, JSON, a frame) yields a `Stack` of text, by way
of one of the `formats` where records nest their turns. A layout (nested turns, a row for each turn,
a transcript in each cell) finds the conversations in it. Last, `roles` says who is who.

Inputs of all sizes take this one road. A stack keeps its `runs` of rows on disk once they are many,
and a layout reads it a `Table` at a time, with `polls` for whatever the whole input decides.
"""

from callsift.options.reading import ReadOptions
from callsift.read.reading import Reading, read, read_table
from callsift.read.truth import read_truth

__all__ = ["ReadOptions", "Reading", "read", "read_table", "read_truth"]
