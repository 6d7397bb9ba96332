// A row of presets.

function renderPresets({ model }) {
  const button = ({ key, label, help }) => h("button", { title: help, onclick: () => model.send_msg(key) }, label);
  return h("div", { class: "row", role: "group", "aria-label": "Presets" }, ...model.buttons.map(button));
}
