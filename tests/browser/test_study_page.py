import pandas as pd
from playwright.sync_api import expect

# Where a person's dot is on the screen, in the first plot that has people in it.
DOT = """(name) => {
  for (const view of Bokeh.index.all_views()) {
    const data = view.model.data_source?.data;
    if (view.model.type !== "GlyphRenderer" || !data?.participant) continue;
    const row = [...data.participant].indexOf(name), plot = view.plot_view, box = plot.el.getBoundingClientRect();
    return [box.x + plot.frame.x_scale.compute(data.x[row]), box.y + plot.frame.y_scale.compute(data.y[row])];
  }
}"""


def test_opens_on_a_labelled_cohort_whose_table_downloads_and_whose_dots_open_people(visit, axe):
    page = visit("study")
    page.get_by_text("of 36 people. The chance").wait_for()
    expect(page.get_by_text("Each person's BIC · Simulated")).to_be_in_viewport()
    assert axe(page) == []

    with page.expect_download() as download:
        page.get_by_role("button", name="Model comparison as CSV").click()
    table = pd.read_csv(download.value.path())
    assert (table.loc[0, "model"], table["best_for"].sum()) == ("belief", 36)

    with page.expect_download() as download:
        page.get_by_role("button", name="Fits as CSV").click()
    fits = pd.read_csv(download.value.path())
    outermost = fits.loc[fits["bic"].idxmax(), "participant"]
    page.get_by_role("tab", name="Models").scroll_into_view_if_needed()
    page.mouse.click(*page.evaluate(DOT, outermost))
    page.wait_for_url("**/participants")
    expect(page.get_by_role("combobox", name="Participant").first).to_have_value(outermost)


def test_the_tabs_work_from_the_keyboard_in_the_dark(visit, axe):
    page = visit("study?theme=dark")
    page.get_by_text("of 36 people. The chance").wait_for()
    page.get_by_role("tab", name="Models").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    page.get_by_text("Memory for surprises ζ with rumination").wait_for()
    page.get_by_role("combobox", name="Against").select_option("site")
    page.get_by_text("none here holds at 5 %").wait_for()
    assert axe(page) == []
