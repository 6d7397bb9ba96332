// The bar through which data come in. Python reads the files; this sends them, and draws what Python answers.

const UPLOAD_ICON = "M5 20h14v-2H5v2zm0-10h4v6h6v-6h4l-7-7-7 7z";
const PIECE_BYTES = 750000;

function menu(label, ...items) {
  const details = h("details", { class: "menu" }, h("summary", {}, label), h("div", { class: "popup" }, ...items));
  const close = () => (details.open = false);
  details.addEventListener(
    "focusout",
    (event) => details.matches(":hover") || details.contains(event.relatedTarget) || close(),
  );
  details.addEventListener("click", (event) => event.target.closest("button") && close());
  details.addEventListener("keydown", (event) => event.key === "Escape" && (close(), details.firstChild.focus()));
  details.firstChild.addEventListener("click", () => {
    details.lastChild.classList.toggle("leftward", details.getBoundingClientRect().left > innerWidth / 2);
  });
  return details;
}

function asBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(blob.size ? reader.result.slice(reader.result.indexOf(",") + 1) : "");
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}

// A dropped folder stands for the files directly in it.
async function droppedFiles(transfer) {
  const dropped = [...transfer.items].filter((item) => item.kind === "file");
  const files = [];
  for (const [entry, file] of dropped.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    if (!entry?.isDirectory) {
      files.push(file);
      continue;
    }
    const reader = entry.createReader();
    for (let batch; (batch = await new Promise((resolve) => reader.readEntries(resolve))).length;) {
      const tables = batch.filter(
        (child) => child.isFile && /^(?!readme)[^.~].*\.(csv|tsv|txt|dat|xls[xm]?|rd\w+)$/i.test(child.name),
      );
      for (const child of tables) files.push(await new Promise((resolve) => child.file(resolve)));
    }
  }
  return files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

function uploader(model, act, say) {
  let answered = () => {};
  let sending = false;
  model.on("msg:custom", (message) => "received" in message && answered(message.received));

  async function sendAll(files, total) {
    let sent = 0;
    for (const [number, file] of files.entries()) {
      for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE_BYTES) {
        const piece = file.slice(offset, offset + PIECE_BYTES);
        const last = number === files.length - 1 && offset + PIECE_BYTES >= file.size;
        const data = await asBase64(piece);
        const answer = new Promise((resolve) => (answered = resolve));
        act("piece", { file: number, name: file.name, offset, data, last });
        if (!(await answer)) return;
        say(`Sending: ${Math.round((100 * (sent += piece.size)) / total)} %`);
      }
    }
  }

  return async (files) => {
    const total = files.reduce((sum, file) => sum + file.size, 0);
    const { bytes, files: most } = model.offers;
    if (sending) return;
    if (!files.length) return say("There is no CSV, Excel or R data file in that.", true);
    if (total > bytes || files.length > most) {
      const limit = total > bytes ? `${bytes / 1e6} MB` : `${most} files`;
      return say(
        `That is more than ${limit}, the limit for an upload. Send less at a time, or use the command line.`,
        true,
      );
    }
    sending = true;
    try {
      await sendAll(files, total);
      say("");
    } catch {
      say("The file could not be read. Close it in other programs, and try again.", true);
    }
    sending = false;
  };
}

function fitControls({ models, usual }, ticked, act) {
  if (!models.some(([key]) => ticked.has(key))) (ticked.clear(), ticked.add(usual));
  const chosen = () => models.map(([key]) => key).filter((key) => ticked.has(key));
  const fit = h("button", { class: "main", onclick: () => act("fit", chosen()) }, "Fit");
  const boxes = models.map(([key, title]) => {
    const onchange = (event) => (event.target.checked ? ticked.add(key) : ticked.delete(key), name());
    return h("label", {}, h("input", { type: "checkbox", checked: ticked.has(key), onchange }), title);
  });
  const list = menu("", ...boxes);
  function name() {
    const keys = chosen();
    list.firstChild.textContent =
      keys.length === 1 ? `Model: ${new Map(models).get(keys[0])}` : `${keys.length} models`;
    fit.disabled = !keys.length;
  }
  name();
  return [list, fit];
}

