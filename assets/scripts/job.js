function renderJob({model}) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties)
  const status = make("span", {role: "status"})
  const error = make("span", {role: "alert", className: "error"})
  const bar = make("progress", {ariaLabel: "Progress"})
  const cancel = make("button", {textContent: "Cancel", onclick: () => model.send_msg("cancel")})
  const row = make("div", {className: "job"})
  row.append(status, error, bar, cancel)

  function draw() {
    status.textContent = model.message
    error.textContent = model.error
    bar.hidden = cancel.hidden = !model.running
    if (model.fraction > 0) bar.value = model.fraction
    else bar.removeAttribute("value")
    row.classList.toggle("silent", !(model.running || model.message || model.error))
  }

  model.on(["message", "error", "running", "fraction"], draw)
  draw()
  return row
}
