"""Grows the open dialog sets into a labelled corpus of any size, in flat memory.

    python benchmarks/large/corpus.py 1000000 large.jsonl.gz

A conversation begins as one dialog and ends as another with the same labels. Then its numbers and
names are swapped, and it gains typos, fillers, lost words and changes of case and punctuation.
"""

import argparse
import gzip
import string
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
import polars as pl

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
SETS = ("multiwoz", "star", "abcd")
RARE = {"bank_fraud_report": 0.002, "weather": 0.002, "recover_password": 0.002}

_BATCH = 10_000
_DAYS = 120
_CLOSING = 2  # turns
_VARIANTS = 24  # of each word
_INVENTED = 200_000
_TYPO, _LOST, _FILLED, _RENAMED, _RENUMBERED = 0.03, 0.04, 0.03, 0.3, 0.8  # of such words
_LOWER_CASE, _UNPUNCTUATED = 0.15, 0.15  # of turns
_FILLERS = "um uh well so just actually really ok hmm basically erm oh maybe right like sorry now"
_SYLLABLES = [a + b + c for a in "bdfghjklmnprstvwz" for b in "aeiou" for c in ("", "n", "r", "l")]


def dialogs(name: str, data: Path = DATA) -> pl.DataFrame:
    """A row for each dialog of an open set. One of ABCD's flows can be asked for like a label."""
    table = pl.read_ndjson(data / f"{name}.jsonl.gz")
    turn = pl.struct(pl.element().struct.field("speaker", "text"))
    group = pl.col("group") if "group" in table.columns else pl.lit(None, pl.String)
    return table.select(
        pl.col("labels").list.sort(), pl.col("turns").list.eval(turn), group=group, set=pl.lit(name)
    )


def sources(sets: Sequence[str], shares: Mapping[str, float], data: Path = DATA) -> pl.DataFrame:
    """The dialogs to draw on, with the `chance` of each. A label in `shares` comes only alone."""
    table = pl.concat(dialogs(name, data) for name in SETS)
    usual, chosen = table.filter(pl.col("set").is_in(sets)), []
    for label, share in shares.items():
        has = pl.col("labels").list.contains(label) | pl.col("group").eq_missing(label)
        own = table.filter(has, pl.col("labels").list.len() == 1)
        if own.is_empty():
            raise SystemExit(f"No dialog has only the label {label}.")
        chosen.append(own.with_columns(labels=pl.lit([label]), chance=share / pl.len()))
        usual = usual.filter(~has)
    usual = usual.with_columns(chance=(1 - sum(shares.values())) / pl.len())
    table = pl.concat([usual, *chosen]).with_columns(kind=pl.col("labels").list.join(" "))
    return table.sort("kind", maintain_order=True)