function renderLoader({ model }) {
  function act(action, value = null) {
    if (action === "accept") toggleTyping(false);
    model.send_msg({ action, value });
  }
  const refusal = refusalFor(model);
  const progress = h("span", { role: "status" });
  const say = (text, wrong) => ((refusal.textContent = wrong ? text : ""), (progress.textContent = wrong ? "" : text));
  const upload = uploader(model, act, say);
  const downloads = (name, title = name) =>
    h(
      "div",
      { class: "titled" },
      h("span", { class: "title" }, title),
      ...downloadButtons(title, (kind) => act("download", [name, kind])),
    );

  const input = h("input", { type: "file", multiple: true, "aria-label": "Drop files here, or choose them" });
  input.addEventListener("change", () => upload([...input.files]).then(() => (input.value = "")));
  const typing = typingGrid(upload, () => toggleTyping(false), model.offers.tasks);
  const type = h("button", { "aria-expanded": "false", onclick: () => toggleTyping(typing.hidden) }, "Type or paste");
  function toggleTyping(open) {
    typing.hidden = !open;
    type.setAttribute("aria-expanded", open);
  }

  const { open, templates } = model.offers;
  const cohorts = model.offers.samples ? model.offers.tasks : [];
  const simulate = (family, label) => h("button", { onclick: () => act("simulate", family) }, label);
  const [held, fitting, review] = ["held", "fitting", "holder"].map((name) => h("div", { class: name }));
  const bar = h(
    "div",
    { class: "bar" },
    h("label", { class: "drop" }, icon(UPLOAD_ICON), "Drop files here, or choose them", input),
    type,
    menu("Templates", ...templates.map((name) => downloads(name, `${name} template`))),
    open ? h("button", { title: open, onclick: () => act("open") }, "Open data set") : null,
    cohorts.length > 1 ? menu("Simulated cohort", ...cohorts.map((cohort) => simulate(...cohort))) : null,
    cohorts.length === 1 ? simulate(cohorts[0][0], "Simulated cohort") : null,
    held,
    fitting,
  );
  const root = h("div", { class: "loader" }, bar, h("div", { class: "said" }, progress, refusal), typing, review);

  const ticked = new Set();
  let offered = null;
  function drawHeld() {
    const { label, summary, tables, models } = model.held;
    const clear = h("button", { onclick: () => act("clear") }, "Remove these data from the page");
    held.replaceChildren(
      h("span", { class: "what", role: "status" }, h("b", {}, label), h("span", {}, summary)),
      ...(summary ? [menu("Data", ...tables.map((name) => downloads(name)), clear)] : []),
    );
    if (offered !== (offered = JSON.stringify(models))) {
      fitting.replaceChildren(...(models.length ? fitControls(model.held, ticked, act) : []));
    }
  }
  function drawReview() {
    const focused = review.querySelector(":focus")?.getAttribute("aria-label");
    const unfolded = review.querySelector("details")?.open;
    review.replaceChildren(...(model.review.title ? [reviewOf(model.review, act, unfolded)] : []));
    fitting.hidden = Boolean(model.review.title); // it would fit the data that are about to be replaced
    const controls = [...review.querySelectorAll("[aria-label]:enabled")];
    (controls.find((control) => control.ariaLabel === focused) ?? review.querySelector(".first"))?.focus();
  }
  model.on("held", drawHeld);
  model.on("review", drawReview);
  drawHeld();
  drawReview();

  root.addEventListener("dragover", (event) => (event.preventDefault(), root.classList.add("over")));
  root.addEventListener("dragleave", () => root.classList.remove("over"));
  root.addEventListener("drop", (event) => {
    event.preventDefault();
    root.classList.remove("over");
    droppedFiles(event.dataTransfer).then(upload);
  });
  return root;
}
