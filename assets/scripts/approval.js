// Draws a run of an approval model. See explorer/live/approval_run.py for what `run` holds.

const SHORTEST_AXIS = 12; // trials
const SLENDER = ["diamond", "star"]; // markers that look smaller than others of their size
const RIDGE = { points: 60, perDensity: 0.2, tallest: 0.9 }; // heights are in rows

const sequence = (length, value) => Float64Array.from({ length }, (_, index) => value(index));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function same(a, b) {
  if (typeof a !== "object" || a === null || b == null) return Object.is(a, b);
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!same(a[i], b[i])) return false;
  return true;
}

// A plot whose data have not changed is not repainted, and most sliders move only one or two plots.
function fill(source, columns) {
  if (!source) return;
  const data = Object.fromEntries(Object.keys(source.data).map((name) => [name, columns?.[name] ?? []]));
  if (Object.keys(data).some((name) => !same(data[name], source.data[name]))) source.data = data;
}

// Keeps a glyph's colour equal to another model's. Returns a function that stops it.
function tie(glyph, colour, leader, property) {
  if (!glyph) return () => {};
  const match = () => (glyph[colour] = { value: leader[property] });
  leader.properties[property].change.connect(match);
  match();
  return () => leader.properties[property].change.disconnect(match);
}

// A value for each trial from the first, with a band that is empty unless one is given.
function curve(first, { y, low = y.map(() => NaN), high = low }) {
  return { x: sequence(y.length, (index) => first + index), y, low, high };
}

// Rows of marks, as columns.
function marks(rows) {
  const column = (name) => [name, rows.map((row) => row[name])];
  return Object.fromEntries(["x", "y", "size", "marker", "colour"].map(column));
}

function verdict(run, trial) {
  return run.verdicts[run.feedback[trial] === 1 ? "approval" : run.feedback[trial] === 0 ? "disapproval" : "none"];
}

// The outline of each row's belief, or of a bar for its value, after this many trials.
function ridges({ rows, value, a, b }, trial) {
  const shapes = rows.map((_, row) => {
    const [at, floor] = [trial * rows.length + row, rows.length - 1 - row];
    if (value) return [[0, 0, value[at], value[at]], [floor, floor + 0.45, floor + 0.45, floor]];
    const total = a[at] + b[at];
    const mean = a[at] / total;
    const reach = 5 * Math.sqrt((mean * (1 - mean)) / (total + 1));
    const [from, to] = [clamp(mean - reach, 0.004, 0.99), clamp(mean + reach, 0.01, 0.996)];
    const xs = sequence(RIDGE.points + 3, (i) => from + (clamp(i - 1, 0, RIDGE.points) * (to - from)) / RIDGE.points);
    const logs = xs.map((x) => (a[at] - 1) * Math.log(x) + (b[at] - 1) * Math.log1p(-x));
    const top = Math.max(...logs);
    const shape = logs.map((log) => Math.exp(log - top));
    const area = (shape.slice(1, -1).reduce((sum, height) => sum + height) * (to - from)) / RIDGE.points;
    const density = shape.map((height) => height / area);
    // A firm belief is scaled down to fit its row. One that piles up at an end is cut off instead.
    const peak = Math.max(...density.slice(4, -4));
    const scale = Math.min(RIDGE.perDensity, RIDGE.tallest / peak);
    const ends = [0, xs.length - 1];
    return [xs, density.map((d, i) => floor + (ends.includes(i) ? 0 : Math.min(d * scale, RIDGE.tallest)))];
  });
  return { xs: shapes.map(([xs]) => xs), ys: shapes.map(([, ys]) => ys), colour: rows.map((row) => row.colour) };
}

function commentary(run, trial) {
  const digits = run.scale[1] - run.scale[0] > 20 ? 1 : 2;
  const level = (t) => run.esteem[t].toFixed(digits);
  if (trial === 0) return `Before any feedback${run.show_model ? `, ${run.subject.toLowerCase()} is ${level(0)}` : ""}.`;
  const group = run.groups[run.group[trial]];
  const deed = { 1: "approved", 0: "disapproved" }[run.feedback[trial]] ?? "gave no feedback";
  const sentences = [group ? `Trial ${trial}: ${group.name} ${deed}.` : `Trial ${trial}: no rater.`];
  if (group && run.show_model) {
    const error = run.prediction_error[trial];
    const signed = `${error < 0 ? "−" : "+"}${Math.abs(error).toFixed(2)}`;
    const [before, after] = [level(trial - 1), level(trial)];
    const change = before === after ? "stayed at" : `${Number(after) > Number(before) ? "rose" : "fell"} from ${before} to`;
    sentences.push(`Approval was ${Math.round(100 * run.expectation[trial])} % expected; the error δ is ${signed}.`);
    sentences.push(`${run.subject} ${change} ${after}.`);
  }
  if (run.observed && !Number.isNaN(run.rating[trial])) {
    sentences.push(`The rating given was ${Number(run.rating[trial].toFixed(digits))}.`);
  }
  return sentences.join(" ");
}

