// A labelled menu.

function renderSelect({ model }) {
  const menu = h("select", { id: "menu" });
  const label = h("label", { for: "menu" });

  function show() {
    fillMenu(menu, model.labels, model.index);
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
