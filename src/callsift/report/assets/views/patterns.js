// Volume against handle time, and reasons that occur together.
const SHOWN_PAIRS = 15;

function patternsView() {
  return [h(".columns", paretoCard(), volumeCard()), togetherCard()];
}

function volumeCard() {
  const rows = largest(figures.named, "handle_minutes");
  const first = new Set(figures.automation.slice(0, TOP).map((row) => row.reason_id));
  const average = sum(rows, "handle_minutes") / sum(rows, "conversations");
  const right = 1.12 * Math.max(...rows.map((row) => row.conversations), 1);
  const top = 1.06 * Math.max(...rows.map(meanMinutes), 0.1);
  const bottom = 0.85 * Math.min(...rows.map(meanMinutes), top);
  const build = (colours, width, height) => {
    const [across, up] = [width - 70, height - 90]; // without the axes and the legend
    const pixels = (row) => [(row.conversations / right) * across, ((meanMinutes(row) - bottom) / (top - bottom)) * up];
    const placed = placeLabels(rows, pixels, across);
    const trace = (name, some, marker) => ({
      name,
      mode: "markers+text",
      x: some.map((row) => row.conversations),
      y: some.map(meanMinutes),
      cliponaxis: false,
      text: some.map((row) => (placed.has(row) ? short(row.name, 24) : "")),
      textposition: some.map((row) => placed.get(row) ?? "top center"),
      textfont: { color: colours.ink, size: 11 },
      marker: { ...marker, line: { color: colours.card, width: 1 } },
      customdata: some.map((row) => row.reason_id),
      hovertext: some.map(reasonHover),
    });
    const { true: chosen = [], false: rest = [] } = Object.groupBy(rows, (row) => first.has(row.reason_id));
    return {
      traces: [
        trace("Reason", rest, { color: colours.accent, size: 10 }),
        trace("Automate first", chosen, { color: colours["series-1"], size: 13, symbol: "diamond" }),
        {
          name: "Average time",
          mode: "lines",
          x: [0, right],
          y: [average, average],
          line: { color: colours.none, dash: "dot", width: 1.5 },
          hoverinfo: "skip",
        },
      ],
      showlegend: true,
      xaxis: { title: { text: "Conversations" }, range: [0, right] },
      yaxis: { title: { text: "Minutes for each conversation" }, range: [bottom, top] },
    };
  };
  const note = "Reasons towards the top right are both common and slow.";
  return card("Volume against handle time", note, chart("Conversations against minutes for each reason", 490, build));
}

/** For each row in turn, a side of its point where its name covers no point and no earlier name. */
function placeLabels(rows, pixelsOf, right) {
  const boxes = rows.map(pixelsOf).map(([x, y]) => [x, y, 10, 10]);
  const placed = new Map();
  for (const row of rows) {
    const [[x, y], width] = [pixelsOf(row), 6.2 * Math.min(widthOf(row.name), 24)];
    const [before, after, above, below] = [x - width / 2 - 9, x + width / 2 + 9, y + 14, y - 14];
    const sides = {
      "middle right": [after, y],
      "top center": [x, above],
      "middle left": [before, y],
      "bottom center": [x, below],
      "top left": [before, above],
      "top right": [after, above],
    };
    const free = ([, [a, b]]) =>
      a > width / 2 &&
      a < right - width / 2 &&
      boxes.every(([c, d, w, tall]) => Math.abs(a - c) >= (width + w) / 2 || Math.abs(b - d) >= (14 + tall) / 2);
    const side = Object.entries(sides).find(free);
    if (!side) continue;
    placed.set(row, side[0]);
    boxes.push([...side[1], width + 6, 14]);
  }
  return placed;
}

const recurringPairs = () => figures.pairs.filter(([, , conversations]) => conversations > 1);

function togetherCard() {
  const size = (id) => figures.byId.get(id).conversations;
  const rows = recurringPairs()
    .slice(0, SHOWN_PAIRS)
    .map(([one, another, conversations]) => {
      const [smaller, larger] = [one, another].sort((a, b) => size(a) - size(b));
      const lift = (conversations * figures.total.conversations) / (size(one) * size(another));
      return { smaller, larger, conversations, lift, part: conversations / size(smaller) };
    });
  const link = (title, name) => ({
    title,
    value: (row) => nameOf(row[name]),
    cell: (row) => h("b", reasonLink(row[name])),
  });
  const columns = [
    link("Reason", "smaller"),
    link("Occurs with", "larger"),
    barColumn(rows, "conversations"),
    figureColumn("Conversations", "conversations", number),
    figureColumn("Of the first reason", "part", rough),
    figureColumn("Against chance", "lift", (lift) => `${fixed(lift, 1)}×`),
  ];
  const note = "The commonest pairs in one conversation. Above 1×, they meet more often than their sizes explain.";
  return card(
    "Reasons that occur together",
    note,
    rows.length
      ? table("Pairs of reasons", columns, rows)
      : h("p", "No two reasons meet in more than one conversation."),
  );
}
