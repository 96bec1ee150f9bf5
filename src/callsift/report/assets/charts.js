// Drawing with plotly.js, in the page's colours.
const ON_PAPER = { width: 640, height: 410 }; // two fit a sheet of A4 or Letter
const SERIES = [0, 1, 2, 3, 4, 5].map((at) => `series-${at}`);

/** plotly.js reads some tags in its text, so all text from the data passes through here. */
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const WIDE = /[\u2e80-\ua4cf\uac00-\ud7a3\uff00-\uff60]/g;
/** In Latin letters. One of Chinese, Japanese or Korean takes two. */
const widthOf = (text) => text.replace(/\p{Mn}/gu, "").replace(WIDE, "..").length;
const pieces = (text, granularity) => Array.from(new Intl.Segmenter("en", { granularity }).segment(text), (each) => each.segment);

function short(text, length) {
  const kept = pieces(text, "grapheme").slice(0, length);
  const fits = widthOf(text) <= length;
  while (!fits && widthOf(kept.join("")) >= length) kept.pop();
  return isolated(plain(fits ? text : `${kept.join("")}…`));
}

const hover = (title, ...details) => [`<b>${short(title, 70)}</b>`, ...details.filter(Boolean).map(plain)].join("<br>");

function palette() {
  const probe = document.body.appendChild(h("i"));
  const colours = ["card", "tint", "line", "ink", "muted", "accent", "wash", "soft", "mid", "none", ...SERIES].map(
    (name) => {
      probe.style.color = `var(--${name})`;
      return [name, getComputedStyle(probe).color];
    },
  );
  probe.remove();
  return Object.fromEntries(colours);
}

/** A place for a chart. `build(colours, width, height)` gives its traces and layout; a point's customdata is a reason to open. */
function chart(label, height, build) {
  if (printing) height = Math.min(height, ON_PAPER.height);
  return Object.assign(h(".chart", { role: "img", "aria-label": label, style: `height:${height}px` }), {
    build,
    height,
  });
}

function drawCharts(root = document) {
  if (!window.Plotly) return; // still loading, and they are drawn when it has
  const colours = palette();
  for (const place of root.querySelectorAll(".chart")) {
    const width = printing ? ON_PAPER.width : place.clientWidth;
    if (!width) continue;
    const { traces, ...layout } = place.build(colours, width, place.height);
    const hovering = traces.map((trace) => ({ hoverinfo: "text", ...trace }));
    const size = { width, height: place.height };
    Plotly.newPlot(
      place,
      hovering,
      { ...styled(layout, colours), ...size },
      { displayModeBar: false, typesetMath: false },
    );
    for (const event of ["plotly_click", "plotly_treemapclick"]) {
      place.on(event, ({ points: [{ customdata }] }) => {
        if (REASONS.has(customdata)) openReason(customdata);
        return false;
      });
    }
  }
}

function styled(layout, colours) {
  const font = { family: getComputedStyle(document.body).fontFamily, size: printing ? 10 : 12, color: colours.muted };
  const axis = { fixedrange: true, automargin: true, zeroline: false, gridcolor: colours.line, ticklabelstandoff: 6 };
  const axes = ["xaxis", "yaxis", ...(layout.xaxis2 ? ["xaxis2"] : [])].map((name) => [
    name,
    { ...axis, ...layout[name] },
  ]);
  return {
    font,
    paper_bgcolor: colours.card,
    plot_bgcolor: colours.card,
    margin: { t: 8, r: 8, b: 8, l: 8 },
    showlegend: false,
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", font: { color: colours.ink } },
    hoverlabel: {
      align: "left",
      bgcolor: colours.ink,
      bordercolor: colours.ink,
      font: { ...font, color: colours.card },
    },
    barcornerradius: 3,
    ...layout,
    ...Object.fromEntries(axes),
  };
}

/** Fills a part of the page anew, charts included. */
function show(place, ...content) {
  for (const old of place.querySelectorAll(".chart")) window.Plotly?.purge(old);
  fill(place, content);
  if (place.isConnected) drawCharts(place);
  return place;
}

const chosenMeasures = new Map();

/** A card whose content is drawn for the measure that the reader picks. */
function measuredCard(title, note, names, content) {
  const options = names.filter((name) => name !== "cost" || HAS_COST).map((name) => [name, MEASURES[name].title]);
  const current = chosenMeasures.get(title) ?? names[0];
  const place = h("", content(current));
  const choose = (name) => {
    chosenMeasures.set(title, name);
    show(place, content(name));
  };
  return card(title, note, place, choices(`${title}: measure`, Object.fromEntries(options), current, choose));
}
