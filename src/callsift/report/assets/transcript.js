// A conversation, with its turns coloured and labelled by reason.

/** `first` is the reason that takes the first colour. */
function transcript({ turns, length, shares }, first = shares[0][0]) {
  const order = [...new Set([first, ...turns.map(([, , reason]) => reason)])].filter((id) => id !== OTHER);
  const dir = direction(turns.map(([, text]) => text).join("")) === "rtl" && "rtl"; // the speakers move with their text
  const runs = [];
  for (const [speaker, text, reason] of turns) {
    if (runs.at(-1)?.reason !== reason) runs.push({ reason, turns: [] });
    runs.at(-1).turns.push(h(`p.turn.${speaker ?? "unknown"}`, h("small", speaker), h("span", { dir: direction(text) }, text)));
  }
  const parts = runs.map(({ reason, turns }) => {
    const colour = reason === OTHER ? "none" : SERIES[order.indexOf(reason) % SERIES.length];
    const label = h("p.label", reason === OTHER ? "No reason" : isolated(nameOf(reason)));
    return h(".run", { dir, style: `--mark:var(--${colour})` }, label, turns);
  });
  const cut = length > turns.length && `${counted(length - turns.length, "more turn")} in turns.parquet.`;
  return h(".transcript", parts, h("p.muted", length ? cut : "This conversation has no turns."));
}
