// Starts a saved run: the same player and stages as on a live page, with no Python behind them.

const saved = JSON.parse(document.getElementById("saved").textContent);
const plots = Bokeh.require("document/document").Document.from_json(saved.document);
const main = document.querySelector("main");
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
