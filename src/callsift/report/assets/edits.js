// Edit mode: a list of corrections, saved as the file that `callsift edit` applies.
const edits = recall("edits") ?? [];

const EDIT_KINDS = {
  rename: { say: ({ to }) => `Rename to “${isolated(to)}”`, yaml: ({ id, to }) => `- rename: ${id}\n  to: ${to}` },
  merge: { say: ({ to }) => `Merge into ${isolated(editedName(to))}`, yaml: ({ id, to }) => `- merge: [${id}]\n  into: ${to}` },
  ignore: { say: () => "Ignore", yaml: ({ id }) => `- ignore: ${id}` },
  adopt: { say: () => "Adopt", yaml: ({ id }) => `- adopt: ${id}` },
  split: { say: () => "Split", yaml: ({ id }) => `- split: ${id}` },
};

const editedName = (id) => edits.findLast((edit) => edit.id === id && edit.kind === "rename")?.to ?? nameOf(id);
const underwent = (id, ...kinds) => edits.some((edit) => edit.id === id && kinds.includes(edit.kind));
/** After these, the reason is no longer the one on this page. */
const isSettled = (id) => id === OTHER || underwent(id, "merge", "ignore", "split");

function isTaken(name, id) {
  const rivals = [...REASONS.keys()].filter((each) => each !== id && !underwent(each, "merge", "ignore"));
  return rivals.some((each) => [each, editedName(each).toLowerCase()].includes(name.toLowerCase()));
}

function editsFile() {
  const quoted = ({ kind, id, to }) => EDIT_KINDS[kind].yaml({ id: JSON.stringify(id), to: JSON.stringify(to) });
  return ["# Apply with: callsift edit DIR edits.yaml", ...edits.map(quoted), ""].join("\n");
}

/** The bar that lists the edits, and a column of actions. `redraw` draws the table again. */
function editor(redraw) {
  const list = h("ol.edits", { "aria-live": "polite" });
  const undo = h("button", { onclick: () => changed(edits.pop().id) }, "Undo");
  const save = h("button.primary", { onclick: () => download("edits.yaml", editsFile()) }, "Download edits.yaml");

  function listEdits() {
    fill(
      list,
      edits.map((edit) => h("li", h("b", isolated(nameOf(edit.id))), `: ${EDIT_KINDS[edit.kind].say(edit)}`)),
    );
    list.scrollTop = list.scrollHeight;
    undo.disabled = save.disabled = !edits.length;
  }

  function changed(id) {
    const undoing = document.activeElement === undo && edits.length;
    remember("edits", edits);
    listEdits();
    redraw();
    if (!undoing) [...document.querySelectorAll(".actions")].find((cell) => cell.dataset.reason === id)?.focus();
  }

  function add(kind, id, to) {
    if (to !== "") edits.push({ kind, id, to });
    changed(id);
  }

  function ask(cell, kind, id, field) {
    const accept = () => {
      const to = field.value
        .toWellFormed()
        .replace(/[\s\p{Cc}\uFFFE\uFFFF]+/gu, " ")
        .trim();
      field.setCustomValidity(
        kind === "rename" && isTaken(to, id) ? "Another reason has this name. Merge them, or pick another." : "",
      );
      if (field.reportValidity()) add(kind, id, to);
    };
    field.oninput = () => field.setCustomValidity("");
    field.onkeydown = (event) => {
      if (event.key === "Escape") changed(id);
      if (event.key === "Enter" && !event.isComposing) accept();
    };
    fill(
      cell,
      field,
      h("button.primary", { onclick: accept }, capital(kind)),
      h("button", { onclick: () => changed(id) }, "Cancel"),
    );
    field.focus();
    field.select?.();
  }

  function actions({ reason_id: id }) {
    const cell = h(".actions.toolbar", { tabindex: "-1", "data-reason": id });
    const done = edits.filter((edit) => edit.id === id).map((edit) => badge(EDIT_KINDS[edit.kind].say(edit), true));
    const targets = () => [...REASONS.keys()].filter((each) => each !== id && !isSettled(each));
    const option = (each) => h("option", { value: each }, `${editedName(each)} (${each})`);
    const buttons = Object.entries({
      Rename: () =>
        ask(cell, "rename", id, h("input", { "aria-label": "New name", dir: "auto", value: editedName(id), maxlength: 80 })),
      Merge: () =>
        ask(
          cell,
          "merge",
          id,
          h("select", { "aria-label": "Merge into" }, h("option", { value: "" }, "Merge into…"), targets().map(option)),
        ),
      Ignore: () => add("ignore", id),
      Split: () => add("split", id),
      ...(REASONS.get(id).status === "emerging" && !underwent(id, "adopt") && { Adopt: () => add("adopt", id) }),
    }).map(([text, onclick]) => h("button", { onclick, "aria-label": `${text} ${nameOf(id)}` }, text));
    return fill(cell, !isSettled(id) && buttons, done);
  }

  listEdits();
  const help = h(
    "p",
    "Mark your corrections and download them. ",
    h("code", "callsift edit DIR edits.yaml"),
    " applies them and rewrites this report.",
  );
  const bar = h(".editor.no-print", h(".toolbar.spread", help, h(".toolbar", undo, save)), list);
  return { bar, column: { title: "Edit", cell: actions } };
}
