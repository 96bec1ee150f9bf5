"""Short phrases that could serve as a name."""

import polars as pl

# Skipping these turns "my card was declined" into "card declined".
_SKIPPED = """
a an the my our your his her their this that these those some any is are was were has have been being
it's really very so just still
""".split()
_LINKS = ["to", "for", "on", "in", "with", "not", "too", "out"]
_BEFORE = ["not", "no", "too", "can't", "won't", "never", "cannot"]
_AFTER = ["in", "up", "down", "off", "back", "out"]


def phrases(words: pl.DataFrame) -> pl.DataFrame:
    """A row for each phrase in the words: `reason`, `case`, `weight`, `text`, `terms`, `key`.

    `key` ignores word order, so "reset password" and "password reset" count together.
    """
    kept = words.filter(~pl.col("word").is_in(_SKIPPED))
    inside = [pl.col("sentence").shift(-at) == pl.col("sentence") for at in range(4)]
    word = [pl.col("word").shift(-at) for at in range(4)]
    term = [pl.col("term").shift(-at) for at in range(4)]
    content = [pl.col("content").shift(-at) for at in range(4)]
    linked, of = word[1].is_in(_LINKS), word[1] == "of"
    # Each form: when it applies, the words of its text, and those that carry its subject.
    forms = [
        (content[0], (0,), (0,)),
        (content[0] & content[1], (0, 1), (0, 1)),
        (content[0] & content[1] & content[2], (0, 1, 2), (0, 1, 2)),
        (content[0] & linked & content[2], (0, 1, 2), (0, 2)),
        (content[0] & of & content[2] & ~(content[3] & inside[3]), (2, 0), (0, 2)),
        (content[0] & of & content[2] & content[3], (2, 3, 0), (0, 2, 3)),
        ((word[0] == "out") & of & content[2], (0, 1, 2), (0, 2)),
        (word[0].is_in(_BEFORE) & content[1], (0, 1), (0, 1)),
        (content[0] & word[1].is_in(_AFTER) & ~content[2], (0, 1), (0, 1)),
    ]
    return pl.concat(
        kept.lazy()
        .select(
            "reason",
            "case",
            "weight",
            applies=applies & inside[max(text)],
            **{f"word{at}": word[at] for at in text},
            **{f"term{at}": term[at] for at in subject},
        )
        .filter("applies")
        .select(
            "reason",
            "case",
            "weight",
            text=pl.concat_str([f"word{at}" for at in text], separator=" "),
            key=pl.concat_list([f"term{at}" for at in subject]).list.sort().list.join(" "),
        )
        for applies, text, subject in forms
    ).collect()
