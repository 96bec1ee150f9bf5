// The Pareto chart, and the map of themes and reasons.
const PARETO_BARS = 18;
const AMOUNTS = ["share", "handle_minutes", "cost"];

function paretoCard() {
  return measuredCard("The largest reasons", "Largest first, with the running total.", AMOUNTS, (name) => {
    const { format, scale, suffix } = MEASURES[name];
    const whole = name === "share" ? 1 : figures.total[name];
    const sorted = largest(figures.named, name);
    const rows = sorted.slice(0, PARETO_BARS);
    let reached = 0;
    const running = sorted.map((row) => (reached += row[name] / whole));
    const needed = running.findIndex((share) => share >= 0.8) + 1;
    const places = rows.map((_, at) => at);
    const build = (colours, width) => ({
      traces: [
        {
          type: "bar",
          orientation: "h",
          y: places,
          x: rows.map((row) => row[name] * scale),
          marker: { color: colours.accent },
          customdata: rows.map((row) => row.reason_id),
          hovertext: rows.map(reasonHover),
        },
        {
          mode: "lines+markers",
          xaxis: "x2",
          y: places,
          x: running.slice(0, rows.length),
          line: { color: colours["series-1"], width: 2 },
          marker: { size: 7, line: { color: colours.card, width: 1 } },
          hovertext: rows.map((row, at) => hover(`Down to ${isolated(row.name)}`, `${percent(running[at])} of the total`)),
        },
      ],
      bargap: 0.3,
      xaxis: { ticksuffix: suffix, nticks: 6 },
      xaxis2: {
        overlaying: "x",
        side: "top",
        range: [0, 1.03],
        tickmode: "linear",
        dtick: 0.2,
        tickformat: ".0%",
        showgrid: false,
        title: { text: "Running total (line)", font: { size: 11 }, standoff: 4 },
      },
      yaxis: {
        range: [Math.max(rows.length, 8) - 0.5, -0.5],
        showgrid: false,
        tickfont: { color: colours.ink },
        tickvals: places,
        ticktext: rows.map((row) => short(row.name, width < 450 ? 17 : 28)),
      },
    });
    const rest = sorted.slice(PARETO_BARS);
    const summary = [
      needed &&
        `80% of ${name === "share" ? "the volume" : `the ${MEASURES[name].title.toLowerCase()}`} comes from ${number(needed)} of ${counted(sorted.length, "reason")}. `,
      rest.length && `Not drawn: ${counted(rest.length, "smaller reason")}, with ${format(sum(rest, name))}.`,
    ];
    return [chart("Pareto chart of the largest reasons", 470, build), h("p.muted", h("small", summary))];
  });
}

/** Breaks a name into short lines, so that it fits a tile. */
function tileText(name) {
  const rows = [""];
  for (const word of name.split(/(?<=\s)/).flatMap((each) => (each.match(WIDE) ? pieces(each, "word") : each))) {
    if (rows.at(-1) && widthOf((rows.at(-1) + word).trim()) > 12) rows.push("");
    rows[rows.length - 1] += word;
  }
  return rows
    .slice(0, 3)
    .map((row) => short(row.trim(), 18))
    .join("<br>");
}

function mapCard() {
  return measuredCard("Map of themes and reasons", "Area shows size. Select a reason to open it.", AMOUNTS, (name) => {
    const reasons = figures.reasons.filter((row) => row[name] > 0);
    const members = Map.groupBy(reasons, (row) => row.theme_id);
    const themes = figures.themes.filter((theme) => members.get(theme.theme_id)?.length > 1);
    const parent = ({ theme_id }) => (members.get(theme_id).length > 1 ? `theme ${theme_id}` : "all");
    const longer = (row) =>
      meanMinutes(row) > sum(figures.reasons, "handle_minutes") / sum(figures.reasons, "conversations");
    const tiles = (colours) => [
      { id: "all", parent: "", value: 0, label: " ", fill: colours.card, ink: colours.card },
      ...themes.map((row) => ({
        row,
        id: parent(row),
        parent: "all",
        value: 0,
        label: short(row.theme, 30),
        fill: colours.tint,
        ink: colours.ink,
      })),
      ...reasons.map((row) => {
        const [fill, ink] = longer(row) ? [colours.accent, colours.card] : [colours.soft, colours.ink];
        const label = `${tileText(row.name)}<br><b>${plain(MEASURES[name].format(row[name]))}</b>`;
        return { row, id: row.reason_id, parent: parent(row), value: row[name], label, fill, ink };
      }),
    ];
    const build = (colours) => {
      const each = (pick) => tiles(colours).map(pick);
      const trace = {
        type: "treemap",
        ids: each((tile) => tile.id),
        parents: each((tile) => tile.parent),
        values: each((tile) => tile.value),
        labels: each((tile) => tile.label),
        customdata: each((tile) => tile.id),
        hovertext: each(({ row }) => (row ? reasonHover(row) : "")),
        textinfo: "label",
        textfont: { color: each((tile) => tile.ink) },
        pathbar: { visible: false },
        tiling: { pad: 2 },
        marker: {
          colors: each((tile) => tile.fill),
          cornerradius: 4,
          line: { width: 0 },
          pad: { t: 20, l: 3, r: 3, b: 3 },
        },
      };
      return {
        traces: [trace],
        margin: { t: 0, r: 0, b: 0, l: 0 },
        uniformtext: { minsize: printing ? 8 : 11, mode: "hide" },
      };
    };
    const key = (colour, text) => h("span.key", { style: `--mark:var(--${colour})` }, text);
    return [
      chart("Map of themes and reasons", reasons.length > 30 ? 560 : 400, build),
      h("p.muted", h("small", key("accent", "Takes longer than average"), key("soft", "Takes less time"))),
    ];
  });
}
