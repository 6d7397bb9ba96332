// What was understood of the dropped files, the question that is left, and the settings that can be changed.

function questionMenu({ question, choices }, act) {
  const options = choices.map((label) => h("option", { value: label }, label));
  const select = h(
    "select",
    { class: "first", "aria-label": question },
    h("option", { value: "" }, "Choose…"),
    ...options,
  );
  // Arrow keys change a closed menu, so an answer is sent only by the button.
  const button = h("button", { class: "main", disabled: true, onclick: () => act("answer", select.value) }, "Continue");
  select.addEventListener("change", () => (button.disabled = !select.value));
  return h("div", { class: "row" }, h("b", {}, question), select, button);
}

function scaleSetting(scale, act, label) {
  const ends = ["Lowest", "Highest"].map((name, end) =>
    h("input", {
      type: "number",
      step: "any",
      required: true,
      value: scale[end],
      "aria-label": `${name} possible rating`,
    }),
  );
  const onsubmit = (event) => (event.preventDefault(), act("adjust", { scale: ends.map((end) => end.valueAsNumber) }));
  return h(
    "form",
    { class: "row", onsubmit },
    h("span", { class: "name" }, label),
    ends[0],
    "to",
    ends[1],
    h("button", {}, "Set the scale"),
  );
}

function groupSetting({ groups, ownOrder }, act) {
  const chips = groups.map((label, place) => {
    const onclick = () => act("adjust", { groups: groups.toSpliced(place - 1, 2, label, groups[place - 1]) });
    const name = `Rank group ${label} as more approving`;
    return h(
      "button",
      { disabled: place === 0, title: name, "aria-label": name, onclick },
      place ? `‹ ${label}` : label,
    );
  });
  const reset = ownOrder
    ? h("button", { onclick: () => act("adjust", { groups: [] }) }, "Rank for each person")
    : h("button", { onclick: () => act("adjust", { groups }) }, "Use for everyone");
  return h("div", { class: "row" }, h("span", { class: "name" }, "Most approving first"), ...chips, reset);
}

function columnSettings({ roles, headers, ready }, act) {
  function send() {
    const picked = selects.map((select, at) => [roles[at][0], [null, "", ...headers][select.selectedIndex]]);
    act("adjust", { columns: picked.filter(([, header]) => header !== null) });
  }
  const selects = roles.map(([role, picked, found]) => {
    const labels = [
      found && picked == null ? `${found} (found)` : ready && picked == null ? "None found" : "By its name",
      "No column",
      ...headers,
    ];
    const select = h(
      "select",
      { "aria-label": `Column for ${role}`, onchange: send },
      ...labels.map((text) => h("option", {}, text)),
    );
    select.selectedIndex = Math.max(0, [null, "", ...headers].indexOf(picked ?? null));
    return select;
  });
  return h("div", { class: "columns" }, ...selects.map((select, at) => h("label", {}, roles[at][0], select)));
}

function settingsOf(review, act, open) {
  if (!review.roles) return null;
  const scale = review.scale && !review.askScale ? scaleSetting(review.scale, act, "Rating scale") : null;
  const groups = review.groups ? groupSetting(review, act) : null;
  const summary = h("summary", {}, "Change how the trials are read");
  return h("details", { class: "settings", open }, summary, columnSettings(review, act), scale, groups);
}

function reviewOf(review, act, unfolded) {
  const facts = (review.facts ?? []).flatMap(([name, text]) => [h("dt", {}, name), h("dd", {}, text)]);
  const add = h("input", { type: "checkbox", checked: review.add, "aria-label": "Add to the trials on the page" });
  add.addEventListener("change", () => act("adjust", { add: add.checked }));
  const understood = h(
    "div",
    {},
    review.problem ? h("p", { class: review.question ? "asked" : "refused", role: "alert" }, review.problem) : null,
    review.choices?.length ? questionMenu(review, act) : null,
    review.askScale ? scaleSetting(review.scale, act, "Or give its ends") : null,
    facts.length ? h("dl", {}, ...facts) : null,
  );
  const preview =
    review.preview &&
    h("div", {}, h("p", { class: "caption" }, review.caption), tableOf(review.preview, review.caption));
  const header = h(
    "div",
    { class: "row" },
    h("span", { class: "title" }, review.title),
    review.add == null ? null : h("label", {}, add, " Add to the trials on the page"),
    h("button", { onclick: () => act("dismiss") }, "Discard"),
    review.ready ? h("button", { class: "main first", onclick: () => act("accept") }, "Use these data") : null,
  );
  const halves = h("div", { class: "halves" }, understood, preview);
  return h(
    "section",
    { class: "pane", "aria-label": "What was understood" },
    header,
    halves,
    settingsOf(review, act, unfolded),
  );
}
