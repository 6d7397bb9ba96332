// Starts a saved run: the same player and stages as on a live page, with no Python behind them.

const saved = JSON.parse(document.getElementById("saved").textContent);
const plots = Bokeh.require("document/document").Document.from_json(saved.document);
const main = document.getElementById("run");
const clock = new Clock();
clock.speed = saved.speed;
main.append(makePlayer(clock));

const holders = new Map(plots.roots().map((figure) => [figure.id, h("div", { style: "width: 100%" })]));
const stages = saved.stages.map(({ layout, figures, ids, source }) => {
  const content = ([key, id]) => [key, [holders.get(id), () => Bokeh.index.find_one_by_id(id)]];
  const contents = Object.fromEntries(figures.map(content));
  return makeStage({ layout, contents, models: findModels(plots, ids), source, clock, send: () => {} });
});
main.append(...stages.map((stage) => stage.element));
stages.forEach((stage, index) => stage.update(saved.stages[index].packed));
Bokeh.require("embed/standalone").add_document_standalone(plots, main, [...holders.values()]);

// A browser prints without letting the plots lay themselves out again, so they keep their size and are scaled to fit.
const PAPER_WIDTH = 700;
addEventListener("beforeprint", () => {
  const width = main.offsetWidth;
  for (const grid of main.querySelectorAll(".grid")) grid.style.height = `${grid.offsetHeight}px`;
  Object.assign(main.style, { width: `${width}px`, zoom: Math.min(PAPER_WIDTH / width, 1) });
});
addEventListener("afterprint", () => {
  main.removeAttribute("style");
  for (const grid of main.querySelectorAll(".grid")) grid.style.height = "";
});
