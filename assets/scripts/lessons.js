// The Lessons page: the list of lessons, the steps of one, and the controls of a contest between two fits.

// Only for HTML that explorer/pages/lessons/prose.py has cleaned.
function prose(tag, html, attributes = {}) {
  const element = h(tag, attributes);
  element.innerHTML = html;
  return element;
}

function renderContents({ model }) {
  const list = h("nav", { "aria-label": "Lessons" });
  const picker = h("input", { type: "file", accept: ".md,.txt,text/markdown,text/plain", hidden: "" });
  picker.onchange = () => {
    const [file, reader] = [picker.files[0], new FileReader()];
    reader.onload = () => model.send_msg({ name: file.name, base64: reader.result.split(",")[1] ?? "" });
    // One byte past the limit is enough for Python to refuse the file.
    reader.readAsDataURL(file.slice(0, model.esm_constants.max_bytes + 1));
    picker.value = ""; // so that the same file can be opened again after an edit
  };
  const problem = h("p", { class: "problem", role: "alert" });
  const buttons = new Map();

  function draw() {
    for (const [key, label] of Object.entries(model.labels)) {
      if (!buttons.has(key)) buttons.set(key, list.appendChild(h("button", { onclick: () => model.send_msg({ key }) }, label)));
      buttons.get(key).ariaCurrent = key === model.value ? "true" : null;
    }
    problem.textContent = model.problem;
  }
  model.on(["labels", "value", "problem"], draw);
  model.on("value", () => {
    if (!location.pathname.endsWith("/lessons")) return; // in a notebook, the address is not ours
    const own = model.value === "your-lesson";
    history.replaceState(null, "", own ? location.pathname : `?lesson=${model.value}`);
  });
  draw();
  const open = h("button", { class: "outlined", onclick: () => picker.click() }, "Open a lesson file");
  return h("div", { class: "catalogue" }, list, open, picker, problem);
}

function renderGuide({ model }) {
  const { title, introduction, choices, correct, has_next } = model.text;
  const sections = Object.fromEntries(model.text.sections);
  const names = Object.keys(sections);
  const button = (label, onclick, kind = "primary") => h("button", { class: kind, onclick }, label);
  const heading = h("h1", { tabindex: -1 }, title);
  const body = h("div", { class: "body", role: "tabpanel", tabindex: 0 });
  const footer = h("div", { class: "actions" });
  const tabs = names.map((name, place) => {
    const number = name === "Equations" ? null : h("b", { "aria-hidden": "true" }, String(place + 1));
    return h("button", { role: "tab", onclick: () => go(name) }, number, name);
  });
  const strip = h("div", { role: "tablist", "aria-label": "Steps" }, ...tabs);
  strip.onkeydown = (event) => {
    const move = { ArrowLeft: names.length - 1, ArrowRight: 1 }[event.key];
    const tab = move && tabs[(names.indexOf(model.step) + move) % names.length];
    tab?.click();
    tab?.focus();
  };

  function go(name) {
    if (name !== model.step) model.step = name;
  }
  // The pressed button is about to go, so the keyboard moves on to what replaces it.
  function advance(name) {
    go(name);
    body.focus({ preventScroll: true });
  }

  function predict() {
    const run = button("Run it", () => (model.answer < 0 ? ask() : advance("Run")));
    const hint = h("span", { class: "hint", role: "status" });
    const ask = () => (hint.textContent = "Choose an answer first. A guess is fine.");
    const options = choices.map((html, place) => {
      const radio = h("input", { type: "radio", name: "prediction", checked: place === model.answer && "" });
      radio.onchange = () => ((model.answer = place), (hint.textContent = ""));
      return h("label", {}, radio, prose("span", html));
    });
    const group = h("div", { role: "radiogroup", "aria-label": "Your prediction" }, ...options);
    return [[prose("div", introduction), prose("div", sections.Predict, { class: "question" }), group], [run, hint]];
  }

  function outcome() {
    const [chose, right] = [model.answer >= 0, model.answer === correct];
    const line = (label, place) => h("p", {}, h("b", {}, label), " ", prose("span", choices[place]));
    const lines = [chose && !right ? line("You predicted:", model.answer) : null];
    return h("div", { class: "outcome" }, ...lines, line(right ? "✓ As you predicted:" : "What happens:", correct));
  }

  const steps = {
    Predict: predict,
    Run: () => [
      [prose("div", sections.Run)],
      [button("Explain it", () => advance("Explain")), button("Reset and replay", () => model.send_msg("run"), "outlined")],
    ],
    Explain: () => [
      [outcome(), prose("div", sections.Explain)],
      has_next ? [button("Next lesson", () => ((globalThis.sociometerNextLesson = true), model.send_msg("next")))] : [],
    ],
    Equations: () => [[prose("div", sections.Equations)], []],
  };

  function draw() {
    const [content, actions] = steps[model.step]();
    body.replaceChildren(...content);
    body.scrollTop = 0;
    body.ariaLabel = model.step;
    footer.replaceChildren(...actions);
    tabs.forEach((tab, place) => {
      tab.ariaSelected = String(names[place] === model.step);
      tab.tabIndex = names[place] === model.step ? 0 : -1;
    });
  }
  model.on("step", draw);
  draw();
  if (globalThis.sociometerNextLesson) model.on("after_render", () => requestAnimationFrame(() => heading.focus()));
  globalThis.sociometerNextLesson = false;
  return h("article", { class: "steps" }, heading, strip, body, footer);
}

function renderContest({ model }) {
  const options = model.lengths.map((length) => h("option", { value: length }, String(length)));
  const length = h("select", { onchange: () => (model.trials = Number(length.value)) }, ...options);
  length.value = model.trials;
  const [verdict, tally] = [h("b"), h("span")];
  function draw() {
    verdict.textContent = model.verdict;
    tally.textContent = model.tally;
  }
  model.on(["verdict", "tally"], draw);
  draw();
  return h(
    "div",
    { class: "rounds" },
    h("button", { class: "primary", onclick: () => model.send_msg("play") }, "Fit a mystery person"),
    h("label", {}, "Trials", length),
    h("p", { role: "status" }, verdict, tally),
  );
}
