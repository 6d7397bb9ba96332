// The position in a run, shared in the browser by one player and any number of views.

class Clock extends EventTarget {
  wanted = null; // null follows the end of the run, however long it grows
  playing = false;
  speed = 12; // trials a second
  views = new Set(); // each has a `length` and a `draw(trial)`

  // Components are separate modules and render in any order, so they meet by name.
  static named(name) {
    const clocks = (globalThis.sociometerClocks ??= new Map());
    if (!clocks.has(name)) clocks.set(name, new Clock());
    return clocks.get(name);
  }

  get length() {
    return Math.max(0, ...[...this.views].map((view) => view.length));
  }

  get trial() {
    return Math.min(this.wanted ?? Infinity, this.length);
  }

  announce(kind) {
    this.dispatchEvent(new Event(kind));
  }

  seek(trial) {
    this.wanted = trial === null ? null : Math.max(trial, 0);
    const shown = this.trial;
    for (const view of this.views) view.draw(Math.min(shown, view.length));
    this.announce("moved");
  }

  // Stop at a trial, and let Python know.
  rest(trial) {
    this.playing = false;
    cancelAnimationFrame(this.request);
    this.seek(trial);
    this.announce("settled");
  }

  pause() {
    if (this.playing) this.rest(this.trial);
  }

  play() {
    if (this.playing) return;
    this.playing = true;
    let [last, owed] = [null, 0];
    const frame = (now) => {
      // A tab that was hidden carries on from where it was.
      owed += (Math.min(now - (last ?? now), 250) * this.speed) / 1000;
      last = now;
      const steps = Math.floor(owed);
      owed -= steps;
      if (steps > 0 && this.trial + steps >= this.length) this.rest(null);
      else if (steps > 0) this.seek(this.trial + steps);
      // Asked for after the views' painting, so that it comes after it. Otherwise they paint on every second frame.
      if (this.playing) this.request = requestAnimationFrame(frame);
    };
    this.seek(this.trial >= this.length ? 0 : this.trial);
    this.request = requestAnimationFrame(frame);
    this.announce("settled");
  }
}
