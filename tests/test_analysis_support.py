"""Small made-up results for the tests of tables, reports and saving."""

from types import SimpleNamespace

import numpy as np
import polars as pl
from hypothesis import settings

from callsift.analysis import Analysis
from callsift.core.corpus import CONVERSATION_SCHEMA, TURN_SCHEMA, Corpus
from callsift.core.result import OTHER, Labels, Reason
from callsift.encode import LateEncoder
from callsift.model import Model
from callsift.options.automation import AutomationOptions
from callsift.options.costing import CostOptions
from callsift.report import RunInfo
from callsift.revise.revision import Ids
from callsift.store import State

SEEDED = settings(derandomize=True, deadline=None, max_examples=30, database=None)
INFO = RunInfo("chats.csv", "context", "words", seed=7, masked=True, notes=["2 rows were blank."])
REASONS = (
    Reason("r1", "Refund status", "t1", "Refunds", ("Where is my\nrefund?", "Refund sent yet?")),
    Reason("r2", "Start a refund", "t1", "Refunds", ("I want my money back",)),
    Reason("r3", "Reset password", "t2", "Account", ()),
)


def turn(text, reason=OTHER, start=None, end=None):
    return {"speaker": "customer", "text": text, "start": start, "end": end, "reason": reason}


def chat(id_, shares=None, turns=(), seconds=None, date=None):
    shares = shares or {OTHER: 1.0}
    return {"id": id_, "date": date, "handle_seconds": seconds, "shares": shares, "turns": turns}


CHATS = (
    chat("007", {1: 0.75, 0: 0.25}, [turn("Money back", 1), turn("And my last?", 0)], seconds=240),
    chat("-12", {1: 1.0}, [turn("Refund me", 1, 0, 30), turn("Please", 1, 50, 60)]),
    chat("c", {2: 1.0}, [turn("Locked out", 2)]),
    chat("d"),
)


def analysis_of(chats=CHATS, reasons=REASONS, metadata=None, info=INFO, costing=None, extra=None):
    turns = [
        {"conversation": row, **one} for row, each in enumerate(chats) for one in each["turns"]
    ]
    corpus = Corpus(
        pl.DataFrame(
            {name: [each[name] for each in chats] for name in CONVERSATION_SCHEMA},
            CONVERSATION_SCHEMA,
        ),
        pl.DataFrame(turns, TURN_SCHEMA),
        pl.DataFrame(metadata),
    )
    shares = [(row, *pair) for row, each in enumerate(chats) for pair in each["shares"].items()]
    schema = {"conversation": pl.UInt32, "reason": pl.Int32, "share": pl.Float64}
    labels = Labels(
        np.array([one["reason"] for one in turns], dtype=np.int32),
        pl.DataFrame(shares, schema, orient="row"),
        np.full(len(chats), 0.5),
    )
    options = {
        "method": info.method,
        "encoder": info.encoder,
        "seed": info.seed,
        "mask": info.masked,
    }
    method = SimpleNamespace(to_parts=lambda: ({"k": 3}, {}))
    model = Model(
        options,
        None,
        method,
        LateEncoder("words"),
        reasons,
        Ids(),
        costing or CostOptions(),
        AutomationOptions(),
    )
    return Analysis(model.about(info.source, info.notes), State(corpus, labels, extra or {}))
