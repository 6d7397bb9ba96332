// Deals the next trial by hand. The clock moves on at once, so that quick presses deal successive trials.

function renderDealer({ model }) {
  const clock = Clock.named(model.channel);
  const group = h("select", { "aria-label": "Group for the next trial" });
  let dealt = null; // the last trial dealt, which Python may not have answered yet

  function deal(approves) {
    dealt = (dealt !== null && dealt === clock.wanted ? dealt : clock.trial) + 1;
    model.send_msg({ trial: dealt, group: group.selectedIndex + 1, approves });
    clock.rest(dealt);
  }
  function listGroups() {
    const chosen = Math.max(group.selectedIndex, 0);
    group.replaceChildren(...model.groups.map((name) => h("option", {}, name)));
    group.selectedIndex = Math.min(chosen, model.groups.length - 1);
  }
  const button = (label, mark, approves) =>
    h(
      "button",
      { class: label.toLowerCase(), onclick: () => deal(approves) },
      h("span", { "aria-hidden": "true" }, mark),
      label,
    );
  model.on("groups", listGroups);
  listGroups();
  const buttons = [button("Approve", "▲", true), button("Disapprove", "▼", false)];
  return h("div", { class: "deal", role: "group", "aria-label": "Deal the next trial" }, "Deal:", group, ...buttons);
}
