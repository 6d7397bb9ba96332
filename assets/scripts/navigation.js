// Real links, so that they can be copied or opened in a new tab. A plain click asks Python to swap the page instead,
// which keeps the visitor's data.
function renderNavigation({model}) {
  // Bokeh lets a link name a session, and whoever made such a link could see what is loaded there.
  if ([...new URLSearchParams(location.search).keys()].some((name) => name.startsWith("bokeh-"))) {
    location.replace(location.pathname)
  }
  const nav = h("nav", {"aria-label": "Pages"})
  const keyInAddress = () => location.pathname.split("/").pop() || "home"

  const links = Object.entries(model.titles).map(([key, title]) => {
    const link = h("a", {href: key}, title)
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return
      event.preventDefault()
      open(key)
    })
    nav.append(link)
    return [key, link]
  })

  // The mark moves only when the page has come, so the link shows meanwhile that it was heard.
  function open(key) {
    for (const [each, link] of links) link.classList.toggle("opening", each === key && key !== model.value)
    model.send_msg(key)
  }

  function mark() {
    nav.querySelector(".opening")?.classList.remove("opening")
    for (const [key, link] of links) link.ariaCurrent = key === model.value ? "page" : null
    document.title = `${model.titles[model.value]} · Sociometer`
  }

  model.on("value", () => {
    if (model.value !== keyInAddress()) history.pushState(null, "", model.value)
    mark()
  })
  window.addEventListener("popstate", () => {
    if (keyInAddress() in model.titles) open(keyInAddress())
  })
  window.addEventListener("beforeunload", (event) => model.unsaved && event.preventDefault())
  mark()
  return nav
}
