// The filter bar, and the line that says what the figures cover.
const selects = Object.entries(CUBE?.values ?? {}).map(([field, values]) => {
  const options = values.map((value, code) => h("option", { value: `${code}` }, value ?? `No ${field}`));
  const all = h("option", { value: "" }, `All ${field}s`);
  return h("select", { name: field, "aria-label": capital(field), onchange: applyFilters }, all, options);
});
const dateInputs = (CUBE?.steps.length > 1 ? ["From", "To"] : []).map((label, at) => {
  const [min, max] = DATA.dates;
  return h("input", { type: "date", "aria-label": label, min, max, value: DATA.dates[at], onchange: applyFilters });
});
const clearButton = h("button", { disabled: "", onclick: clearFilters }, "Clear");

function filterBar() {
  const [from, to] = dateInputs;
  return CUBE && [selects, from && h(".dates", from, h("span.muted", "to"), to), clearButton];
}

const chosenSelects = () => selects.filter((select) => select.value !== "");

async function applyFilters() {
  const filter = Object.fromEntries(chosenSelects().map(({ name, value }) => [name, +value]));
  const [first, last] = DATA.dates;
  const [from, to] = dateInputs.map((input) => input.value);
  const dates = [from > first ? from : first, to && to < last ? to : last];
  if (dates[0] !== first || dates[1] !== last) filter.dates = dates;
  clearButton.disabled = !Object.keys(filter).length;
  for (const select of selects) select.classList.toggle("chosen", select.value !== "");
  const next = clearButton.disabled ? WHOLE : await recompute(filter);
  figures = clearButton.disabled ? WHOLE : next; // it may have been cleared meanwhile
  render();
}

function clearFilters() {
  for (const select of selects) select.value = "";
  dateInputs.forEach((input, at) => (input.value = DATA.dates[at]));
  (selects[0] ?? dateInputs[0]).focus();
  applyFilters();
}

function scope({ total, dates, filtered }) {
  const all = counted(DATA.total.conversations, "conversation");
  const chosen = filtered
    ? chosenSelects().map((each) => `${isolated(capital(each.name))}: ${isolated(each.selectedOptions[0].text)}`)
    : [];
  const size = filtered ? `${number(total.conversations)} of ${all}` : all;
  return [isolated(DATA.source), size, dates[0] && days(...dates), ...chosen].filter(Boolean).join(" · ");
}
