// The drawer in which a reason opens.
const drawer = document.getElementById("drawer");
drawer.onclick = ({ target }) => target === drawer && drawer.close();

let openedReason;

function openReason(id) {
  openedReason = id;
  const reason = figures.byId.get(id);
  const close = h("button", { onclick: () => drawer.close() }, "Close");
  const title = h("h2", { id: "drawer-title" }, isolated(reason.name));
  const kind = id === OTHER ? "Conversations in which no reason was found" : `${id} · Theme: ${isolated(reason.theme)} `;
  const heading = h("", title, h("p.muted", kind, reason.status && badge(STATUS[reason.status], true)));
  if (!drawer.open) drawer.showModal();
  show(drawer, h(".inner", h("header.toolbar.spread", heading, close), reasonStats(reason), reasonEvidence(reason)));
  drawer.scrollTop = 0;
  close.focus();
}

function reasonOnPaper(id) {
  const reason = figures.byId.get(id);
  const heading = h("", h("h2.big", isolated(reason.name)), h("p.muted", `${id} · Theme: ${isolated(reason.theme)}`));
  return [heading, reasonStats(reason), reasonEvidence(reason)];
}

function reasonStats(reason) {
  const [saving] = rowsOf(figures.automation, reason.reason_id);
  const yearly =
    hasYearly() &&
    `A year: ${[hours(reason.yearly_hours), ...(HAS_COST ? [money(reason.yearly_cost)] : [])].join(", ")}.`;
  const stats = [
    stat("Conversations", number(reason.conversations), `${minutes(meanMinutes(reason))} each`),
    stat("Share", percent(reason.share), interval(reason, "share", percent)),
    stat("Handle time", duration(reason.handle_minutes), interval(reason, "handle_minutes", duration)),
    HAS_COST && stat("Cost", money(reason.cost), interval(reason, "cost", money)),
    saving && stat("A bot could save", duration(saving.minutes_saved), `Estimate, rank ${saving.rank}`),
  ];
  const filtered = figures.filtered && " The filter applies to figures; text and evidence are from the whole export.";
  return h("", h("dl.stats", stats), h("p.muted", h("small", `Handle time: ${timeBasis(reason)}. `, yearly, filtered)));
}

function reasonEvidence({ reason_id: id, key_utterances }) {
  const some = (rows, draw) => rows.length > 0 && draw(rows);
  const items = rowsOf(DATA.key_items, id);
  const unscored = lines(key_utterances).filter((text) => !items.some(({ item }) => item === text));
  const partners = recurringPairs()
    .filter((pair) => pair.slice(0, 2).includes(id))
    .map(([one, another, conversations]) => ({ reason_id: one === id ? another : one, conversations }));
  const concept = ({ name, share, conversations, examples }) =>
    h(
      "li",
      h("b", isolated(name)),
      h("span.figure", `${number(conversations)} · ${rough(share)}`),
      bar(share),
      quotes(lines(examples).slice(0, 2)),
    );
  const sample = (each, at) =>
    h("details.sample", { open: at === 0 && "" }, h("summary", `Conversation ${each.id}`), transcript(each, id));
  return [
    part("Key utterances", some(unscored, quotes)),
    part(
      "Key items and their scores",
      some(items, (rows) =>
        ranking(
          rows,
          "score",
          (score) => score.toFixed(3),
          (row) => row.item,
        ),
      ),
    ),
    part(
      "Concepts",
      some(rowsOf(DATA.reason_concepts, id), (rows) => h("ol.ranking", rows.map(concept))),
      "What customers ask for, and in about how many conversations.",
    ),
    part("Usual procedure", procedure(id)),
    part(
      "Evidence for a bot",
      some(rowsOf(DATA.automation, id), ([row]) => factorList(row)),
    ),
    part(`Conversations by ${DATA.unit}`, figures.timeline.length > 1 && periodBars(trendOf(id), "conversations", 170)),
    part(
      "Occurs with",
      some(partners.slice(0, 5), (rows) => ranking(rows, "conversations", number)),
    ),
    part(
      "Filed under these codes",
      some(largest(rowsOf(DATA.codes, id), "conversations").slice(0, 5), (rows) =>
        ranking(rows, "conversations", number, (row) => row.code),
      ),
    ),
    part(
      "Sample conversations",
      some(rowsOf(DATA.samples, id), (rows) => rows.map(sample)),
      "Drawn at random, preferring those where it is the main reason.",
    ),
  ];
}
