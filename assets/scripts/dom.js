// Small helpers shared by every component. Strings always become text nodes, so a user's text stays text.

function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child != null));
  return element;
}

function icon(path) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", path);
  return svg;
}

// Changing the text node in place spares the browser a style pass on every frame.
function setText(element, text) {
  if (element.firstChild === null) element.append(text);
  else if (element.firstChild.data !== text) element.firstChild.data = text;
}

function fillTrack(range) {
  range.style.setProperty("--filled", `${(100 * range.value) / Math.max(range.max, 1)}%`);
}

// Bokeh takes a model that Python sent after loading for one that Python has not seen, and would upload it whole,
// plots and all, with its first message.
function known(context) {
  const { model } = context.view;
  for (const each of [model, model.data]) model.document?._new_models?.delete(each);
  return context;
}

// Panel may draw a component again without removing it, and then forgets what was to be done on removal.
function onRemove({ model, view }, cleanUp) {
  view.cleanUp?.();
  view.cleanUp = cleanUp;
  model.on("remove", cleanUp);
}

function download(blob, name) {
  const link = h("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// Saves the files that Python sends. `refused` hears why one could not be made, or "" when all is well.
function receiveFiles(model, refused) {
  model.on("msg:custom", ({ file, data, refusal }) => {
    if (file) download(new Blob([decodeBase64(data)]), file);
    if (file || refusal) refused(refusal ?? "");
  });
}

// Gives a menu its choices, which are rebuilt only if they changed, as there may be thousands.
function fillMenu(menu, labels, index) {
  if (labels.length !== menu.length || labels.some((label, at) => label !== menu.labelled[at])) {
    menu.replaceChildren();
    for (const label of labels) menu.append(h("option", {}, label));
  }
  menu.labelled = labels;
  menu.selectedIndex = index;
}

function decodeBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
