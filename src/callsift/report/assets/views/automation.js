// What to automate first, why, and the first draft of each bot's flow.
const FACTORS = DATA.factors.filter(({ column }) => DATA.automation.some((row) => row[column] != null));
const DRAFTS = 3;
const PRINTED_RANKS = 15;

function automationView() {
  const rows = printing ? figures.automation.slice(0, PRINTED_RANKS) : figures.automation;
  const yearly = HAS_COST ? ["yearly_cost_saved", money] : ["yearly_hours_saved", hours];
  const columns = [
    figureColumn("Rank", "rank", number),
    reasonColumn,
    !printing && barColumn(rows, "minutes_saved"),
    figureColumn("Time saved", "minutes_saved", duration),
    HAS_COST && figureColumn("Cost saved", "cost_saved", money),
    hasYearly() && figureColumn("Saved a year", ...yearly),
    {
      ...figureColumn("Automatable", "automatable", rough),
      hint: "The part of the reason's handle time that a bot could take",
    },
    ...FACTORS.map(({ title, column, meaning }) => ({ ...figureColumn(title, column, rough), hint: meaning })),
  ];
  const drafts = rows.slice(0, DRAFTS).map((row) => {
    const saved = `${duration(row.minutes_saved)}${HAS_COST ? ` (worth ${money(row.cost_saved)})` : ""}`;
    const note = `A bot could save an estimated ${saved}, ${rough(row.automatable)} of its handle time.`;
    const steps = procedure(row.reason_id) || h("p.muted", "No step recurs often enough to list.");
    return card([`${row.rank}. `, reasonLink(row.reason_id)], note, part("Usual procedure", steps));
  });
  const meanings = FACTORS.map(({ title, meaning, helps }) => [
    title,
    `${meaning} ${helps ? "Higher" : "Lower"} suits a bot.`,
  ]);
  const note = "Handle time, weighed by the evidence that a bot could take the work.";
  const evidence = figures.filtered ? " Savings follow the filter; the evidence is from the whole export." : "";
  return [
    h(".columns.drafts", drafts),
    card(["What to automate first ", badge("Estimate")], note + evidence, table("Automation ranking", columns, rows)),
    card("The factors", "Method gives the weight of each.", facts(meanings)),
  ];
}

function procedure(id) {
  const steps = rowsOf(DATA.procedures, id).map(({ key_utterance, share, seconds, asks_for }) => {
    const length = seconds != null && ` · ${seconds < 100 ? `${number(seconds)} s` : minutes(seconds / 60)}`;
    const asks = asks_for && badge(`Asks for ${asks_for.replaceAll(";", ",")}`);
    return h(
      "li",
      h("p", { dir: direction(key_utterance) }, key_utterance),
      h("small", `In ${rough(share)} of conversations`, length),
      " ",
      asks,
    );
  });
  return steps.length > 0 && h("ol.steps", steps);
}

function factorList(row) {
  const items = FACTORS.filter(({ column }) => row[column] != null).map(({ title, column, meaning, helps }) =>
    h(
      "li",
      { title: meaning },
      h("span", title, h("small", ` ${helps ? "higher" : "lower"} suits a bot`)),
      h("span.figure", rough(row[column])),
      bar(row[column]),
    ),
  );
  return h("ol.ranking", items);
}
