// Building elements. Strings become text nodes, so nothing in the data is ever read as markup.
const DATA = JSON.parse(document.getElementById("data").textContent);

/** h("p.muted", {title: "Hint", onclick}, "text", [more]). Empty children are skipped. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

function card(title, note, content, ...controls) {
  const heading = h("", h("h2", title), note && h("p.muted", note));
  return h("section.card", h("header.toolbar.spread", heading, controls), content);
}

function bar(fraction, colour) {
  const style = `width:${(100 * fraction || 0).toFixed(1)}%;${colour ? `--mark:var(--${colour})` : ""}`;
  return h("span.bar", { "aria-hidden": "true" }, h("i", { style }));
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** Keeps right-to-left data from reordering the English and the figures around it. */
const isolated = (text) => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);

/** As `dir="auto"`, but a placeholder or a brand at the start does not decide. */
function direction(text) {
  const letters = text.replace(/\[[A-Z]+\]|\P{L}/gu, "");
  return 2 * [...letters].filter((letter) => RIGHT_TO_LEFT.test(letter)).length > letters.length ? "rtl" : "auto";
}

const quotes = (texts) =>
  h(
    "ul.quotes",
    texts.map((text) => h("li", { dir: direction([text].flat()[0]) }, text)),
  );

/** Buttons of which one is pressed. `options` maps each value to its label. */
function choices(label, options, current, choose) {
  const buttons = Object.entries(options).map(([value, text]) => {
    const onclick = ({ target }) => {
      for (const button of buttons) button.setAttribute("aria-pressed", button === target);
      choose(value);
    };
    return h("button", { "aria-pressed": `${value === current}`, onclick }, text);
  });
  return h(".choices", { role: "group", "aria-label": label }, buttons);
}

// Accents, Hebrew and Arabic vowels, and unseen marks. Those of Hindi and Japanese make another word.
const OPTIONAL_SIGNS = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0640\p{Cf}]/gu;

/** A test for texts that hold every word of the query, whatever their case and accents. */
function matcher(query) {
  // The way through capitals makes ß like ss, and the Turkish and Greek variants of a letter alike.
  const fold = (text) => text.normalize("NFKD").toUpperCase().replace(OPTIONAL_SIGNS, "");
  const words = fold(query).split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => fold(text).includes(word));
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
}
