// Draws one network: its traits' colours, an error's ripple along the paths that Python found, and a trait's arrows.

const STEP_MS = 380; // how long the ripple takes over one edge, unless the next trial comes sooner
const MARGIN = 0.45;
const LABEL_HEIGHT = 15;
const MAX_LABELS = 40;
const ROOMY = 50; // pixels between traits, at which every trait can be named
const MAX_ARROWS = 150;

// Collects rows for a Bokeh source. An empty source that stays empty is left alone, which saves a repaint.
function rowsFor(source) {
  const columns = Object.keys(source.data).map((name) => [name, []]);
  return {
    add(row) {
      for (const [name, values] of columns) values.push(row[name]);
    },
    commit() {
      if (columns[0][1].length || source.get_length()) replace(source, Object.fromEntries(columns));
    },
  };
}

// Assigning to `data` would first compare every old value with its new one.
function replace(source, columns) {
  Object.assign(source.data, columns);
  source.change.emit();
}

class NetworkDrawing {
  hovered = null;
  picked = null; // shows its arrows until the next trial
  front = Infinity; // how many edges the ripple has covered
  unit = 30; // pixels for each unit of the layout

  constructor(parts, { traits, discs, facts }, { getView, choose }) {
    Object.assign(this, { parts, traits, discs, facts, getView, choose, size: traits.x.length });
    this.hubs = [...traits.trait.keys()].sort((a, b) => traits.outdegree[b] - traits.outdegree[a]);
    const { plot, paths } = parts;
    plot.properties.inner_width.change.connect(() => this.fit());
    plot.properties.inner_height.change.connect(() => this.fit());
    plot.x_range.change.connect(() => this.rescale());
    paths.change.connect(() => this.paint());
    requestAnimationFrame(() => this.fit());
  }

  // Show the whole network, with equal units across and up.
  fit() {
    const view = this.getView();
    const { width, height } = view?.frame?.bbox ?? {};
    if (!(width > 0 && height > 0)) return;
    if (view !== this.view) this.listen((this.view = view));
    const [left, bottom, right, top] = this.facts.bounds;
    const unit = Math.min((width - 12) / (right - left + MARGIN), (height - 26) / (top - bottom + MARGIN), 70);
    const span = (middle, pixels) => ({ start: middle - pixels / unit / 2, end: middle + pixels / unit / 2 });
    this.parts.plot.y_range.setv(span((bottom + top) / 2, height));
    this.parts.plot.x_range.setv(span((left + right) / 2, width));
  }

  rescale() {
    const { start, end } = this.parts.plot.x_range;
    if (this.view) this.unit = this.view.frame.bbox.width / (end - start);
    this.labelled = null;
    queueMicrotask(() => this.paint()); // once the other range has followed
  }

  listen(view) {
    const surface = view.canvas_view.events_el;
    const hover = (trait) => {
      if (trait === this.hovered) return;
      this.hovered = trait;
      surface.style.cursor = trait === null ? "" : "pointer";
      this.paint();
    };
    const under = (event) => this.nearest(view.frame.x_scale.invert(event.offsetX), view.frame.y_scale.invert(event.offsetY));
    surface.addEventListener("pointermove", (event) => event.pointerType === "touch" || hover(under(event)));
    surface.addEventListener("pointerleave", () => hover(null));
    surface.addEventListener("click", (event) => this.choose(under(event)));
    surface.addEventListener("dblclick", () => this.fit());
  }

  nearest(x, y) {
    let [best, least] = [null, Math.max(0.55, 8 / this.unit)];
    for (let trait = 0; trait < this.size; trait++) {
      const distance = Math.hypot(this.traits.x[trait] - x, this.traits.y[trait] - y);
      if (distance < least) [best, least] = [trait, distance];
    }
    return best;
  }

  // The paths from a trait, or null while they are on their way.
  pathsFrom(trait) {
    const { source, before, steps, reach } = this.parts.paths.data;
    const row = source[0]?.indexOf(trait) ?? -1;
    // Bokeh's own arrays give a wrong `subarray`, so the row is viewed through their buffer.
    const of = ([all], Row = Uint8Array) => new Row(all.buffer, all.byteOffset + row * this.size * Row.BYTES_PER_ELEMENT, this.size);
    return row < 0 ? null : { before: of(before, Int16Array), steps: of(steps), reach: of(reach) };
  }

  // `scene` has the shades `before` and `after` the trial, its `trait`, `feedback` and `change`, and the `chosen` trait.
  show(scene) {
    this.scene = scene;
    this.paint();
  }