class Reworder:
    """Says the source turns anew. Every word is a row of one table, so a batch is a few gathers."""

    def __init__(self, texts: pl.Series, random: np.random.Generator) -> None:
        self._random = random
        split = texts.str.extract_all(r"\S+").list.concat(pl.Series([[""]]))
        self._offsets = np.append(0, np.cumsum(split.list.len().to_numpy(), dtype=np.int64))
        words = split.explode()
        plain = words.unique().sort()
        self._ids = plain.search_sorted(words).to_numpy().astype(np.int64)
        opens = words.shift(fill_value="").str.contains(r"(^|[.?!])$")
        self._is_name = (words.str.contains(r"^[A-Z][a-z]{2,}$") & ~opens).to_numpy()
        self._is_number = plain.str.contains(r"\d").to_numpy()
        variants = [it for word in plain for it in self._variants(word)]
        parts = random.choice([*_SYLLABLES, *[""] * 60], (_INVENTED, 2))
        firsts = random.choice(_SYLLABLES, _INVENTED)
        invented = [
            "".join([first, *rest]).title() for first, rest in zip(firsts, parts, strict=True)
        ]
        self._table = pl.concat([plain, pl.Series([*variants, *invented, *_FILLERS.split()])])
        self._table = self._table.rechunk()
        self._first_variant, self._first_name = len(plain), len(plain) + len(variants)

    def _variants(self, word: str) -> Iterator[str]:
        """Other numbers of the same shape, or typos."""
        for place, kind, letter in self._random.random((_VARIANTS, 3)).tolist():
            digits = [at for at, it in enumerate(word) if it.isdigit()]
            at, key = int(place * len(word)), string.ascii_lowercase[int(letter * 26)]
            if digits:
                at = digits[int(place * len(digits))]
                yield word[:at] + str(1 + int(kind * 9)) + word[at + 1 :]
            elif len(word) < 4:
                yield word
            else:
                head, own, next_, tail = word[:at], word[at], word[at + 1 : at + 2], word[at + 2 :]
                middles = (next_, next_ + own, own + own + next_, key + next_)
                yield head + middles[int(kind * 4)] + tail

    def __call__(self, turns: np.ndarray) -> pl.Series:
        random = self._random
        lengths = np.diff(self._offsets)[turns]
        rows = _runs(self._offsets[turns], lengths)
        ids, owners = self._ids[rows], np.repeat(np.arange(len(turns)), lengths)
        change, loss, filler = random.random((3, len(ids)), np.float32)
        varied = np.flatnonzero(change < np.where(self._is_number[ids], _RENUMBERED, _TYPO))
        ids[varied] *= _VARIANTS
        ids[varied] += self._first_variant + random.integers(_VARIANTS, size=len(varied))
        renamed = np.flatnonzero(self._is_name[rows] & (change > 1 - _RENAMED))
        ids[renamed] = self._first_name + _INVENTED ** random.random(len(renamed)) - 1  # Zipf's law
        # A short turn is the likeliest to be said twice, so it gets more fillers and loses nothing.
        sizes = lengths[owners]
        filled = filler < _FILLED + 0.5 / sizes**2
        copies = np.where((loss < _LOST) & (sizes > 4), 0, 1 + filled)
        ids, places = np.repeat(ids, copies), (np.cumsum(copies) - copies)[copies == 2]
        ids[places] = random.integers(self._first_name + _INVENTED, len(self._table), len(places))
        words = pl.DataFrame({"turn": np.repeat(owners, copies), "text": self._table.gather(ids)})
        text = pl.col("text")
        said = words.set_sorted("turn").group_by("turn", maintain_order=True).agg(text)
        lower, bare = (pl.Series(it) for it in random.random((2, len(turns))))
        bared = text.str.replace_many([*".,?!'"], [""])
        return (
            said.select(text.list.join(" ").str.strip_chars())
            .select(pl.when(lower < _LOWER_CASE).then(text.str.to_lowercase()).otherwise(text))
            .select(pl.when(bare < _UNPUNCTUATED).then(bared).otherwise(text))
            .select(pl.when(text.str.contains(r"\S")).then(text).otherwise(pl.lit("ok")))
            .to_series()
        )


