// A grid of plots that one script draws from one message. See explorer/live/stage.py for the script's side.

const ARRAY_TYPES = { float32: Float32Array, float64: Float64Array, int32: Int32Array, uint8: Uint8Array };

function unpack(text) {
  return JSON.parse(text, (_, value) => {
    if (value?.base64 === undefined) return value;
    return new ARRAY_TYPES[value.type](decodeBase64(value.base64).buffer);
  });
}

// On each paint Bokeh moves an empty element over every glyph and axis, which makes the browser restyle the plot.
// After new data it also measures the axes again, which only a range that follows the data needs.
function spareWork(view) {
  for (const renderer of view.renderer_views.values()) {
    if (renderer.glyph || renderer.model.ticker) renderer.update_position = () => {};
  }
  const fixed = [view.model.x_range, view.model.y_range].every((range) => range.type === "Range1d");
  if (fixed && view._range_manager) view._range_manager.invalidate_dataranges = false;
}

// Holds the plots back while a script draws, and paints them together on the next frame. Left alone, each plot waits
// on a timer of its own, which skips frames.
function makePainter(getViews) {
  let held = null;
  function paint() {
    const views = held.filter((view) => !view.is_destroyed);
    held = null;
    for (const view of views) {
      spareWork(view);
      view.unpause(true);
      if (view._invalidate_all === false) view.paint();
      else view.repaint();
    }
  }
  return () => {
    if (held) return;
    held = getViews().filter((view) => view?.has_finished());
    for (const view of held) view.pause();
    requestAnimationFrame(paint);
  };
}

// `contents` maps each card's key to [its element, a function that returns its Bokeh view].
function makeStage({ layout, contents, models, source, clock, send }) {
  const cards = {};
  const grid = h("div", { class: "grid" });
  for (const [key, [content, getView]] of Object.entries(contents)) {
    cards[key] = makeCard(content, getView, true);
    cards[key].element.style.setProperty("--area", key);
    grid.append(cards[key].element);
  }
  for (const [name, value] of Object.entries(layout)) grid.style.setProperty(`--${name}`, value);
  const line = h("p", { class: "line", role: "status", hidden: "" });

  function say(text) {
    line.hidden = false;
    // A screen reader would never catch up with a line that changes on every frame.
    const politeness = clock.playing ? "off" : "polite";
    if (line.getAttribute("aria-live") !== politeness) line.setAttribute("aria-live", politeness);
    setText(line, text);
  }
  const viewOf = (key) => contents[key][1]();
  const create = new Function(`${source}\nreturn create;`)();
  const drawing = create(models, { say, send, clock, viewOf, card: (key, changes) => cards[key]?.set(changes) });
  const hold = makePainter(() => Object.keys(contents).map(viewOf));
  const member = { length: 0, draw: (trial) => (hold(), drawing.draw(trial)) };

  function update(packed) {
    const data = unpack(packed);
    if (data.length === undefined) return;
    for (const [key, changes] of Object.entries(data.cards ?? {})) cards[key]?.set(changes);
    member.length = data.length;
    hold();
    drawing.update(data);
    clock.views.add(member);
    clock.seek(clock.wanted);
  }
  function remove() {
    clock.views.delete(member);
    drawing.remove?.();
    clock.seek(clock.wanted);
  }
  return { element: h("div", { class: "scene" }, line, grid), update, remove };
}

function findModels(doc, ids) {
  return Object.fromEntries(Object.entries(ids).map(([name, id]) => [name, doc.get_model_by_id(id)]));
}

function renderStage({ model, view }) {
  const elements = model.get_child("plots");
  const content = (index) => [elements[index], () => view.get_child_view(model.plots[index])];
  const stage = makeStage({
    layout: model.grid,
    contents: Object.fromEntries(model.keys.map((key, index) => [key, content(index)])),
    models: findModels(view.model.document, model.ids),
    source: model.source,
    clock: Clock.named(model.channel),
    send: (message) => model.send_msg(message),
  });
  model.on("packed", () => stage.update(model.packed));
  onRemove({ model, view }, stage.remove);
  stage.update(model.packed);
  return stage.element;
}
