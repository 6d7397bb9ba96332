// A labelled menu.

function renderSelect({ model }) {
  const menu = h("select", { id: "menu" });
  const label = h("label", { for: "menu" });
  let listed = null;

  function show() {
    if (listed !== model.labels) menu.replaceChildren(...model.labels.map((text) => h("option", {}, text)));
    listed = model.labels;
    menu.selectedIndex = model.index;
    menu.disabled = model.disabled;
    setText(label, model.label);
  }
  menu.onchange = () => {
    model.send_msg(model.labels[menu.selectedIndex]);
    // Python hears of the choice once, by message. If it refuses, it sets the index back, and that is a change.
    model.data.setv({ index: menu.selectedIndex }, { sync: false });
  };
  model.on(["labels", "index", "disabled", "label"], show);
  show();
  return h("div", { class: "field" }, label, menu);
}
