"""A role for each party, a speaker of one conversation, and their names for the metadata."""

from collections.abc import Sequence
from itertools import accumulate

import polars as pl

from callsift.core.corpus import SPEAKER
from callsift.core.fields import Field, column_for, key
from callsift.core.shelf import Shelved
from callsift.options.reading import ReadOptions
from callsift.read.layouts.assemble import Draft
from callsift.read.ledger import Ledger
from callsift.read.roles.words import name_in, role_of
from callsift.read.runs import Store

_PARTY = ["conversation", "speaker", "name"]
_ROLE, _HOW = pl.col("role"), pl.col("how")
_LABEL = pl.coalesce("name", "speaker")
_ADVICE = "If they are wrong, say who is who with --customer, --agent or --bot."


def roles_of(
    drafts: Sequence[Draft],
    metadata: pl.DataFrame,
    options: ReadOptions,
    ledger: Ledger,
    store: Store,
) -> tuple[list[pl.Series], pl.DataFrame, pl.DataFrame]:
    """The role of each turn of each draft, and the metadata with the speakers' names.

    Last comes how many `turns` have each `role`, and `how` that is known.
    """
    is_told = options.customers or options.agents or options.bots
    if not (is_told or any(draft.turns.counts["name"] for draft in drafts)):
        roles = [draft.turns.column("speaker").cast(SPEAKER, strict=False) for draft in drafts]
        if not any(it.has_nulls() for it in roles):
            given = (it.to_frame("role").with_columns(how=pl.lit("the export")) for it in roles)
            return roles, metadata, _total(list(map(_counted, given)))
    firsts = accumulate((len(draft.lengths) for draft in drafts), initial=0)
    fields = [metadata.slice(at, len(it.lengths)) for it, at in zip(drafts, firsts, strict=False)]
    parts, owners = zip(*(_parties(draft, store) for draft in drafts), strict=True)
    told = _told(parts, options, ledger)
    known, is_open = [], False
    for part, own in zip(parts, fields, strict=True):
        parties = _by_label(part(), told)
        if _are_open(parties):
            parties = _settled(parties, _by_metadata(parties, own), "the export's names")
        is_open |= _are_open(parties)
        known.append(store.put(parties))
    guesses: list[pl.Series] = []
    if is_open:
        from callsift.read.roles.inference import inferred

        guesses = inferred(
            known, lambda at: owners[at]().with_columns(drafts[at].turns.column("text")), store
        )
    roles, counts, names, is_open = [], [], [], False
    for at, part in enumerate(known):
        parties = _settled(part(), guesses[at], "inference") if guesses else part()
        of_turns = parties.select(_ROLE.cast(SPEAKER), _HOW)[owners[at]()["party"]]
        roles.append(of_turns["role"])
        counts.append(_counted(of_turns))
        names.append(_names(parties, fields[at], len(drafts[at].lengths)))
        is_open |= _are_open(parties)
    total = _total(counts)
    if guessed := total.filter(_HOW == "inference")["turns"].sum():
        ledger.remark(f"turns whose role is inferred from the text: {guessed:,}. {_ADVICE}")
    if unknown := sum(it.null_count() for it in roles):
        advice = "Say who is who with --customer or --agent"
        if not is_open:
            advice = "If a column gives the speakers, name it with --speaker-column"
        ledger.remark(f"turns whose speaker has no known role: {unknown:,}. {advice}.")
    columns = metadata.to_dict()
    for cells in (it for it in pl.concat(names, rechunk=True) if it.count()):
        columns[cells.name] = (
            cells.fill_null(columns[cells.name]) if cells.name in columns else cells
        )
    return roles, pl.DataFrame(columns), total


def _parties(draft: Draft, store: Store) -> tuple[Shelved, Shelved]:
    """The parties, and the `party` of each turn."""
    turns = draft.turns.frame(_PARTY)
    parties = turns.unique(maintain_order=True).with_row_index("party")
    owners = turns.join(parties, on=_PARTY, nulls_equal=True, maintain_order="left")
    return store.put(parties), store.put(owners.select("party"))


def _counted(roles: pl.DataFrame) -> pl.DataFrame:
    return roles.group_by("role", "how").len("turns")


