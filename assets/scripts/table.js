// Tables of text that Python has formatted, and the downloads that Python makes.

function tableOf({ header, numeric, rows }, label, heading = (name) => name) {
  const kind = (column) => (numeric[column] ? "number" : null);
  const head = header.map((name, column) => h("th", { scope: "col", class: kind(column) }, heading(name, column)));
  const cell = (text, column) => h("td", { class: text.length > 40 ? "long" : kind(column) }, text);
  const body = rows.map((row) => h("tr", {}, ...row.map(cell)));
  const table = h("table", {}, h("thead", {}, h("tr", {}, ...head)), h("tbody", {}, ...body));
  return h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, table);
}

// The element that says why a file could not be made.
function refusalFor(model) {
  const refusal = h("span", { role: "alert", class: "refusal" });
  receiveFiles(model, (reason) => (refusal.textContent = reason));
  return refusal;
}

function downloadButtons(title, request) {
  return Object.entries({ csv: "CSV", xlsx: "Excel" }).map(([kind, name]) =>
    h("button", { class: "small", "aria-label": `Download ${title} as ${name}`, onclick: () => request(kind) }, name),
  );
}

function titleRow(model, refusal, ...between) {
  const row = h("div", { class: "titled" });
  function draw() {
    const buttons = downloadButtons(model.title, (kind) => model.send_msg({ download: kind }));
    row.replaceChildren(h("span", { class: "title" }, model.title), refusal, ...between, ...buttons);
  }
  model.on("title", draw);
  draw();
  return row;
}

function renderDownloads({ model }) {
  return titleRow(model, refusalFor(model));
}

function renderTable({ model }) {
  const go = (pages) => model.send_msg({ first: model.shown.first + pages * model.shown.size });
  const turn = (label, text, pages) => h("button", { "aria-label": label, onclick: () => go(pages) }, text);
  const place = h("span", { role: "status" });
  const pager = h("span", { class: "pager" }, turn("Previous rows", "‹", -1), place, turn("Next rows", "›", 1));
  const holder = h("div");

  function draw() {
    const { first, size, total, sort, rows } = model.shown;
    const [sorted, ascending] = sort;
    const focused = [...holder.querySelectorAll("button")].findIndex((button) => button.matches(":focus"));
    const scrolled = holder.firstChild?.scrollLeft ?? 0;
    const heading = (name, column) =>
      h("button", { title: "Sort by this column", onclick: () => model.send_msg({ sort: column }) }, name);
    holder.replaceChildren(total ? tableOf(model.shown, model.title, heading) : h("p", {}, "No rows yet."));
    holder.querySelectorAll("th")[sorted]?.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    holder.firstChild.scrollLeft = scrolled;
    holder.querySelectorAll("button")[focused]?.focus();
    pager.hidden = total <= size;
    place.textContent = `${first + 1}–${first + rows.length} of ${total.toLocaleString("en")}`;
  }

  model.on("shown", draw);
  draw();
  return h("div", { class: "sheet" }, titleRow(model, refusalFor(model), pager), holder);
}
