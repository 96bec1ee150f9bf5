// Pieces that several views use.
const badge = (text, warn) => h(warn ? "span.badge.warn" : "span.badge", text);
const STATUS = { emerging: "Emerging", added: "Added" };

function reasonLink(id) {
  if (!REASONS.has(id)) return id;
  const { name, status } = REASONS.get(id);
  const link = h("button.link", { dir: "auto", "aria-haspopup": "dialog", onclick: () => openReason(id) }, name);
  return [link, status && [" ", badge(STATUS[status], status === "emerging")]];
}

const reasonColumn = {
  title: "Reason",
  value: (row) => nameOf(row.reason_id),
  cell: ({ reason_id: id }) =>
    h(
      ".reason",
      h("b", reasonLink(id)),
      h("small", id === OTHER ? "No reason found" : `${id} · ${isolated(REASONS.get(id).theme)}`),
    ),
};

/** A column of one figure, with its interval below where it has one. */
function figureColumn(title, name, format, total) {
  const cell = (row) => [format(row[name]), h("small.interval", interval(row, name, format))];
  return { title, format, cell, value: (row) => row[name], total: total && format(total[name]) };
}

function barColumn(rows, name) {
  const most = Math.max(...rows.map((row) => row[name]));
  return { title: "", cell: (row) => h(".bar-cell", bar(row[name] / most, row.reason_id === OTHER && "none")) };
}

/** A short list, of reasons unless `label` says otherwise, each with a figure and a bar. */
function ranking(rows, name, format, label = (row) => reasonLink(row.reason_id)) {
  const most = Math.max(...rows.map((row) => row[name]));
  const items = rows.map((row) =>
    h("li", h("span", h("bdi", label(row))), h("span.figure", format(row[name])), bar(row[name] / most)),
  );
  return h("ol.ranking", items);
}

const stat = (label, value, note) => h("", h("dt", label), h("dd", h("b", value), h("small", note)));
const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.map(([name, text]) => [h("dt", name), h("dd", text)]),
  );
const part = (title, content, note) =>
  content && h("section.part", h("h3", title), note && h("p.muted", note), content);
const wholeExport = () => figures.filtered && badge("Whole export, not filtered", true);
const hasYearly = () => Number.isFinite(figures.total.yearly_hours);

const SOURCES = { given: "given in the export", derived: "derived from turn times", estimated: "estimated from words" };

/** How a row's handle time is known, such as "80% given in the export, 20% estimated from words". */
function timeBasis(row) {
  const used = Object.keys(SOURCES).filter((source) => row[`${source}_share`] > 0);
  const size = (share) => (used.length === 1 ? "all" : share < 0.01 || share > 0.99 ? percent(share) : rough(share));
  return used.map((source) => `${size(row[`${source}_share`])} ${SOURCES[source]}`).join(", ") || "none";
}

const reasonHover = (row) =>
  hover(
    row.name ?? row.theme,
    `${counted(row.conversations, "conversation")}, ${percent(row.share)} share`,
    `${duration(row.handle_minutes)} in all, ${minutes(meanMinutes(row))} each`,
    HAS_COST && `Cost: ${money(row.cost)}`,
  );

/** A search box over a table, which shows the rows whose text matches. */
function searchable(label, rows, textOf, draw, state = { query: "" }) {
  const [place, status] = [h(""), h("p.muted", { role: "status" })];
  const update = () => {
    const matches = matcher(state.query);
    const found = rows.filter((row) => matches(textOf(row)));
    fill(status, state.query.trim() && `${found.length || "None"} of ${number(rows.length)} match “${isolated(state.query)}”.`);
    fill(place, draw(found));
  };
  const oninput = ({ target }) => {
    state.query = target.value;
    update();
  };
  update();
  const box = h("input", { type: "search", dir: "auto", placeholder: label, "aria-label": label, value: state.query, oninput });
  return { box, content: [status, place], update };
}
