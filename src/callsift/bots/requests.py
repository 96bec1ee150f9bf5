"""What customers ask for, without the greetings, details and thanks around it."""

import polars as pl

from callsift.bots.wording import LONGEST, likeness
from callsift.describe.key_utterances import REQUEST
from callsift.text.lexicon import is_content, is_subject
from callsift.text.sentences import sentences
from callsift.text.tokens import ANY_PLACEHOLDER, Tokens

_TURNS = 3  # of a reason in a conversation, among those with a subject
_FEWEST_WORDS = 2
_STOCK_LENGTH, _STOCK_REASONS = 20, 4
# A conversation's opening is usually its request. A later turn counts less and must prove more.
_OPENING, _LATER = {"weight": 1.0, "lead": -0.08}, {"weight": 0.4, "lead": 0.05}

_THANKS = r"(?:many )?thank(?:s| you)(?: (?:so|very) much| a lot| in advance| again)?"
_COURTESY = (
    r"(?:(?:hi|hello|hey) there(?: *[,.!-]|$)|hi|hiya|hello|hey|howdy|greetings"
    r"|good (?:morning|afternoon|evening|day)|ok|okay|yes"
    r"|dear(?: [\w/\[\]]+){1,3}(?:,|$)|yeah|yep|yup|nope|oh|ah|um+|uh+|alright|and|but"
    rf"|(?:{_THANKS}|no|sure|well|great|perfect|awesome|cool|sorry|morning|afternoon|evening)\b *"
    r"(?:[,.!-]|$))(?: again| team)?"
)
_LEADING = rf"(?i)^(?:\W*{_COURTESY}(?:[^\w\['$-]+|$)(?:\[NAME\] *[,.!]+ *)?)+"
_TRAILING = rf"(?i)[\s,;-]+{_THANKS}\W*$"
_ONLY_COURTESY = (
    r"(?i)^(?:thank(?:s| you)|i (?:really )?appreciate|(?:i )?hope you|how are you|how's your"
    r"|have a (?:good|great|nice)|(?:kind |best )?regards|sent from my)\b(?:[^,?]*|[^,]{0,16})$"
)
_DETAIL = rf"(?:{ANY_PLACEHOLDER}[\s/-]*)+"
_LABEL = r"(?:(?:[\w']+ ){0,4}(?:is|i'?m|am|it'?s)\b[:\s]*|(?:[\w']+[ :#]+){0,2})#?"
# A whole clause that only gives a detail: "my name is [NAME] and", ", order id: [NUMBER]".
_IDENTIFYING = rf"(?i)(^|[,;] *| and ){_LABEL}{_DETAIL}(?:here)?(?:[,;] *(?:and )?|and |[.!]*$)"
_INTRODUCTION = r"(?i)\b(?:my name is|my name's|this is|i'?m|i am) \[NAME\][ ,]*"
_AGENT_LIKE = (
    r"(?i)\b(?:(?:can|may|could) (?:i|we) (?:help|assist)|(?:can|may|could) i (?:\w+ ){1,2}your"
    r"|what can i do for|let me (?:check|look|see)|anything else|(?:what is|what's) your"
    r"|(?:provide|confirm|verify|give me)(?: me with)? your|for (?:calling|contacting)|welcome to"
    r"|happy to help|(?:may|will) be recorded)"
)


def requests(turns: pl.DataFrame) -> pl.DataFrame:
    """Candidates, from the `conversation`, `id`, `speaker` and `text` of turns in their order."""
    text, asks, is_known = pl.col("text"), pl.col("asks"), pl.col("speaker").is_not_null()
    is_customer = (pl.col("speaker") == "customer").fill_null(~text.str.contains(_AGENT_LIKE))
    said = _with_a_subject(sentences(turns.filter(is_customer).with_row_index("turn")))
    # A long message is cut at its end, so it starts at the sentence before the first that asks.
    is_short = (text.str.len_chars() + 1).sum() <= LONGEST
    from_request = pl.int_range(pl.len()) + 1 >= asks.cast(pl.Int8).arg_max().cast(pl.Int64)
    opens = pl.col("conversation").is_first_distinct()
    return (
        said.filter((is_short | from_request).over("turn"))
        .group_by("turn", "conversation", "id", "speaker", maintain_order=True)
        .agg(text.str.join(" "), asks.any(), pl.col("words").sum())
        .filter(pl.col("words") >= _FEWEST_WORDS)
        .filter(pl.int_range(pl.len()).over("conversation", "id") < _TURNS)
        .filter(opens | (asks & is_known))
        .select(
            "id",
            "text",
            **{key: pl.when(opens).then(_OPENING[key]).otherwise(_LATER[key]) for key in _LATER},
        )
    )


def _with_a_subject(said: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text")
    bare = text.str.replace_all("\u2019", "'").str.replace(_LEADING, "").str.replace(_TRAILING, "")
    for _ in range(3):  # Neighbouring clauses share a comma, so one pass finds every other one.
        bare = bare.str.replace_all(_IDENTIFYING, "${1}")
    bare = bare.str.replace(_INTRODUCTION, "").str.replace(r"(?:[,;\s]| and\b)+$", "")
    said = said.with_columns(bare.str.replace(_LEADING, ""))
    # In any language, a few words that come with many reasons are a greeting or the like.
    spread = pl.col("id").n_unique().over(likeness(text))
    is_stock = (text.str.len_chars() <= _STOCK_LENGTH) & (spread >= _STOCK_REASONS)
    said = said.filter(~is_stock, ~text.str.contains(_ONLY_COURTESY))
    said = said.with_columns(asks=text.str.contains(REQUEST))
    tokens = Tokens.of(said["text"])
    content = is_content(tokens.words)
    subjects = tokens.count(is_subject(tokens.words))
    details = tokens.count(tokens.written.str.contains(ANY_PLACEHOLDER))
    # "I need a new PIN" has only a word of identity checks for its subject.
    kept = (subjects > details) | (said["asks"].to_numpy() & (tokens.count(content) > 0))
    return said.with_columns(words=tokens.count(tokens.words.str.contains(r"^\w"))).filter(kept)
