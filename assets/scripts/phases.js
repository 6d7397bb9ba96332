// A table of phases: a length and an approval rate for each group.

const MOST_GROUPS = 6;
const MOST_PHASES = 12;

function renderPhases({ model }) {
  const root = h("div", { class: "phases" });
  let shown;

  function change(rows, focus) {
    model.rows = rows;
    if (focus) root.querySelector(`[aria-label="${focus}"]:enabled`)?.focus();
  }
  function cell(row, column) {
    const label = `Phase ${row + 1}: ${column ? `approval by group ${column}, per cent` : "trials"}`;
    const range = column ? { min: 0, max: 100, step: "any" } : { min: 1, max: model.esm_constants.max_trials };
    const input = h("input", { type: "number", required: "", value: model.rows[row][column], ...range });
    input.setAttribute("aria-label", label);
    input.onchange = () => {
      if (!input.reportValidity()) return;
      // Drawing the table afresh would take the focus away from the next cell.
      shown = model.rows.with(row, model.rows[row].with(column, input.valueAsNumber));
      change(shown);
    };
    return h("td", {}, input);
  }
  function button(text, label, enabled, edit) {
    const onclick = () => change(edit(model.rows), label);
    return h("button", { "aria-label": label, disabled: !enabled && "", onclick }, text);
  }
  function draw() {
    const { rows } = model;
    if (rows.length === 0 || JSON.stringify(rows) === JSON.stringify(shown)) return;
    shown = rows;
    const groups = rows[0].length - 1;
    const headers = rows[0].map((_, column) => h("th", { scope: "col" }, column ? `G${column} %` : "Trials"));
    const line = (numbers, row) => {
      const remove = button("×", `Remove phase ${row + 1}`, rows.length > 1, (now) => now.toSpliced(row, 1));
      return h("tr", {}, ...numbers.map((_, column) => cell(row, column)), h("td", {}, remove));
    };
    root.replaceChildren(
      h("table", { "aria-label": "Phases" }, h("tr", {}, ...headers, h("td")), ...rows.map(line)),
      button("+ Phase", "Add a phase", rows.length < MOST_PHASES, (now) => [...now, now.at(-1)]),
      button("+ Group", "Add a group", groups < MOST_GROUPS, (now) => now.map((row) => [...row, row.at(-1)])),
      button("− Group", "Remove the last group", groups > 1, (now) => now.map((row) => row.slice(0, -1))),
    );
  }
  model.on("rows", draw);
  draw();
  return root;
}