def _total(counts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(counts).group_by("role", "how").sum().sort("role", "how", nulls_last=True)


def _are_open(parties: pl.DataFrame) -> bool:
    return bool(parties.select((_ROLE.is_null() & _LABEL.is_not_null()).any()).item())


def _settled(parties: pl.DataFrame, roles: pl.Expr | pl.Series, how: str) -> pl.DataFrame:
    return parties.with_columns(role=_ROLE.fill_null(roles)).with_columns(
        how=_HOW.fill_null(pl.when(_ROLE.is_not_null()).then(pl.lit(how)))
    )


def _labels(parties: pl.DataFrame) -> list[str]:
    return pl.concat([parties["speaker"], parties["name"]]).drop_nulls().unique().to_list()


def _told(parts: Sequence[Shelved], options: ReadOptions, ledger: Ledger) -> dict[str, str]:
    """The role of each label that a flag names."""
    sides = {"customer": options.customers, "agent": options.agents, "bot": options.bots}
    named = {key(str(name)): role for role, names in sides.items() for name in names}
    labels = (label for part in parts if named for label in _labels(part()))
    told = {label: named[key(label)] for label in labels if key(label) in named}
    if named.keys() - set(map(key, told)):
        ledger.remark("some speakers named with --customer, --agent or --bot never speak.")
    return told


def _by_label(parties: pl.DataFrame, told: dict[str, str]) -> pl.DataFrame:
    def looked_up(roles: dict[str, str | None] | dict[str, str], *columns: str) -> pl.Expr:
        return pl.coalesce(
            pl.col(name).replace_strict(roles, default=None, return_dtype=pl.String)
            for name in columns
        )

    parties = parties.with_columns(role=pl.lit(None, pl.String), how=pl.lit(None, pl.String))
    parties = _settled(parties, looked_up(told, "name", "speaker"), "a flag")
    words = {label: role_of(label) for label in _labels(parties)}
    parties = _settled(parties, looked_up(words, "speaker", "name"), "the export")
    # Naming one side is enough: other speakers are on the other.
    if len(rest := {"customer", "agent"} - set(told.values())) == 1:
        parties = _settled(
            parties, pl.when(_LABEL.is_not_null()).then(pl.lit(rest.pop())), "a flag"
        )
    return parties


def _by_metadata(parties: pl.DataFrame, metadata: pl.DataFrame) -> pl.Expr:
    """The side whose column names the party best, as `Mira Kade` names `Mira K`."""

    def fit(*fields: Field) -> pl.Expr:
        columns = [name for field in fields if (name := column_for(field, metadata.columns))]
        fits = [
            _likeness(_LABEL, pl.lit(metadata[name][parties["conversation"]])) for name in columns
        ]
        return pl.max_horizontal(pl.lit(0), *fits)

    lead = fit("agent") - fit("customer", "customer_name")
    return pl.when(lead > 0).then(pl.lit("agent")).when(lead < 0).then(pl.lit("customer"))


def _likeness(label: pl.Expr, names: pl.Expr) -> pl.Expr:
    """2 if `names` has all of the label's words; 1 if they differ only in a surname."""
    own, given = (it.str.to_lowercase().str.extract_all(r"\w+") for it in (label, names))
    missing = own.list.set_difference(given)
    initials = missing.list.eval(pl.element().str.len_chars()).list.max() == 1
    shares = missing.list.len() < own.list.n_unique()
    only_first_name = (given.list.len() == 1) & (given.list.first() == own.list.first())
    return (
        pl.when(shares & (missing.list.len() == 0))
        .then(2)
        .when(shares & (initials | only_first_name))
        .then(1)
    )


def _names(parties: pl.DataFrame, metadata: pl.DataFrame, count: int) -> pl.DataFrame:
    """Those that the metadata lacks. Masking finds a name far more surely when it has it."""
    labels = parties.select(_LABEL.drop_nulls().unique()).to_series()
    names = {label: name for label in labels if (name := name_in(label))}
    people = parties.with_columns(
        name=_LABEL.replace_strict(names, default=None, return_dtype=pl.String)
    ).filter(pl.col("name").is_not_null(), _ROLE.ne_missing("bot"))
    columns = {}
    sides: dict[Field, pl.Expr] = {
        "customer_name": _ROLE.ne_missing("agent"),
        "agent": _ROLE == "agent",
    }
    for field, is_side in sides.items():
        own, name = people.filter(is_side), str(field)
        if given := column_for(field, metadata.columns):
            likeness = _likeness(pl.col("name"), pl.lit(metadata[given][own["conversation"]]))
            own, name = own.filter(likeness.is_null()), f"other_{field}"
        lists = own.group_by("conversation").agg(
            pl.col("name").unique(maintain_order=True).str.join("; ")
        )
        columns[name] = pl.Series(dtype=pl.String).clear(count).scatter(*lists)
    return pl.DataFrame(columns)
