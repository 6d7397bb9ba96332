// Finds a trait by name, gives it feedback, and lists its links.

function renderTraitPicker({ model }) {
  const clock = Clock.named(model.channel);
  const words = h("datalist", { id: "traits" });
  const search = h("input", { id: "search", list: "traits", autocomplete: "off", spellcheck: "false" });
  const problem = h("p", { class: "problem", role: "alert" });
  const prompt = h("span", { id: "prompt" });
  const links = h("div", { class: "links" });

  // An empty box offers every word, where a full one would offer only itself.
  search.onfocus = () => (search.value = "");
  search.onblur = () => (search.value = model.chosen.name);
  search.onchange = () => search.value.trim() && model.send_msg({ search: search.value });

  const buttons = model.esm_constants.points.map(([feedback, colour]) => {
    const give = () => {
      clock.pause();
      model.send_msg({ feedback, after: clock.wanted });
    };
    const button = h("button", { "aria-label": `Give feedback ${feedback}`, onclick: give }, String(feedback));
    button.style.setProperty("--shade", colour);
    return button;
  });

  function linkList([label, colour, traits], index) {
    const arrow = h("span", { "aria-hidden": "true", style: `color: ${colour}` }, index ? " ⟶" : " ⟵");
    const text = h("p", { tabindex: 0 }, traits.join(", ") || "None");
    return h("details", { open: links.children[index]?.open && "" }, h("summary", {}, `${label}: ${traits.length}`, arrow), text);
  }
  function showChosen() {
    search.value = search.placeholder = model.chosen.name;
    setText(prompt, `Give ${model.chosen.name} feedback`);
    problem.replaceChildren();
    links.replaceChildren(...model.chosen.links.map(linkList));
  }
  const showWords = () => words.replaceChildren(...model.traits.map((value) => h("option", { value })));

  model.on("chosen", showChosen);
  model.on("traits", showWords);
  model.on("msg:custom", (message) => setText(problem, message.problem));
  showChosen();
  showWords();
  return h(
    "div",
    { class: "picker" },
    h("label", { for: "search" }, "Click a trait, or search"),
    search,
    words,
    problem,
    links,
    prompt,
    h("div", { class: "points", role: "group", "aria-labelledby": "prompt" }, ...buttons),
    h("div", { class: "ends" }, h("span", {}, "Not at all"), h("span", {}, "Very much")),
  );
}
