// Random conversations to mark right or wrong, and the accuracy that the marks imply.
const DECK = DATA.spot_check;
const marks = recall("marks") ?? JSON.parse(SAVED_MARKS || "null") ?? DECK.map(() => null);
let dealt = Math.max(marks.indexOf(null), 0);

/** The share marked right, with its 95% Wilson interval. */
function accuracy() {
  const marked = marks.filter((mark) => mark !== null).length;
  if (!marked) return null;
  const [share, spread] = [marks.filter(Boolean).length / marked, 1.96 ** 2 / marked];
  const centre = (share + spread / 2) / (1 + spread);
  const reach = Math.sqrt(spread * share * (1 - share) + spread ** 2 / 4) / (1 + spread);
  return { marked, share, share_low: Math.max(centre - reach, 0), share_high: centre + reach };
}

function verdict() {
  const check = accuracy();
  if (!check) return [h("p.big", "Not checked yet"), h("p.muted", "Each mark narrows the estimate.")];
  const note = `95% interval: ${interval(check, "share", rough)}, from ${check.marked} of ${DECK.length} marked.`;
  return [h("p.big", `${rough(check.share)} right`), h("p.muted", note)];
}

function spotCheckView() {
  const note = `${counted(DECK.length, "conversation")} drawn at random from the whole export. Mark them in order: skipping the hard ones flatters the result.`;
  if (printing) return accuracy() && card("Spot check", note, verdict());
  const [result, heading, text] = [h("", { role: "status" }), h("", { "aria-live": "polite" }), h("")];
  const dots = DECK.map((_, at) => h("button", { onclick: () => deal(at) }));
  const buttons = [
    ["✓ Right", true],
    ["✗ Wrong", false],
  ].map(([label, mark]) => h("button", { onclick: () => setMark(mark) }, label));

  function deal(at) {
    dealt = at;
    const { id, shares } = DECK[at];
    const found = shares.map(([reason, share]) => isolated(nameOf(reason)) + (shares.length > 1 ? ` (${rough(share)})` : ""));
    const question =
      shares[0][0] === OTHER
        ? "No reason was found. Did the customer come for nothing?"
        : `Did the customer come for: ${found.join(", ")}?`;
    fill(heading, h("small", `${at + 1} of ${DECK.length} · Conversation ${isolated(id)}`), h("h2", question));
    fill(text, transcript(DECK[at]));
    fill(result, verdict());
    buttons.forEach((button, place) => button.setAttribute("aria-pressed", marks[at] === !place));
    dots.forEach((dot, place) => {
      const [state, sign] =
        marks[place] === null ? ["unmarked", `${place + 1}`] : marks[place] ? ["right", "✓"] : ["wrong", "✗"];
      Object.assign(dot, {
        className: state,
        textContent: sign,
        ariaLabel: `${place + 1}, ${state}`,
        ariaCurrent: place === at,
      });
    });
  }

  function store(at) {
    remember("marks", marks);
    deal(at);
  }

  function setMark(mark) {
    marks[dealt] = mark;
    store(Math.min(dealt + 1, DECK.length - 1));
    if (text.getBoundingClientRect().top < 0) scrollTo(0, 0);
  }

  deal(dealt);
  const save = h("button", { onclick: () => saveCopy(marks) }, "Save a copy with these marks");
  const reset = h(
    "button",
    { onclick: () => confirm("Clear all marks?") && marks.fill(null) && store(0) },
    "Start again",
  );
  return h(
    ".spot-check",
    h("section.card", h("header.toolbar.spread", heading, buttons), text),
    card("Spot check", note, h(".stack", result, h(".dots", dots), h(".toolbar", save, reset))),
  );
}
