"use strict";
const list = document.getElementById("list");
const search = document.getElementById("search");
const buttons = [...document.querySelectorAll(".views button")];
const themes = [...list.querySelectorAll(".theme")];
const reasons = [...list.querySelectorAll(".reason")];
let byTheme = false;

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const reasonsOf = (theme) => reasons.filter((row) => row.dataset.theme === theme.dataset.theme);
const texts = reasons.map((row) =>
  fold([...row.querySelectorAll(".searched")].map((part) => part.textContent).join(" ")),
);

function filter() {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  reasons.forEach((row, place) => {
    row.hidden = !words.every((word) => texts[place].includes(word));
  });
  for (const theme of themes) {
    theme.hidden = !byTheme || reasonsOf(theme).every((row) => row.hidden);
  }
  const count = reasons.filter((row) => !row.hidden).length;
  const matches = count === 1 ? "1 reason matches." : `${count || "No"} reasons match.`;
  document.getElementById("matches").textContent = words.length ? matches : "";
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    byTheme = button.value === "theme";
    buttons.forEach((each) => each.setAttribute("aria-pressed", each === button));
    // The rows move in the document, so that the Tab key follows what is on screen.
    list.append(...(byTheme ? themes.flatMap((theme) => [theme, ...reasonsOf(theme)]) : reasons));
    filter();
  });
}
search.addEventListener("input", filter);
document.getElementById("controls").hidden = false;