  // Start the ripple anew. It is skipped where there is no time to see it, or the visitor has asked for less motion.
  ripple(trait, milliseconds) {
    cancelAnimationFrame(this.request);
    this.picked = null;
    this.front = Infinity;
    const paths = this.pathsFrom(trait);
    if (!paths || milliseconds < 150 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const last = paths.steps.reduce((a, b) => Math.max(a, b)) + 1;
    const duration = Math.min(last * STEP_MS, 0.9 * milliseconds, 2500);
    let [share, then] = [0, performance.now()];
    const advance = () => {
      const now = performance.now();
      share += Math.min(now - then, 100) / duration; // a slow computer shows every step, only later
      then = now;
      this.front = share < 1 ? share * last : Infinity;
      if (share < 1) this.request = requestAnimationFrame(advance);
      this.paint();
    };
    this.front = 0;
    this.request = requestAnimationFrame(advance);
  }

  paint() {
    if (!this.scene) return;
    const { before, after, trait, change, chosen, marked } = this.scene;
    const { x, y, radius } = this.traits;
    const layers = Object.fromEntries(["lines", "heads", "halos", "callouts"].map((name) => [name, rowsFor(this.parts[name])]));
    const paths = this.pathsFrom(trait);
    const focus = this.hovered ?? this.picked;
    const colour = Array.from(after, (shade, j) => this.facts.palette[paths && paths.steps[j] > this.front ? before[j] : shade]);
    replace(this.parts.nodes, { x, y, radius, colour });

    const name = (j) => this.traits.trait[j] + (marked ? ` ${this.expected(j)}` : "");
    const calls = new Map((marked ?? [chosen]).map((j) => [j, [name(j), this.facts.colours.chosen]]));
    let near = [];
    if (focus !== null) {
      near = this.drawArrows(layers, focus);
      calls.set(focus, [this.describe(focus), this.facts.colours.chosen]);
    } else if (paths && this.scene.feedback > 0) {
      const tone = change < 0 ? this.facts.colours.fall : this.facts.colours.rise;
      if (change) near = this.drawRipple(layers, paths, tone);
      calls.set(trait, [`${change < 0 ? "▼ " : change > 0 ? "▲ " : ""}${this.traits.trait[trait]}: ${this.scene.feedback}`, tone]);
    }
    const taken = [];
    for (const [j, [text, tone]] of [...calls].reverse()) {
      layers.halos.add({ x: x[j], y: y[j], radius: radius[j] + 3.5 / this.unit, colour: tone, fill: 0, line: 1 });
      const sides = this.inView(j) ? [false, true].map((flipped) => this.labelBox(j, text, true, flipped)) : [];
      const clear = (others) => sides.find((side) => !others.some((other) => overlap(side, other)));
      const box = clear([...taken, ...this.badges()]) ?? clear(taken);
      if (box) {
        taken.push(box);
        layers.callouts.add({ ...box, colour: tone });
      }
    }
    for (const layer of Object.values(layers)) layer.commit();
    // Names that changed with every trial would only flicker during fast play.
    if (this.scene.hurried && focus === null) this.drawNames([], [], new Map());
    else this.drawNames(near, taken, calls);
  }

  // Each edge grows from its start as the front passes, thinner and fainter the less of the error it carries.
  drawRipple(layers, { before, steps, reach }, colour) {
    const { x, y, radius } = this.traits;
    const strength = 0.6 + 0.4 * Math.min(Math.abs(this.scene.change) / 0.6, 1);
    const thickness = Math.min(Math.max(this.unit / 30, 0.55), 1.3);
    const furthest = this.scene.hurried && this.facts.many ? 1 : Infinity; // the rest would be a blur, at a high price
    const near = [];
    for (const j of this.hubs) {
      const share = reach[j] / 255;
      const arrived = this.front - steps[j];
      if (share === 0 || arrived <= -1 || steps[j] > furthest) continue;
      const weight = Math.min(2 * share, 1) ** 2.5 * strength;
      if (before[j] >= 0) {
        const style = { colour, alpha: 0.08 + 0.8 * weight, width: thickness * (0.4 + 2 * weight) };
        this.drawEdge(layers, before[j], j, style, Math.min(arrived + 1, 1), steps[j] === 1 && near.length < MAX_ARROWS);
      }
      if (steps[j] === 1 && before[j] >= 0) near.push(j);
      const pulse = arrived < 0 ? 0 : Math.max(1 - arrived, 0);
      if (arrived >= 0 && (steps[j] <= 1 || (pulse && !this.facts.many))) {
        const glow = radius[j] + 0.4 * share * strength * (1 + 2 * pulse);
        layers.halos.add({ x: x[j], y: y[j], radius: glow, colour, fill: 0.3 * weight + 0.3 * pulse, line: 0.5 * pulse });
      }
    }
    return this.front >= 1 ? near : [];
  }

  // Arrows run from a trait to those that depend on it.
  drawArrows(layers, trait) {
    const linked = (from, to) => {
      const bit = from * this.size + to;
      return (this.facts.adjacency[bit >> 3] >> (7 - (bit & 7))) & 1;
    };
    const { chosen, out } = this.facts.colours;
    const near = this.hubs.filter((j) => linked(j, trait) || linked(trait, j));
    for (const j of near) {
      if (linked(trait, j)) this.drawEdge(layers, trait, j, { colour: out, alpha: 0.75, width: 1.2 }, 1, true);
      if (linked(j, trait)) this.drawEdge(layers, j, trait, { colour: chosen, alpha: 0.85, width: 1.8 }, 0.5, true, 1);
    }
    return near;
  }

  // The head sits `headAt` of the way along, and the line ends there too unless `endAt` says otherwise.
  drawEdge(layers, from, to, style, headAt, headed, endAt = headAt) {
    const { x, y, radius } = this.traits;
    const [dx, dy] = [x[to] - x[from], y[to] - y[from]];
    const size = Math.min(Math.max(this.unit / 3.6, 5), 10);
    const open = 1 - (radius[to] + (headed ? size / 2 / this.unit : 0)) / Math.hypot(dx, dy);
    const at = (share) => [x[from] + dx * open * share, y[from] + dy * open * share];
    const [[x1, y1], head] = [at(endAt), at(headAt)];
    layers.lines.add({ x0: x[from], y0: y[from], x1, y1, ...style });
    if (headed) layers.heads.add({ x: head[0], y: head[1], angle: Math.atan2(dy, dx) - Math.PI / 2, size, ...style });
  }

  expected(j) {
    const [low, high] = this.facts.scale;
    return (low + ((high - low) * this.scene.after[j]) / (this.facts.palette.length - 1)).toFixed(1);
  }

  // The boxes of the communities' names.
  badges() {
    const { x, name_y, name } = this.discs;
    const boxes = name.map((text, c) => ({ x: x[c], y: name_y[c], width: (7 * text.length + 12) / this.unit, height: 18 / this.unit }));
    return boxes.filter((_, c) => name[c]);
  }

  describe(j) {
    const { trait, indegree, outdegree } = this.traits;
    return `${trait[j]}: expects ${this.expected(j)}\nDepends on ${indegree[j]} · ${outdegree[j]} depend on it`;
  }

  inView(j) {
    const within = (value, { start, end }) => start < value && value < end;
    return within(this.traits.x[j], this.parts.plot.x_range) && within(this.traits.y[j], this.parts.plot.y_range);
  }

  // Where a trait's name goes: a callout on its outer side, a plain name below, and either kept inside the plot.
  labelBox(j, text, callout, flipped = false) {
    const lines = text.split("\n");
    const width = (Math.max(...lines.map((line) => line.length)) * (callout ? 6.9 : 5.7) + 10) / this.unit;
    const height = (callout ? 8 + 16 * lines.length : LABEL_HEIGHT) / this.unit;
    const inside = (value, extent, { start, end }) => Math.max(Math.min(value, end - extent / 2), start + extent / 2);
    const offset = this.traits.radius[j] + height / 2 + (callout ? 4 : -2) / this.unit;
    const { x_range, y_range } = this.parts.plot;
    const outer = this.traits.y[j] > (y_range.start + y_range.end) / 2; // so as not to cover the trait's own edges
    const fits = (side) => Math.abs(inside(this.traits.y[j] + side * offset, height, y_range) - this.traits.y[j]) > 0.9 * offset;
    const above = callout && (outer !== flipped ? fits(1) : !fits(-1));
    const y = this.traits.y[j] + (above ? offset : -offset);
    return { x: inside(this.traits.x[j], width, x_range), y: inside(y, height, y_range), width, height, text };
  }

  // Name the traits in `near`, or else the most central, as far as there is room.
  drawNames(near, taken, called) {
    const key = `${near} ${taken.map((box) => box.text)}`;
    if (key === this.labelled || !this.view) return;
    this.labelled = key;
    const { width, height } = this.view.frame.bbox;
    const room = Math.min((width * height - 70000) / (near.length ? 9000 : 16000), MAX_LABELS); // by square pixels
    const names = rowsFor(this.parts.names);
    const boxes = [...taken, ...this.badges()];
    const most = boxes.length + (this.unit > ROOMY ? 3 * MAX_LABELS : room);
    const spacing = this.unit > ROOMY ? 0 : (near.length ? 6 : 14) / this.unit;
    for (const j of new Set([...near, ...(near.length && this.unit <= ROOMY ? [] : this.hubs)])) {
      if (boxes.length >= most) break;
      if (called.has(j) || !this.inView(j)) continue;
      const box = this.labelBox(j, this.traits.trait[j], false);
      if (boxes.some((other) => overlap(box, other, spacing))) continue;
      boxes.push(box);
      names.add(box);
    }
    names.commit();
  }
}

function overlap(a, b, spacing = 0) {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 + spacing && Math.abs(a.y - b.y) < (a.height + b.height) / 2 + spacing;
}
