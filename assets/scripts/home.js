// The home page. A plain click on a link swaps the page in place, which keeps the visitor's data.

function renderHome({ model }) {
  const { headline, lead, note, card: cards } = model.text;
  const link = (page, attributes, ...children) => {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      model.send_msg(page);
    };
    return h("a", { href: page, onclick, ...attributes }, ...children);
  };
  const images = cards.map(({ alt }) => h("img", { alt }));
  const paint = () => images.forEach((image, place) => (image.src = model.pictures[place]));
  model.on("pictures", paint);
  paint();

  const entry = ({ page, label, about }, place) =>
    h("li", {}, link(page, { class: place ? null : "first" }, label), h("span", {}, about));
  const section = ({ audience, title, links }, place) =>
    h(
      "section",
      {},
      h("p", { class: "audience" }, audience),
      h("h2", {}, title),
      link(links[0].page, { class: "picture", tabindex: -1 }, images[place]), // the keyboard has the link below
      h("ul", {}, ...links.map(entry)),
    );
  return h(
    "div",
    { class: "home" },
    h("h1", {}, headline),
    h("p", { class: "lead" }, lead),
    h("div", { class: "cards" }, ...cards.map(section)),
    h("p", { class: "note" }, note),
  );
}
