// Plays a trait run: one or three networks, the charts beside them, and a line on what just happened.

const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(value && Math.abs(value) < 0.01 ? 4 : 2)}`;

function create(models, stage) {
  const traits = models.traits.data;
  const facts = Object.fromEntries(Object.entries(models.facts.data).map(([name, [value]]) => [name, value]));
  const parts = {}; // a figure's models are named "figure.part"
  for (const [key, part] of Object.keys(models).map((name) => name.split("."))) {
    if (part) (parts[key] ??= {})[part] = models[`${key}.${part}`];
  }
  const fixed = { traits, discs: models.discs.data, facts };
  const drawing = (key) => new NetworkDrawing(parts[key], fixed, { getView: () => stage.viewOf(key), choose });
  const networks = new Map(Object.keys(parts).filter((key) => parts[key].nodes).map((key) => [key, drawing(key)]));
  let run, positions, shown, drawn, asked;

  function choose(trait) {
    for (const network of networks.values()) {
      network.picked = trait;
      network.paint();
    }
    if (trait !== null) stage.send({ trait });
  }

  function update(next) {
    const previous = run;
    run = next;
    asked = null;
    positions = Float32Array.from({ length: run.length + 1 }, (_, trial) => trial);
    for (const [key, chart] of Object.entries(run.charts)) {
      const span = Math.max(run.length, 10);
      parts[key].plot.x_range.setv({ start: -0.01 * span, end: 1.02 * span });
      if (chart.top) parts[key].plot.y_range.end = chart.top;
    }
    if (previous && previous.chosen !== run.chosen) for (const network of networks.values()) network.picked = run.chosen;
    if (previous?.stream !== run.stream) shown = undefined;
  }

  // A long run's colours come a window at a time. Ask for the next before this one runs out.
  function askAround(trial) {
    const { start, stop } = run.window;
    const runningOut = stop <= run.length && trial > start + (stop - start) / 2;
    if (asked === null && ((trial <= start && start > 0) || runningOut)) stage.send({ trial: (asked = trial) });
  }

  function drawNetworks(trial) {
    const { start, stop } = run.window;
    const size = traits.x.length;
    const milliseconds = stage.clock.playing ? 1000 / stage.clock.speed : Infinity;
    const scrubbed = shown !== undefined && trial !== shown + 1;
    for (const [key, network] of networks) {
      const { shades, change } = run.scenes[key];
      const row = (at) => shades.subarray((at - start) * size, (at - start + 1) * size);
      const nearest = Math.min(Math.max(trial, start), stop - 1);
      const trait = run.trait[trial - 1];
      if (trial !== shown) network.ripple(trait, scrubbed ? 0 : milliseconds);
      network.show({
        before: row(Math.max(nearest - 1, start)),
        after: row(nearest),
        trait,
        feedback: run.feedback[trial - 1],
        change: change[trial - 1],
        chosen: run.chosen,
        marked: run.marked,
        hurried: milliseconds < 300,
      });
    }
  }

  function drawCurves(source, curves, trial) {
    replace(source, {
      xs: curves.map(() => positions.subarray(0, trial + 1)),
      ys: curves.map((curve) => curve.values.subarray(0, trial + 1)),
      colour: curves.map((curve) => curve.colour),
      width: curves.map((curve) => curve.width),
      dash: curves.map((curve) => curve.dash),
    });
  }

  // Other traits' feedback is a backdrop, which is thinned evenly where its dots would merge anyway.
  function drawDots(source, similarity, trial) {
    const dots = rowsFor(source);
    const stride = Math.ceil(run.length / 300);
    const add = (t, y, style) => y > 0 && dots.add({ x: t + 1, y, colour: facts.colours.data, ...style });
    for (let t = 0; t < trial; t++) {
      if (run.trait[t] === run.chosen) {
        add(t, run.rating[t], { marker: "square", size: 9, alpha: 0.9 });
        add(t, run.feedback[t], { marker: "diamond", size: 16, alpha: 1 });
      } else if (t % stride === 0) {
        add(t, run.feedback[t], { marker: "circle", size: 4, alpha: 0.06 + (0.7 * similarity[t]) / 255 });
      }
    }
    dots.commit();
  }

  function commentary(trial) {
    if (trial === 0) return "Before any feedback, every trait is expected to get a 4.";
    const [t, scene] = [trial - 1, run.scenes[run.main]];
    const opening = `Trial ${trial}, ${traits.trait[run.trait[t]]}:${run.rating[t] > 0 ? ` rated ${run.rating[t]},` : ""}`;
    if (!(run.feedback[t] > 0)) return `${opening} no feedback, so nothing is learned.`;
    const spread = scene.change[t] && !run.comparing ? `, and the error spreads ${scene.route}` : "";
    return (
      `${opening} feedback ${run.feedback[t]} against a learned ${scene.learned[t].toFixed(2)}, ` +
      `an error of ${signed(scene.error[t])}. The value moves by ${signed(scene.change[t])}${spread}` +
      (run.comparing ? ` in the ${run.main} model.` : ".")
    );
  }

  function draw(trial) {
    if (networks.size) askAround(trial);
    drawNetworks(trial);
    // The feedback and the evidence depend on no parameter, so a slider's move leaves them as they are.
    const situation = `${run.stream} ${run.chosen} ${trial}`;
    const moved = situation !== drawn;
    for (const [key, chart] of Object.entries(run.charts)) {
      if (moved || !chart.right) drawCurves(parts[key].curves, chart.curves, trial);
      if (moved && chart.right) drawCurves(parts[key].right, chart.right, trial);
      if (moved && chart.similarity) drawDots(parts[key].dots, chart.similarity, trial);
    }
    drawn = situation;
    if (run.commentary) stage.say(commentary(trial));
    shown = trial;
  }

  return { update, draw, remove: () => networks.forEach((network) => cancelAnimationFrame(network.request)) };
}
