// A menu of things to take away. Python makes each one when it is asked for.

function renderShare({ model, view }) {
  const item = (label, action) => h("button", { onclick: () => (close(), action()) }, label);
  const picker = h("input", { type: "file", accept: ".json,application/json", hidden: "" });
  picker.onchange = async () => {
    // One byte past the limit is enough for Python to refuse the file.
    model.send_msg({ load: await picker.files[0].slice(0, model.esm_constants.max_bytes + 1).text() });
    picker.value = "";
  };
  const items = [
    model.has_link ? item("Copy a link to these settings", () => model.send_msg({})) : null,
    ...model.files.map((label) => item(label, () => model.send_msg({ download: label }))),
    model.has_settings ? item("Load settings", () => picker.click()) : null,
  ];
  const opener = h("summary", {}, "Save and share");
  const menu = h("details", {}, opener, h("div", { class: "popup" }, ...items));
  const notice = h("div", { role: "status" });
  const root = h("div", { class: "takeaway" }, menu, picker, notice);
  // Not `onkeydown`, where returning false would cancel the key, and Tab with it.
  root.addEventListener("keydown", (event) => event.key === "Escape" && close());

  function close() {
    menu.open = false;
    notice.replaceChildren();
    opener.focus();
  }
  function tell(text, extra) {
    const dismiss = h("button", { class: "dismiss", onclick: close }, "Close");
    notice.replaceChildren(...(text ? [h("div", { class: "popup" }, h("p", {}, text), extra, dismiss)] : []));
  }
  async function offer(link) {
    const field = h("input", { readonly: "", "aria-label": "Link", value: new URL(link, location.href).href });
    // The clipboard is closed to pages served without HTTPS.
    const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
    tell(`${copied ? "Link copied." : "Copy this link."} It holds no participant's data.`, field);
    field.select();
  }
  receiveFiles(model, tell);
  model.on("msg:custom", ({ link, notice: text }) => (link ? offer(link) : text && tell(text)));
  const closeOutside = (event) => event.composedPath().includes(root) || (menu.open = false);
  document.addEventListener("pointerdown", closeOutside);
  onRemove({ model, view }, () => document.removeEventListener("pointerdown", closeOutside));
  menu.ontoggle = () => menu.open && notice.replaceChildren();
  model.on("notice", () => tell(model.notice));
  tell(model.notice);
  return root;
}
