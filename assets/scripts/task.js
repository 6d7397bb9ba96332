// Runs the trials that Python dealt. Nothing here needs the server until the visitor asks to see their results.
//
// A run is {name, rows, step, saved}. Each row is one trial: its group and feedback as dealt, whether a rating is
// asked for, and the answers so far. `step` counts the screens that are behind the visitor.

const STORE = "sociometer-task"
const PATIENCE_MS = 5000

// sessionStorage belongs to one tab. Browsers can bring a closed tab back, so the copy also expires.
const backup = {
  read(lifetime) {
    try {
      const run = JSON.parse(sessionStorage.getItem(STORE))
      if (run && Date.now() - run.saved < lifetime) return run
    } catch {}
    this.erase()
    return null
  },
  write(run) {
    run.saved = Date.now()
    try {
      sessionStorage.setItem(STORE, JSON.stringify(run))
      return true
    } catch {
      return false
    }
  },
  erase() {
    try {
      sessionStorage.removeItem(STORE)
    } catch {}
  },
}

// Made at each start, so that two people who share a tab get two names. Among 1,000 the chance of a clash is under 1 in a billion.
function newName() {
  const letters = "abcdefghijkmnpqrstuvwxyz23456789"
  return "task-" + Array.from(crypto.getRandomValues(new Uint8Array(10)), (byte) => letters[byte % 32]).join("")
}

function screens(run) {
  return run.rows.flatMap((row, index) =>
    ["predict", "feedback", ...(row.asked ? ["rate"] : [])].map((kind) => ({ kind, row, index })),
  )
}

function answered(run) {
  return run.rows.filter((row) => row.prediction !== null)
}

// Written here, and not by Python, so that it works while the connection is down. Every cell is a number or our own code.
function saveAnswers(run, columns) {
  const lines = answered(run).map((row) => columns.map((column) => ({ participant: run.name, ...row })[column] ?? ""))
  const text = [columns, ...lines].map((line) => line.join(",") + "\n").join("")
  download(new Blob([text], { type: "text/csv" }), `${run.name}.csv`)
}

function renderTask({ model }) {
  const { screens: markup, columns, keep_minutes: minutes } = model.esm_constants
  const templates = Object.assign(h("div"), { innerHTML: markup })
  const stage = h("div", { class: "stage", style: model.esm_constants.colours })

  const lifetime = minutes * 60000
  let run = backup.read(lifetime)
  let backedUp = true
  let waiting = null
  const sweeper = setInterval(() => backup.read(lifetime), 30000)

  const find = (selector) => stage.querySelector(selector)
  const fill = (slot, text) => stage.querySelectorAll(`[data-slot=${slot}]`).forEach((node) => (node.textContent = text))
  const reveal = (name, shown) => stage.querySelectorAll(`[data-if=${name}]`).forEach((node) => (node.hidden = !shown))

  function show(name, focus = true) {
    clearTimeout(waiting)
    stage.replaceChildren(templates.querySelector(`#${name}`).content.cloneNode(true))
    stage.dataset.screen = name
    fill("minutes", minutes)
    if (run) fill("name", run.name)
    for (const [length, deal] of Object.entries(model.deals)) fill(length, deal.length)
    if (focus) queueMicrotask(() => (find(":not([hidden]) > [data-focus]") ?? find("h2")).focus())
  }

  function trial() {
    const current = screens(run)[run.step]
    if (!current) return debrief()
    const { kind, row, index } = current
    const group = model.groups[row.group]
    show("trial")
    stage.dataset.screen = kind
    stage.style.setProperty("--group", group.colour)
    for (const name of ["predict", "feedback", "rate"]) reveal(name, name === kind)
    for (const value of [1, 0, null]) reveal(`got-${value}`, row.feedback === value)
    reveal("rater", kind !== "rate")
    reveal("unsaved", !backedUp)
    fill("count", `Rater ${index + 1} of ${run.rows.length}`)
    fill("group", row.group)
    fill("habit", group.habit)
    fill("guess", row.prediction ? "like" : "dislike")
    Object.assign(find("progress"), { max: run.rows.length, value: index })
  }

  function advance(answer = {}) {
    Object.assign(screens(run)[run.step].row, answer)
    run.step += 1
    backedUp = backup.write(run)
    trial()
  }

  function debrief() {
    show("debrief")
    const count = answered(run).length
    fill("done", `${count} of ${run.rows.length}`)
    reveal("answers", count > 0)
    reveal("unfinished", run.step < screens(run).length)
  }

  const actions = {
    start(button) {
      run = { name: newName(), rows: structuredClone(model.deals[button.value]), step: 0 }
      backedUp = backup.write(run)
      trial()
    },
    resume: trial,
    like: () => advance({ prediction: 1 }),
    dislike: () => advance({ prediction: 0 }),
    next: () => advance(),
    rate: () => advance({ rating: find("input[type=range]").valueAsNumber / 100 }),
    stop: debrief,
    send() {
      reveal("sending", true)
      clearTimeout(waiting)
      waiting = setTimeout(() => (reveal("sending", false), reveal("offline", true)), PATIENCE_MS)
      model.send_msg({ name: run.name, rows: answered(run) })
    },
    reload() {
      backup.write(run)
      location.reload()
    },
    download() {
      saveAnswers(run, columns)
      // The file is now the visitor's copy, so nothing need stay behind in a browser that others may use.
      backup.erase()
      reveal("downloaded", true)
    },
    erase: () => show("confirm"),
    forget() {
      backup.erase()
      run = null
      model.send_msg({ erased: true })
      show("consent")
      reveal("erased", true)
    },
  }

  stage.addEventListener("click", (event) => {
    const button = event.target.closest("[data-action]")
    if (button) actions[button.dataset.action](button)
  })
  stage.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return
    // A held key may move the slider, but must not answer one screen after another.
    if (event.repeat && ["Enter", " "].includes(event.key)) return event.preventDefault()
    const shortcuts = { predict: { y: "like", n: "dislike" }, rate: event.target.type === "range" ? { enter: "rate" } : {} }
    const action = shortcuts[stage.dataset.screen]?.[event.key.toLowerCase()]
    if (!action || event.repeat) return
    event.preventDefault()
    // In a notebook, Y and N are also shortcuts of Jupyter's.
    event.stopPropagation()
    actions[action]()
  })
  model.on("msg:custom", () => stage.dataset.screen === "debrief" && show("results"))
  model.on("remove", () => (clearInterval(sweeper), clearTimeout(waiting)))

  show(run ? "resume" : "consent", false)
  if (run) fill("done", `${answered(run).length} of ${run.rows.length}`)
  // Results from an earlier visit to this page are not shown until they are asked for again.
  model.send_msg({})
  return stage
}
