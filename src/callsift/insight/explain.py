"""How time and cost were reached in one run, in sentences for the report."""

import polars as pl

from callsift.insight.figures import SOURCES
from callsift.options.costing import RATED, CostOptions

_INTERVALS = (
    "Each is a 95% interval for what another export of the same size, from the same traffic, "
    "would show. It covers chance and the doubt of estimated times, but not conversations that "
    "were given the wrong reason."
)
_SAMPLE = (
    "Counts, shares, handle time, cost, dates, pairs and codes are added up over all {total:,} "
    "conversations. The reasons, their words, the conversations on show, procedures, the evidence "
    "for a bot, the pace of estimated times and the counts in the notes come from a sample of "
    "{sample:,}, and concepts are scaled up from it. A sample cannot show repeat contact."
)


def explain_costing(times: pl.DataFrame, options: CostOptions) -> tuple[tuple[str, str], ...]:
    told = [("Handle time", _time(times, options)), ("Cost", _cost(options))]
    told.append(("Intervals", _INTERVALS))
    return (*told, *_yearly(times.height, options))


def explain_sample(
    told: tuple[tuple[str, str], ...], sample: int, total: int, options: CostOptions
) -> tuple[tuple[str, str], ...]:
    """What `explain_costing` told of a sample, for figures that cover all conversations."""
    own = dict(told)
    own["Handle time"] = f"In the sample: {own['Handle time']}"
    scope = _SAMPLE.format(total=total, sample=sample)
    return (("Totals and sample", scope), *(own | dict(_yearly(total, options))).items())


def _yearly(conversations: int, options: CostOptions) -> list[tuple[str, str]]:
    if not (volume := options.yearly_volume):
        return []
    text = (
        f"The {conversations:,} conversations are scaled to {volume:,} a year, which assumes that "
        "they are typical of the year."
    )
    return [("Yearly figures", text)]


def _time(times: pl.DataFrame, options: CostOptions) -> str:
    timed = times.filter(pl.col("calibrates"))
    pace = (
        f"at the pace of the timed conversations ({timed.height:,})"
        if timed.height
        else "at a usual pace. Nothing in the export is timed, so the true figure may be half or "
        "double this"
    )
    how = {
        "given": "given by the export",
        "derived": f"derived from turn times. A silence counts for {options.idle_minutes:g} "
        "minutes at most, and after an hour's silence only the next message counts",
        "estimated": f"estimated from words and turns, {pace}",
    }
    whole, sentences = float(times["minutes"].sum()), []
    for source in SOURCES:
        minutes = times["minutes"].filter(times["source"] == source)
        if len(minutes):
            part = f" ({float(minutes.sum()) / whole:.0%} of the time)" if whole else ""
            sentences.append(
                f"For {len(minutes):,} of {times.height:,} conversations{part} it is {how[source]}."
            )
    if (times["with_bot"] & (times["source"] != "given")).any():
        sentences.append("Time with a bot is left out of what is derived or estimated.")
    if options.concurrency > 1:
        sentences.append(f"A chat's time is divided by {options.concurrency:g} chats at once.")
    sentences.append(
        "A conversation's time is split between its reasons by their turns, with greetings and "
        "closings spread in proportion."
    )
    return " ".join(sentences)


def _cost(options: CostOptions) -> str:
    rates = [
        f"{rate:,.2f} in the {field} {name!r}"
        for field in RATED
        for name, rate in options.rates(field).items()
    ]
    if options.cost_per_hour is not None:
        rates.append(f"{options.cost_per_hour:,.2f}{' elsewhere' if rates else ''}")
    if not rates:
        return "No rate was given, so no money is shown. Add --cost-per-hour to see it."
    unit = f" in {options.currency}" if options.currency else ""
    return f"Handle time multiplied by an hourly rate{unit} of {'; '.join(rates)}."
