// A grid to type or paste trials into. It is sent as a file, so the one reader checks it like any other.

const TYPED_COLUMNS = {
  approval: ["participant", "group", "prediction", "feedback", "rating"],
  traits: ["participant", "trait", "rating", "feedback", "rerating"],
};
const TYPED_HINTS = {
  approval: "One row per trial, in order. Only feedback (yes/no or 1/0) and rating are needed.",
  traits: "One row per trial, in order. Ratings and feedback run from 1 to 7.",
};
const MOST_TYPED_ROWS = 500;

function typingGrid(upload, close, tasks) {
  const task = h("select", { "aria-label": "Task", hidden: tasks.length < 2, onchange: label });
  task.append(...tasks.map(([family, name]) => h("option", { value: family }, name)));
  const [head, body, hint] = [h("tr"), h("tbody"), h("span", { class: "hint" })];
  const cells = [];
  const columns = () => TYPED_COLUMNS[task.value];
  const send = (text) => upload([new File([text], "Typed in.tsv")]);

  function label() {
    head.replaceChildren(...["row", ...columns()].map((name) => h("th", { scope: "col" }, name)));
    hint.textContent = `${TYPED_HINTS[task.value]} You can paste from a spreadsheet, with or without its header.`;
    cells.forEach((row, at) => row.forEach((cell, column) => (cell.ariaLabel = `${columns()[column]}, row ${at + 2}`)));
  }

  // Rows are numbered as the reader's messages count them, with the header as row 1.
  function grow(rows) {
    for (let at = cells.length; at < rows; at++) {
      cells.push(columns().map((name, column) => input(at, column)));
      body.append(
        h("tr", {}, h("th", { scope: "row" }, String(at + 2)), ...cells[at].map((cell) => h("td", {}, cell))),
      );
    }
    label();
  }

  function input(row, column) {
    function onkeydown(event) {
      const move = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (move) (event.preventDefault(), cells[row + move]?.[column].focus());
    }
    const oninput = () => row + 2 > cells.length && grow(row + 2);
    return h("input", {
      autocomplete: "off",
      spellcheck: "false",
      onkeydown,
      oninput,
      onpaste: (event) => paste(event, row, column),
    });
  }

  function paste(event, row, column) {
    const text = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "");
    const lines = text.split(/\r\n|\r|\n/);
    if (lines.length === 1 && !text.includes("\t")) return;
    event.preventDefault();
    const block = lines.map((line) => line.split("\t"));
    const headed = /rating|feedback|\bobs\b/i.test(lines[0]) && /[\t,;]/.test(lines[0]);
    // What has its own header, or would not fit, goes whole to the reader: no cell is ever cut off.
    if (headed || block.some((values) => column + values.length > columns().length)) return send(text);
    if (lines.length > MOST_TYPED_ROWS) return send(`${columns().slice(column).join("\t")}\n${text}`);
    grow(row + block.length + 1);
    block.forEach((values, down) =>
      values.forEach((value, across) => (cells[row + down][column + across].value = value)),
    );
  }

  function submit() {
    let name = ""; // typed once, a name holds for the rows below it
    const rows = cells.map((row) => {
      const values = row.map((cell) => cell.value.trim());
      if (values.some(Boolean)) values[0] = name = values[0] || name;
      return values.map((value) => `"${value.replaceAll('"', '""')}"`);
    });
    send([columns(), ...rows].map((row) => row.join("\t")).join("\n"));
  }

  grow(6);
  const buttons = [
    h("button", { onclick: close }, "Close"),
    h("button", { class: "main", onclick: submit }, "Read these rows"),
  ];
  const table = h("div", { class: "typed" }, h("table", {}, h("thead", {}, head), body));
  return h(
    "section",
    { class: "pane", hidden: true, "aria-label": "Type or paste trials" },
    h("div", { class: "row" }, task, hint, ...buttons),
    table,
  );
}
