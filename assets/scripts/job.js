function renderJob({model}) {
  const status = h("span", {role: "status"})
  const error = h("span", {role: "alert", class: "failure"})
  const bar = h("progress", {"aria-label": "Progress"})
  const cancel = h("button", {onclick: () => model.send_msg("cancel")}, "Cancel")
  const row = h("div", {class: "job"}, status, error, bar, cancel)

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
