// A model's sliders. Python lists the value at each stop of each slider, so no scale is known here.

// Keeps one request in flight and then sends only the newest values: no wait, and no backlog after a fast drag.
function makeSender(send) {
  let [waiting, flying, serial, timer] = [{}, null, 0, null];
  function flush() {
    if (flying || Object.keys(waiting).length === 0) return;
    [flying, waiting] = [waiting, {}];
    send({ values: flying, serial: (serial = Math.random()) });
    timer = setTimeout(() => answered(serial), 5000); // an answer lost with the connection must not jam the sliders
  }
  function answered(number) {
    if (number !== serial) return;
    clearTimeout(timer);
    flying = null;
    flush();
  }
  function request(name, value) {
    waiting[name] = value;
    flush();
  }
  return { request, answered, pending: (name) => name in waiting || name in (flying ?? {}) };
}

function makeSlider({ name, label, symbol, help, stops, bounds }, request, explain) {
  const title = `${label} ${symbol}`.trim();
  const [letter, ...subscripts] = symbol.split(" ");
  const range = h("input", { type: "range", id: name, min: 0, max: stops.length - 1, "aria-describedby": `${name}-help` });
  const number = h("input", { type: "number", step: "any", min: bounds[0], max: bounds[1] });
  number.setAttribute("aria-label", `Exact value: ${title}`);
  let shown;

  function show(value) {
    shown = value;
    if (stops[range.valueAsNumber] !== value) {
      const distance = (index) => Math.abs(stops[index] - value);
      range.value = stops.reduce((best, _, index) => (distance(index) < distance(best) ? index : best), 0);
    }
    number.value = Number(value.toPrecision(4));
    range.setAttribute("aria-valuetext", number.value);
    fillTrack(range);
  }
  function choose(value) {
    request(name, value);
    show(value);
  }
  range.oninput = () => choose(stops[range.valueAsNumber]);
  number.onchange = () => (number.value !== "" && number.reportValidity() ? choose(number.valueAsNumber) : null);
  number.onblur = () => show(shown);
  const point = () => explain(help);
  const element = h(
    "div",
    { class: "slider", onpointerenter: point, onfocusin: point },
    h("label", { for: name }, `${label} `, h("i", {}, letter, ...subscripts.map((text) => h("sub", {}, ` ${text}`)))),
    number,
    range,
    h("span", { id: `${name}-help`, hidden: "" }, help),
  );
  return { element, show, shown: () => shown };
}

function renderSliders({ model }) {
  const sender = makeSender((message) => model.send_msg(message));
  const root = h("div", { class: "sliders" });
  const help = h("p", { class: "help", "aria-hidden": "true" });
  const more = h("details");
  let sliders = new Map();

  function showValues() {
    sender.answered(model.state.serial);
    for (const [name, slider] of sliders) {
      const value = model.state.values[name];
      if (value != null && value !== slider.shown() && !sender.pending(name)) slider.show(value);
    }
  }
  function build() {
    const explain = (text) => setText(help, text);
    sliders = new Map(model.specs.map((spec) => [spec.name, makeSlider(spec, sender.request, explain)]));
    const elements = (primary) =>
      model.specs.filter((spec) => spec.primary === primary).map((spec) => sliders.get(spec.name).element);
    const lesser = elements(false);
    more.replaceChildren(h("summary", {}, `More parameters (${lesser.length})`), h("div", { class: "set" }, ...lesser));
    root.replaceChildren(h("div", { class: "set" }, ...elements(true)), help, ...(lesser.length ? [more] : []));
    explain(model.specs.find((spec) => spec.primary)?.help ?? "");
    showValues();
  }
  model.on("specs", build);
  model.on("state", showValues);
  build();
  return root;
}
