"""Masking in other languages: planted details that it catches, and ordinary words that it takes.

python benchmarks/masking_languages.py [--misses] [--also FILE]
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import polars as pl
from corpora import load
from faker import Faker
from masking import CAST, HERE, as_corpus
from tables import table

from callsift.privacy import PLACEHOLDER, Masker

NAMES = ("name", "first", "last")
_USES = 20
_ZERO = {"ar": 0x660, "fa": 0x6F0, "hi": 0x966, "ja": 0xFF10, "zh": 0xFF10}
_DATES = {"de": "%d.%m.%Y", "zh": "%Y年%m月%d日", "ja": "%Y年%m月%d日", "ko": "%Y년 %m월 %d일"}
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
_WORD = rf"{_UNSPACED}|[\w--{_UNSPACED}]+"


def words(text: str) -> Counter[str]:
    """In Chinese, Japanese and Korean, each character."""
    plain = pl.Series([re.sub(PLACEHOLDER, " ", text).lower()])
    return Counter(plain.str.extract_all(_WORD)[0])


def value(slot: str, fake: Faker, language: str, rng: random.Random) -> str:
    """A third of the numbers are in the script's own digits, or carry marks of direction."""
    first, last = fake.first_name(), fake.last_name()
    whole = {"zh": last + first, "ko": last + first, "ja": last + rng.choice(["", " "]) + first}
    street = {
        "zh": lambda: (
            fake.address().split()[0].rsplit("路", 1)[0][:9] + f"路{rng.randint(1, 300)}号"
        ),
        "ja": fake.address,
        "ko": lambda: fake.address().partition(" (")[0],
        "tr": lambda: f"{last} Mah. {first} Sok. No: {rng.randint(1, 99)}",
    }
    made = {
        "name": lambda: whole.get(language, f"{first} {last}"),
        "first": lambda: first,
        "last": lambda: last,
        "phone": fake.phone_number,
        "email": fake.ascii_free_email,
        "iban": lambda: " ".join(re.findall(".{1,4}", fake.iban())),
        "card": lambda: fake.numerify(rng.choice(["4###############", "5### #### #### ####"])),
        "street": street.get(language, fake.street_address),
        "house": lambda: str(rng.randint(1, 200)),
        "pin": lambda: fake.numerify("####"),
        "password": lambda: fake.password(rng.randint(8, 12), special_chars=rng.random() < 0.5),
        "id": lambda: fake.bothify(rng.choice(["########", "??-######"])).upper(),
        "date": lambda: fake.date_time(end_datetime=10**9).strftime(
            _DATES.get(language, "%d/%m/%Y")
        ),
    }[slot]()
    if slot in ("phone", "card", "pin", "id", "date") and rng.random() < 1 / 3:
        zero = _ZERO.get(language, ord("0"))
        made = made.translate({ord("0") + digit: zero + digit for digit in range(10)})
        if language in ("ar", "he", "fa"):
            made = "\u202a" + made.replace(" ", "\u200e ") + "\u202c"
    return made


def _masked(exchanges: list[str]) -> list[str]:
    """Each as a conversation of its own."""
    records = []
    for exchange in exchanges:
        said = exchange.split(" > ")
        turns = zip(["agent", "customer"][-len(said) :], said, strict=True)
        records.append({"turns": [{"speaker": who, "text": text} for who, text in turns]})
    turns = Masker().mask(as_corpus(records)).turns.group_by("conversation", maintain_order=True)
    return turns.agg(pl.col("text").str.join(" > "))["text"].to_list()


def recall(show_misses: bool) -> str:
    rows, caught = [], defaultdict(list)
    for block in (HERE / "planted" / "languages.txt").read_text("utf-8").split("\n[")[1:]:
        locale, *lines = block.replace("]", "").strip().split("\n")
        fake, rng, language = Faker(locale), random.Random(0), locale[:2]
        fake.seed_instance(0)
        planted = [
            (
                number,
                line,
                {it: value(it, fake, language, rng) for it in re.findall("{(.+?)}", line)},
            )
            for number, line in enumerate(lines)
            for _ in range(_USES)
        ]
        said = [line.format(**slots) for _, line, slots in planted]
        for (number, line, slots), raw, masked in zip(planted, said, _masked(said), strict=True):
            left = words(masked) - words(re.sub("{.+?}", " ", line))
            for slot, text in slots.items():
                whole = not left & words(text)
                kind = "names" if slot in NAMES and "{house}" not in line else "rest"
                for row in (language, "all"):
                    caught[row, kind, "held out" if number % 2 else "read"].append(whole)
                if show_misses and not whole and number % 2 == 0:
                    print(f"{raw}  ->  {masked}")
        rows.append(language)
    columns = [(kind, half) for half in ("held out", "read") for kind in ("names", "rest")]
    cells = [[row, *(f"{mean(caught[row, *it]):.0%}" for it in columns)] for row in [*rows, "all"]]
    note = "A detail counts only if none of its words is left."
    return table("Recall", note, ["Language", *map(", ".join, columns)], cells)


def needless(files: list[Path]) -> str:
    rows = []
    for file in files:
        groups = defaultdict(list)
        for record in load(file):
            groups[record.get("lang") or record["language"]].append(record)
        for language, records in sorted(groups.items()):
            corpus = as_corpus(records)
            raw, kept = (
                words(re.sub(r"[!-~]+@[!-~]+", " ", " ".join(it.turns["text"])))
                for it in (corpus, Masker.fit(corpus).mask(corpus))
            )
            cast = words(CAST)
            raw = Counter({it: n for it, n in raw.items() if it not in cast and it.isalpha()})
            lost = raw - kept
            commonest = ", ".join(word for word, _ in lost.most_common(12))
            rows.append([file.name, language, f"{lost.total() / raw.total():.2%}", commonest])
    note = "With nothing planted. An upper bound: the sets' own names and addresses count too."
    return table("Words masked", note, ["Set", "Language", "Masked", "Most often"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=HERE.resolve().parents[1] / "shared" / "data")
    parser.add_argument("--also", type=Path, nargs="*", default=[], help="sets with a `language`")
    parser.add_argument("--misses", action="store_true", help="print each detail that got through")
    given = parser.parse_args()
    print(recall(given.misses), needless([given.data / "xsid.jsonl.gz", *given.also]), sep="\n")
