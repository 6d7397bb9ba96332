// The frame around a plot: title, legend, text summary, and PNG and SVG downloads.

const LEGEND_SYMBOLS = {
  triangle: "▲",
  inverted_triangle: "▼",
  circle: "●",
  square: "■",
  diamond: "◆",
  star: "★",
  plus: "✚",
  hex: "⬢",
  cross: "×",
};

// Draws a legend entry's mark in a box 18 wide and 12 high, on the page or in an exported picture.
function drawMark(ctx, x, y, { colour, mark = "line", dash = [] }) {
  ctx.save();
  ctx.fillStyle = ctx.strokeStyle = colour;
  if (mark === "line") {
    ctx.lineWidth = 2.5;
    ctx.setLineDash(dash);
    ctx.beginPath();
    ctx.moveTo(x, y + 6);
    ctx.lineTo(x + 18, y + 6);
    ctx.stroke();
  } else if (mark === "area") {
    ctx.globalAlpha = 0.3;
    ctx.fillRect(x, y + 1, 18, 10);
  } else {
    ctx.font = "12px sans-serif";
    ctx.fillText(LEGEND_SYMBOLS[mark] ?? LEGEND_SYMBOLS.circle, x + 6, y + 10);
  }
  ctx.restore();
}

function legendEntry(entry) {
  const canvas = h("canvas", { width: 36, height: 24, "aria-hidden": "true" });
  const ctx = canvas.getContext("2d");
  ctx.scale(2, 2);
  drawMark(ctx, 0, 0, entry);
  return h("span", { class: "entry" }, canvas, entry.label);
}

function plotViews(view) {
  if (view.model instanceof Bokeh.require("models/plots/plot").Plot) return [view];
  return (view.child_views ?? []).flatMap(plotViews);
}

// Where each legend entry goes under the title, wrapping at the picture's width.
function placeLegend(legend, width, font) {
  const ruler = h("canvas").getContext("2d");
  ruler.font = font;
  let [x, y] = [8, 28];
  return legend.map((entry) => {
    const length = 36 + ruler.measureText(entry.label).width;
    if (x > 8 && x + length > width) [x, y] = [8, y + 18];
    x += length;
    return { entry, x: x - length, y };
  });
}

// The plots as they stand on the screen, under their title and legend, as one PNG or SVG.
function picture(view, format, { title, legend }, colours) {
  const box = view.el.getBoundingClientRect();
  const font = "12px sans-serif";
  const placed = placeLegend(legend, box.width, font);
  const top = placed.length ? placed.at(-1).y + 18 : title ? 28 : 0;
  const { CanvasLayer } = Bokeh.require("core/util/canvas");
  const layer = new CanvasLayer(format === "svg" ? "svg" : "canvas", true);
  layer.resize(box.width, box.height + top);
  const { ctx, pixel_ratio: ratio } = layer;
  ctx.fillStyle = colours.backgroundColor;
  ctx.fillRect(0, 0, box.width * ratio, (box.height + top) * ratio);
  for (const plot of plotViews(view)) {
    const { left, top: plotTop } = plot.el.getBoundingClientRect();
    ctx.drawImage(plot.export(format).canvas, (left - box.left) * ratio, (plotTop - box.top + top) * ratio);
  }
  if (ratio !== 1) ctx.scale(ratio, ratio);
  ctx.fillStyle = colours.color;
  ctx.font = "bold 14px sans-serif";
  ctx.fillText(title, 8, 19);
  ctx.font = font;
  for (const { entry, x, y } of placed) {
    drawMark(ctx, x, y, entry);
    ctx.fillText(entry.label, x + 22, y + 10);
  }
  return layer.to_blob();
}

// `content` is the plot's element and `getView` returns its Bokeh view. A folded summary opens by a button.
function makeCard(content, getView, folded) {
  const state = { title: "", summary: "", legend: [] };
  const title = h("span", { class: "title" });
  const legend = h("span", { class: "legend" });
  const caption = h("p", { class: folded ? "summary folded" : "summary", hidden: folded && "" });
  const plot = h("div", { class: "plot", role: "group" }, content);
  const save = async (format) => {
    const name = state.title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 80);
    download(await picture(getView(), format, state, getComputedStyle(element)), `${name || "plot"}.${format}`);
  };
  const saves = ["png", "svg"].map((format) => h("button", { onclick: () => save(format) }, format.toUpperCase()));
  const unfold = () => explain.setAttribute("aria-expanded", !(caption.hidden = !caption.hidden));
  const explain = folded ? h("button", { onclick: unfold, "aria-expanded": "false" }, "Text") : null;
  const header = h("div", { class: "header" }, title, legend, h("span", { class: "tools" }, explain, ...saves));
  const element = h("figure", { class: "card" }, header, plot, caption);

  function set(changes) {
    if (changes.legend && JSON.stringify(changes.legend) !== JSON.stringify(state.legend)) {
      legend.replaceChildren(...changes.legend.map(legendEntry));
    }
    Object.assign(state, changes);
    setText(title, state.title);
    setText(caption, state.summary);
    plot.setAttribute("aria-label", state.summary);
    const name = state.title || "the plot";
    for (const button of saves) button.setAttribute("aria-label", `Download ${name} as ${button.textContent}`);
    explain?.setAttribute("aria-label", `Text summary of ${name}`);
  }
  return { element, set };
}

function renderCard({ model, view }) {
  const card = makeCard(model.get_child("content"), () => view.get_child_view(model.content), false);
  const update = () => card.set({ title: model.title, summary: model.summary, legend: model.legend });
  model.on(["title", "summary", "legend"], update);
  update();
  return card.element;
}
