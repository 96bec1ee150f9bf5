"""Applying and undoing edits."""

from dataclasses import replace
from functools import partial

from callsift.analysis import Analysis, cases_of
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress
from callsift.labelling import mask_texts
from callsift.model import Model
from callsift.privacy import without_contacts
from callsift.revise.editing import apply_edits
from callsift.revise.edits_file import read_edits
from callsift.store import State


def edit(model: Model, state: State, source: object, progress: Progress) -> Analysis:
    mask_id = without_contacts if model.masker else str
    edits = read_edits(source, partial(mask_texts, model.masker), mask_id)
    if not edits:
        raise CallsiftError("There are no edits to apply. Write one such as `- ignore: r7`.")
    # People add to one file and run it again, so a start that is already applied is passed over.
    written, applied = [one.keys for one in edits], model.edits
    done = max(
        count
        for count in range(min(len(written), len(applied)) + 1)
        if written[:count] == applied[len(applied) - count :]
    )
    progress(
        f"Applying the edits ({done} of {len(edits)} are in place already)"
        if done
        else "Applying the edits"
    )
    revision = model.revision(cases_of(model, state))
    state = replace(state, outcome=None)  # frees it
    apply_edits(revision, edits[done:])
    return Analysis(replace(model, steps=revision.steps), state, progress, cases=revision.cases)


def undo(model: Model, state: State, progress: Progress) -> Analysis:
    """Takes back the edits of the last file."""
    if len(model.steps) <= model.settled:
        raise CallsiftError("There is nothing to undo: no edits were made to this result.")
    steps = [step for step in model.steps if step.batch != model.steps[-1].batch]
    state = replace(state, outcome=None)
    return Analysis(replace(model, steps=steps), state, progress, replaces=model.edits)