function create(models, stage) {
  const timePlots = ["esteem", "feedback", "prediction"].filter((key) => models[`${key}_plot`]);
  let run, trials, size;

  // The curtain over the trials to come, and text inside a plot, take their colours from the theme.
  const unwatch = [
    ...timePlots.map((key) => tie(models[`${key}_curtain`], "fill_color", models[`${key}_plot`], "background_fill_color")),
    tie(models.row_names, "text_color", models.beliefs_plot?.below[0], "axis_label_text_color"),
    tie(models.phase_names, "text_color", (models.feedback_plot ?? models.esteem_plot)?.below[0], "major_label_text_color"),
  ];

  function setRatingAxis(plot, margin) {
    const [low, high] = run.scale;
    plot?.y_range.setv({ start: low - margin * (high - low), end: high + margin * (high - low) });
  }

  function updateEsteem() {
    setRatingAxis(models.esteem_plot, models.rug ? 0.1 : 0.03);
    fill(models.curve, run.show_model ? curve(0, { y: run.esteem, ...run.band }) : null);
    fill(models.other, run.other && curve(1, run.other));
    const rated = run.show_ratings ? trials.filter((t) => !Number.isNaN(run.rating[t])) : [];
    fill(models.ratings, marks(rated.map((t) => ({ x: t, y: run.rating[t], size: run.observed ? size : 0.7 * size }))));
    fill(models.joined, run.show_model ? null : models.ratings.data);
    if (!models.rug) return;
    const [low, high] = run.scale;
    // The phases' names take the place of the marks.
    models.phase_names.setv({ y: { value: high }, text_alpha: { value: run.show_feedback ? 0 : 1 } });
    const edge = (t) => (run.feedback[t] ? high + 0.06 * (high - low) : low - 0.06 * (high - low));
    const told = run.show_feedback ? trials.filter((t) => !Number.isNaN(run.feedback[t])) : [];
    fill(models.rug, marks(told.map((t) => ({ x: t, y: edge(t), size, ...verdict(run, t) }))));
  }

  function updateFeedback() {
    models.feedback_plot.y_range.setv({ start: -1.1, end: run.phases.x.length ? 1.5 : 1.1 }); // room to name phases
    const mark = (t) => {
      const smaller = Number.isNaN(run.feedback[t]) ? 0.6 : 1;
      return { x: t, y: run.prediction_error[t], size: smaller * size, ...verdict(run, t) };
    };
    fill(models.errors, marks(trials.filter((t) => run.group[t] >= 0).map(mark)));
  }

  function updatePrediction() {
    const own = run.groups.map((_, group) => trials.filter((t) => run.group[t] === group));
    const ys = own.map((ts) => ts.map((t) => run.chance[t]));
    fill(models.chance_lines, { xs: own, ys, colour: run.groups.map((group) => group.colour) });
    const mark = (t, y) => {
      const group = run.groups[run.group[t]];
      return { x: t, y, size: (SLENDER.includes(group.marker) ? 1.15 : 0.8) * size, ...group };
    };
    const predicted = run.observed ? own.flat().filter((t) => !Number.isNaN(run.prediction[t])) : [];
    const answers = predicted.map((t) => mark(t, run.prediction[t] ? 1.1 : -0.1));
    fill(models.chances, marks([...own.flat().map((t) => mark(t, run.chance[t])), ...answers]));
  }

  function updateResponse() {
    const { x, label } = run.response;
    setRatingAxis(models.response_plot, 0.03);
    models.response_plot.x_range.setv({ start: x[0], end: x.at(-1) });
    models.response_plot.below[0].axis_label = label;
    fill(models.response, run.response);
    fill(models.other_response, run.other_response);
  }

  function updateBeliefs() {
    const { rows } = run.beliefs;
    const short = ({ name }) => (name.length > 9 ? `${name.slice(0, 8)}…` : name);
    models.beliefs_plot.y_range.setv({ start: -0.12, end: rows.length - 0.04 });
    fill(models.rows, { y: rows.map((_, row) => rows.length - 1 - row), label: rows.map(short) });
    fill(models.first_ridges, ridges(run.beliefs, 0));
  }

  function drawBeliefs(trial) {
    const { rows } = run.beliefs;
    const active = rows.findIndex((row) => row.group === run.group[trial]);
    const alpha = rows.map((row, index) => (index === active || row.group === null ? 0.6 : 0.3));
    fill(models.ridges, { ...ridges(run.beliefs, trial), alpha });
    const told = active >= 0 && !Number.isNaN(run.feedback[trial]);
    const mark = { x: run.feedback[trial], y: rows.length - 0.75 - active, size: 13, ...verdict(run, trial) };
    fill(models.verdict, marks(told ? [mark] : []));
  }

  const updates = {
    esteem: updateEsteem,
    feedback: updateFeedback,
    prediction: updatePrediction,
    response: updateResponse,
    beliefs: updateBeliefs,
  };

  return {
    update(next) {
      run = next;
      trials = Array.from({ length: run.trials }, (_, index) => index + 1);
      size = clamp(1250 / run.length, 2.5, 9);
      fill(models.phases, run.phases);
      for (const [key, update] of Object.entries(updates)) if (models[`${key}_plot`]) update();
    },

    draw(shown) {
      // Views that share a player share its axis, however long each one's run is.
      const end = Math.max(stage.clock.length, SHORTEST_AXIS) * 1.008 + 0.3;
      for (const key of timePlots) models[`${key}_plot`].x_range.setv({ start: -0.008 * end, end });
      const trial = Math.min(shown, run.trials);
      const esteem = run.show_model && shown === trial ? run.esteem[trial] : NaN;
      const from = shown < run.length ? shown + 0.5 : end;
      const latent = run.response?.latent[trial] ?? NaN;
      fill(models.cursor, { x: [shown], from: [from], to: [end], esteem: [esteem], latent: [latent] });
      if (run.beliefs) drawBeliefs(trial);
      if (run.commentary) stage.say(commentary(run, trial));
    },

    remove: () => unwatch.forEach((stop) => stop()),
  };
}