def generate(
    table: pl.DataFrame, count: int, seed: int, spliced: bool = True
) -> Iterator[pl.DataFrame]:
    """Batches of conversations, a row each and in the order of their dates."""
    random = np.random.default_rng(seed)
    turns = table["turns"].explode().struct.unnest()
    reword = Reworder(turns["text"], random)
    lengths = table["turns"].list.len().to_numpy().astype(np.int64)
    starts, kinds = np.cumsum(lengths) - lengths, table["kind"].rle_id().to_numpy()
    several = table["labels"].list.len().to_numpy() > 1
    for first in range(0, count, _BATCH):
        numbers = np.arange(first, min(first + _BATCH, count))
        size = len(numbers)
        one = random.choice(len(table), size, p=table["chance"].to_numpy())
        two = random.integers(*(np.searchsorted(kinds, kinds[one], it) for it in ("left", "right")))
        two = two if spliced else one
        # Two dialogs may raise their matters in a different order, so those swap only the closing.
        point = random.uniform(0.2, 0.8, size)
        head, skipped = (
            np.where(several[it], lengths[it] - _CLOSING, lengths[it] * point // 2 * 2)
            .astype(np.int64)
            .clip(np.minimum(2, lengths[it]))
            for it in (one, two)
        )
        parts = np.column_stack([head, lengths[two] - skipped])
        rows = _runs(np.column_stack([starts[one], starts[two] + skipped]).ravel(), parts.ravel())
        said = pl.DataFrame({"speaker": turns["speaker"].gather(rows), "text": reword(rows)})
        said = said.with_columns(number=np.repeat(numbers, parts.sum(axis=1)))
        grouped = said.group_by("number", maintain_order=True).agg(
            turns=pl.struct("speaker", "text")
        )
        seconds = pl.Series(
            (numbers + random.random(size)) * _DAYS * 86_400 // count, dtype=pl.Int64
        )
        yield grouped.select(
            id="c" + pl.col("number").cast(pl.String).str.zfill(8),
            labels=table["labels"].gather(one),
            date=pl.lit(datetime(2025, 1, 1)) + pl.duration(seconds=seconds),
            handle_seconds=np.round(parts.sum(axis=1) * random.lognormal(3, 0.4, size)),
            channel=pl.Series(random.choice(["chat", "phone", "app"], size, p=[0.5, 0.3, 0.2])),
            region=pl.Series(random.choice(["north", "south", "east", "west"], size)),
            turns="turns",
        )


def write(batches: Iterator[pl.DataFrame], path: Path) -> str:
    """Writes JSON Lines, gzipped or not, or a CSV row for each turn. Says how varied they are."""
    hashes, count = [], 0
    waiting = pl.DataFrame()
    with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as file:
        for batch in batches:
            if path.suffix == ".csv":
                # Conversations overlap in time, so the last ones' turns wait for the next batch.
                rows = pl.concat([waiting, _timed_turns(batch)]).sort("time", maintain_order=True)
                due = pl.col("time") <= batch["date"][-1]
                file.write(rows.filter(due).write_csv(include_header=not count).encode())
                waiting = rows.filter(~due)
            else:
                dated = batch.with_columns(pl.col("date").dt.to_string("%FT%T"))
                file.write(dated.write_ndjson().encode())
            hashes.append(batch["turns"].explode().struct.field("text").hash())
            count += len(batch)
        if waiting.height:
            file.write(waiting.write_csv(include_header=False).encode())
    turns = pl.concat(hashes)
    distinct = turns.n_unique()
    return (
        f"{count:,} conversations, {len(turns):,} turns, "
        f"{distinct:,} distinct ({distinct / len(turns):.0%})"
    )


def _timed_turns(batch: pl.DataFrame) -> pl.DataFrame:
    passed = (pl.int_range(pl.len()) / pl.len()).over("id") * pl.col("handle_seconds")
    return (
        batch.explode("turns")
        .unnest("turns")
        .select(
            conversation_id="id",
            time=pl.col("date") + pl.duration(seconds=passed.cast(pl.Int64)),
            speaker="speaker",
            text="text",
            channel="channel",
            region="region",
        )
    )


def _runs(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.arange(lengths.sum()) + np.repeat(starts - np.cumsum(lengths) + lengths, lengths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("conversations", type=int)
    parser.add_argument("output", type=Path, help=".jsonl, .jsonl.gz or .csv")
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=["multiwoz"])
    parser.add_argument("--share", nargs="*", metavar="LABEL=SHARE", help=f"default: {RARE}")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    pairs = (it.split("=") for it in given.share or ())
    shares = RARE if given.share is None else {label: float(share) for label, share in pairs}
    table = sources(given.sets, shares, given.data)
    print(write(generate(table, given.conversations, given.seed), given.output))


if __name__ == "__main__":
    main()
