// Play, pause, step, scrub and speed for a clock. Native controls, so the keyboard works as it does anywhere.

const PLAYER_ICONS = {
  start: "M6 6h2v12H6zM18 6v12l-9-6z",
  back: "M15 6l1.4 1.4L11.8 12l4.6 4.6L15 18l-6-6z",
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  next: "M9 6L7.6 7.4l4.6 4.6-4.6 4.6L9 18l6-6z",
};
const SPEEDS = [1, 3, 6, 12, 30, 60, 240];

function makePlayer(clock, signal) {
  const button = (label, name, onclick) =>
    h("button", { "aria-label": label, title: label, class: name, onclick }, icon(PLAYER_ICONS[name]));
  const go = (trial) => clock.rest(trial >= clock.length && trial > 0 ? null : trial);
  const toggle = button("Play", "play", () => (clock.playing ? clock.pause() : clock.play()));
  const scrub = h("input", { type: "range", min: 0, step: 1, "aria-label": "Trial" });
  scrub.oninput = () => clock.seek(scrub.valueAsNumber);
  scrub.onchange = () => clock.playing || go(scrub.valueAsNumber);
  const count = h("span", { class: "count" });
  const speed = h("select", { "aria-label": "Speed, in trials a second", title: "Trials a second" });
  speed.onchange = () => {
    clock.speed = Number(speed.value);
    clock.announce("settled");
  };

  function showPosition() {
    const { trial, length } = clock;
    if (scrub.max !== String(length)) scrub.max = length;
    scrub.value = trial;
    fillTrack(scrub);
    setText(count, `Trial ${trial} of ${length}`);
  }
  function showState() {
    const label = clock.playing ? "Pause" : "Play";
    toggle.setAttribute("aria-label", (toggle.title = label));
    toggle.querySelector("path").setAttribute("d", PLAYER_ICONS[label.toLowerCase()]);
    const speeds = [...new Set([...SPEEDS, clock.speed])].sort((a, b) => a - b);
    if (speeds.length !== speed.length || !SPEEDS.includes(clock.speed)) {
      speed.replaceChildren(...speeds.map((value) => h("option", { value }, `${value} / s`)));
    }
    speed.value = clock.speed;
  }
  clock.addEventListener("moved", showPosition, { signal });
  clock.addEventListener("settled", showState, { signal });
  showPosition();
  showState();
  return h(
    "div",
    { class: "playback", role: "group", "aria-label": "Playback" },
    button("Back to the start", "start", () => go(0)),
    button("Previous trial", "back", () => go(clock.trial - 1)),
    toggle,
    button("Next trial", "next", () => go(clock.trial + 1)),
    scrub,
    count,
    speed,
  );
}

function renderPlayer({ model, view }) {
  const clock = Clock.named(model.channel);
  const listening = new AbortController();
  onRemove({ model, view }, () => {
    listening.abort();
    clock.pause();
  });
  let syncing = false;
  const exclusively = (action) => () => {
    if (syncing) return;
    syncing = true;
    try {
      action();
    } finally {
      syncing = false;
    }
  };
  const follow = (names, action) => model.on(names, exclusively(action));
  const setSpeed = () => {
    clock.speed = model.speed;
    clock.announce("settled");
  };
  const report = () => model.data.setv({ trial: clock.wanted, playing: clock.playing, speed: clock.speed });

  clock.speed = model.speed;
  clock.seek(model.trial);
  follow(["trial", "cue"], () => clock.seek(model.trial));
  follow("speed", setSpeed);
  model.on("playing", () => syncing || (model.playing ? clock.play() : clock.pause()));
  clock.addEventListener("settled", exclusively(report), { signal: listening.signal });
  const element = makePlayer(clock, listening.signal);
  if (model.playing) clock.play();
  return element;
}
