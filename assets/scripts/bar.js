// A row of menus and buttons. A control is kept for as long as its label is, so it keeps the keyboard's focus.

function renderBar({ model }) {
  const { letter, colour } = model.badge;
  const badge = letter ? h("b", { class: "badge", style: `border-color: ${colour}` }, letter) : null;
  const row = h("div", { class: letter ? "bar heading" : "bar" }, badge);
  const kept = new Map();

  function make({ label, options, captioned, text }) {
    const send = (chosen) => model.send_msg({ label, chosen });
    if (!options) return h("button", { "aria-label": label, title: label, onclick: () => send(null) }, text);
    const select = h("select", { "aria-label": label, onchange: () => send(select.labelled[select.selectedIndex]) });
    return h("label", {}, captioned ? label : null, select);
  }

  function draw() {
    for (const [label, element] of kept) {
      if (!model.items.some((item) => item.label === label)) element.remove(), kept.delete(label);
    }
    let previous = badge;
    for (const item of model.items) {
      if (!kept.has(item.label)) {
        kept.set(item.label, make(item));
        row.insertBefore(kept.get(item.label), previous ? previous.nextSibling : row.firstChild);
      }
      previous = kept.get(item.label);
      if (item.options) fillMenu(previous.lastChild, item.options, item.chosen);
    }
  }

  model.on("items", draw);
  draw();
  return row;
}
