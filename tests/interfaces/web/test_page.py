"""The web page, in a real Chromium."""

import json
import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect, sync_playwright

from search_agent import Result
from search_agent.domain.answers.result import QuotedCell
from search_agent.interfaces.render.page_layout import laid_out
from search_agent.testing import page as web_page
from tests.support import cities, tables
from tests.support.backed import backed, with_unsupported
from tests.support.kettles import CELLS, CODE, HOW, STEPS, writes
from tests.support.serving import BEES, HOW_TALL, PRIZE, REPORT, TEXT, TOKEN, WHO_WROTE
from tests.support.world import CURIE, DUNE, WHERE_BORN, World, asked, finds, numbers

WEB = files("search_agent.interfaces") / "web"
LANGUAGES = ("en", "ru", "pt", "zh")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """No page may raise an error, break its policy, or ask anything of another server."""
    contexts, faults = [], []

    def open_page(site, path="/", **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1400, "height": 900}} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda told: "Policy" in told.text and faults.append(told.text))
        page.on("request", lambda sent: site.url in sent.url or faults.append(sent.url))
        page.goto(site.url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def send(page, text, task="ask"):
    page.locator("#history li").first.wait_for(state="attached")
    page.check(f"[value={task}]")
    page.fill("#query", text)
    page.click("#send")


def test_the_keyboard_leads_from_a_question_to_the_quote_in_its_page(site, visit):
    page = visit(site)
    expect(page.get_by_role("textbox", name="Ask a question")).to_be_focused()
    page.keyboard.type(f"{WHERE_BORN}\n")
    expect(page.get_by_role("status")).to_have_text("The result is ready.")
    citation = page.get_by_role("button", name="Source 1: Marie Curie").first
    citation.press("Enter")
    panel = page.get_by_role("dialog", name="Evidence")
    expect(panel.get_by_role("document")).to_contain_text("She died in Passy")
    expect(panel.locator("mark")).to_have_text("She was born in Warsaw on 7 November 1867.")
    expect(panel).to_contain_text("lives.example")
    assert panel.get_by_role("link").get_attribute("href").startswith(f"{CURIE.url}#:~:text=She%20was%20born")
    page.keyboard.press("Escape")
    expect(citation).to_be_focused()


def test_a_follow_up_is_kept_in_the_history_and_can_be_exported_and_deleted(site, visit):
    page = visit(site)
    send(page, WHO_WROTE)
    expect(page.locator(".lead")).to_contain_text("Frank Herbert")
    send(page, "Where was he born?")
    expect(page.get_by_text("Understood as: Where was Frank Herbert born?")).to_be_visible()
    page.get_by_role("link", name="New question").click()
    page.get_by_role("link", name="Where was he born?").click()
    expect(page.locator(".lead")).to_contain_text(["Frank Herbert", "Tacoma"])
    page.locator(".activity summary").last.click()
    expect(page.get_by_role("list", name="Queries")).to_contain_text("Frank Herbert born")
    page.get_by_text("Export").last.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Receipt").click()
    assert "Tacoma" in download.value.path().read_text("utf-8")
    page.get_by_role("button", name="Delete: Where was he born?").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".turn > h2")).to_have_text([WHO_WROTE])


def test_a_report_is_planned_streamed_stopped_and_resumed(site, visit):
    hold = site.hold(lambda prompt: prompt.step == "section" and asked(prompt) == PRIZE)
    page = visit(site)
    page.locator("#history li").wait_for()
    page.check("[value=research]")
    page.get_by_label("Review the plan first").check()
    send(page, REPORT, "research")
    page.get_by_role("textbox", name="Sub-question").first.evaluate("box => box.value += ' x'.repeat(300)")
    page.get_by_role("button", name="Start the research").click()
    expect(page.locator(".planned")).to_contain_text("more than 400 characters")
    page.get_by_role("textbox", name="Sub-question").first.fill(WHERE_BORN)
    page.get_by_role("textbox", name="Sub-question").nth(2).fill("Did Marie Curie keep goats?")
    page.get_by_role("button", name="Start the research").click()
    page.locator(".text").get_by_text("Marie Curie was born in Warsaw.").click()
    expect(page.locator("#evidence .stored")).to_contain_text("She died in Passy")
    page.reload()
    expect(page.locator(".text")).to_contain_text("born in Warsaw")
    page.get_by_role("button", name="Stop").click()
    resume = page.get_by_role("button", name="Resume")
    resume.wait_for()
    hold.released.set()
    resume.click()
    expect(page.locator(".gap")).to_contain_text("keep goats")
    expect(page.locator(".text").get_by_text("Marie Curie was born in Warsaw.")).to_have_count(1)


def test_the_page_finds_its_run_again_after_a_restart(site, open_site, visit):
    hold = site.hold()
    page = visit(site)
    send(page, WHERE_BORN)
    expect(page.get_by_role("list", name="Pages")).to_contain_text("lives.example")
    site.close()
    expect(page.locator(".notice").get_by_text("This run was stopped")).to_be_visible()
    send(page, WHO_WROTE)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.locator("#query")).to_have_value(WHO_WROTE)
    hold.released.set()
    open_site(port=site.port, world=site.world)
    page.get_by_role("button", name="Resume").click()
    expect(page.locator(".lead")).to_contain_text("Warsaw")


def test_a_checked_text_is_marked_by_verdict(site, visit):
    page = visit(site)
    send(page, f"😀 {TEXT}", "check")
    expect(page.locator(".marked mark.contradicted")).to_have_text("She died in 1943.")
    expect(page.locator(".marked mark.open")).to_have_text("Marie Curie kept bees.")
    expect(page.locator(".marked mark")).to_have_count(3)
    page.locator(".marked mark.contradicted").click()
    expect(page.locator("#evidence mark")).to_have_text("She died in Passy in 1934.")


def show_changed(visit, site, change, query, task, **options):
    """A page that is given the run's result as `change` leaves it."""
    run = site.run(query, task=task)
    result = change(Result.model_validate(run["result"]))
    run |= {"result": result.model_dump(mode="json"), "layout": laid_out(result).model_dump(mode="json")}
    page = visit(site, **options)
    page.route(f"**/api/runs/{run['id']}", lambda route: route.fulfill(json=run))
    page.locator("#history a").first.press("Enter")
    return page


def test_backing_is_told_beside_an_unchecked_statement_and_in_full_where_a_citation_is_opened(site, visit):
    page = show_changed(visit, site, lambda one: backed(one, "entailed", "values_only"), REPORT, "research")
    expect(page.locator(".backed:has(.remark)")).to_contain_text(["Marie Curie was born in Warsaw."])
    expect(page.locator(".backing-line")).to_contain_text("meaning checked (2) · meaning not checked (1)")
    page.locator(".text p .cite").first.press("Enter")
    expect(page.get_by_role("heading", name="Evidence")).to_have_accessible_description(
        re.compile("values and meaning checked .* an/entailment-model: 97%")
    )


def test_one_caution_in_the_pages_language_stands_for_a_remark_on_every_statement(site, visit):
    page = show_changed(visit, site, lambda one: backed(one, "values_only"), REPORT, "research", locale="ru")
    expect(page.locator(".caution")).to_contain_text(["смысл не проверен"])
    expect(page.locator(".remark")).to_have_count(0)


def test_the_words_that_no_quote_supports_are_marked_and_named(site, visit):
    page = show_changed(visit, site, lambda one: with_unsupported(one, "kept bees"), f"😀 {TEXT}", "check")
    expect(page.locator(".unsupported")).to_have_text(["kept bees"] * 2)
    expect(page.get_by_role("button", name="No quote supports: kept bees")).to_be_visible()
    expect(page.locator(".marked").get_by_role("img", name="Not checked")).to_have_count(1)


def test_a_cell_opens_its_row_and_a_computed_figure_its_program(site, visit):
    page = visit(site)
    send(page, cities.QUESTION)
    expect(page.locator("figure img")).to_have_count(2)
    page.get_by_role("cell", name="8,790").click()
    expect(page.locator("#evidence td mark")).to_have_text(["2022", "8,790"])
    page.locator(".text").get_by_text("Together their GDP").click()
    expect(page.locator("#evidence pre")).to_contain_text("total = sum(")
    assert page.locator("figure img").first.evaluate("image => image.naturalWidth") > 500


def test_a_query_shows_its_sql_its_rows_and_its_files_hash(open_site, visit):
    sales = tables.read(tables.ORDERS).model_copy(update={"url": "https://shop.example/sales.csv"})
    world = World([sales], query={"sql": "SELECT SUM(Amount) FROM t WHERE Region = 'North'"})
    page = visit(open_site(world=world))
    send(page, "What is the total amount in the North?")
    page.locator(".text").get_by_text("Sum of Amount: $1,800.00").click()
    for words in ("SELECT SUM(Amount)", "6 rows of sales.csv", "conditions: 2", sales.file_sha256):
        expect(page.locator("#evidence")).to_contain_text(words)


def test_a_formula_shows_its_values_and_opens_their_quotes(open_site, visit):
    def works_out(prompt):
        facts = [
            {
                "name": name,
                "question": f"When was she {name}?",
                "value": year,
                "sentences": numbers(prompt, year),
            }
            for name, year in (("born", "1867"), ("dead", "1934"))
        ]
        compute = {"do": "compute", "words": "years(born, dead)", "name": "age", "label": "Years of her life"}
        return {"facts": facts, "actions": [compute, {"do": "finish", "name": "age"}]}

    page = visit(open_site(world=World(investigate=works_out)))
    send(page, "How many years did the life of Marie Curie last?")
    page.locator(".text").get_by_text("Years of her life: ≈ 67 years").click()
    expect(page.get_by_text("meaning not checked")).to_have_count(0)
    panel = page.locator("#evidence")
    expect(panel).to_contain_text("born = 1867")
    panel.locator(".worked button").click()
    expect(panel.locator("mark").first).to_have_text("She was born in Warsaw on 7 November 1867.")


def test_a_quote_shows_its_place_its_columns_and_that_ocr_read_it(site, visit):
    def placed(result):
        cells = QuotedCell(column="Town", text="Warsaw"), QuotedCell(column="<b>Year", text="1867")
        more = {"place": "Sheet Births, row 4", "ocr": True, "rows": (cells,)}
        return result.model_copy(
            update={"evidence": tuple(one.model_copy(update=more) for one in result.evidence)}
        )

    page = show_changed(visit, site, placed, WHERE_BORN, "ask")
    page.locator(".cite").first.press("Enter")
    for words in ("Sheet Births, row 4", "Town: Warsaw · <b>Year: 1867", "by OCR"):
        expect(page.get_by_role("dialog", name="Evidence")).to_contain_text(words)
    assert ".pptx" in page.locator("#files").get_attribute("accept")


def test_own_documents_are_searched_and_a_file_is_checked(site, visit):
    page = visit(site)
    page.locator("#history li").wait_for()
    page.set_input_files(
        "#files", {"name": "dune.txt", "mimeType": "text/plain", "buffer": DUNE.text.encode()}
    )
    expect(page.locator("#chosen")).to_have_text("dune.txt")
    send(page, WHO_WROTE)
    expect(page.locator(".sources")).to_contain_text("dune.txt")
    assert site.world.queries == []
    page.get_by_role("button", name="Remove: dune.txt").click()
    page.check("[value=check]")
    page.set_input_files("#text-file", {"name": "a.md", "mimeType": "text/plain", "buffer": TEXT.encode()})
    expect(page.locator("#chosen")).to_have_text("To check: a.md")
    page.click("#send")
    expect(page.locator(".marked mark.contradicted")).to_be_visible()


def test_a_stopped_question_on_a_private_file_is_followed_up_on_that_file(site, visit):
    hold, upload = site.hold(), site.upload(("dune.txt", DUNE.text))
    site.http.post(f"/api/runs/{(run_id := site.start(WHO_WROTE, uploads=[upload['id']]))}/cancel")
    page = visit(site, f"/#/runs/{run_id}")
    expect(page.locator("#chosen")).to_have_text("dune.txt")
    page.fill("#query", WHO_WROTE)
    page.dblclick("#send")
    expect(page.get_by_role("list", name="Pages").last).to_contain_text("dune.txt")
    hold.released.set()
    expect(page.locator(".sources")).to_contain_text("dune.txt")
    assert site.world.queries == []
    page.get_by_role("button", name="Remove: dune.txt").click()
    send(page, WHERE_BORN)
    expect(page.locator(".sources").last).to_contain_text("lives.example")
    page.reload()
    expect(page.locator(".turn")).to_have_count(3)


def test_markup_from_a_page_a_model_or_the_user_stays_text(open_site, visit):
    markup = "<img src=x onerror=alert(1)><script>alert(1)</script>"
    text = f"😀 {markup} and so on.\nMarie Curie was born in Warsaw {markup} long ago."
    judge = finds("Warsaw", "Warsaw", f"Marie Curie was born in Warsaw {markup}.")
    world = World([web_page("https://odd.example/<b>", text, f"Marie Curie {markup}")], judge=judge)
    page = visit(open_site(world=world))
    send(page, f"{WHERE_BORN} {markup}")
    page.locator(".lead .backed").click()
    expect(page.locator("#evidence .stored")).to_contain_text(f"😀 {markup}")
    expect(page.locator("#evidence mark")).to_have_text(text.partition("\n")[2])
    assert page.locator("main img, main script, dialog img, dialog script, #history img").count() == 0


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_phone_shows_disputes_side_by_side_and_gaps_in_its_own_language(site, visit, language):
    labels = json.loads((WEB / "labels" / f"{language}.json").read_text("utf-8"))
    page = visit(site, viewport={"width": 360, "height": 700}, locale=language, color_scheme="dark")
    send(page, HOW_TALL)
    expect(page.locator(".body > .verdict .badge")).to_have_text(labels["disputed"])
    left, right = (side.bounding_box() for side in page.locator(".sides > li").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]
    send(page, BEES)
    expect(page.locator(".gap")).to_be_visible()
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.lang]") == [
        360,
        language,
    ]
    assert not re.search(
        r"- (button|link|textbox|combobox|radio):?$", page.locator("body").aria_snapshot(), re.MULTILINE
    )


def test_the_effort_is_sent_and_actions_steps_and_code_are_shown_as_text(open_site, visit, efforts):
    page = visit(open_site(world=writes(steps=STEPS, cells=CELLS)), locale="pt")
    page.click("#show-options")
    page.get_by_label("Esforço").select_option("deep")
    send(page, HOW)
    expect(page.locator(".text ol li")).to_have_count(3)
    assert (efforts, page.locator(".text ol li").last.get_attribute("value")) == (["deep"], "3")
    assert page.locator(".text .code pre").text_content() == CODE
    expect(page.locator(".investigation li")).to_contain_text("Seguindo o link “[Early life](https://evil")
    assert page.locator(".investigation :is(a, b)").count() == 0
    page.locator(".text .code button").click()
    expect(page.locator("#evidence mark").first).to_contain_text("for cup in tray")


def test_theme_language_and_token_are_remembered(open_site, visit):
    page = visit(open_site(SERVE_TOKEN=TOKEN))
    for token in ("wrong", TOKEN):
        page.get_by_label("SERVE_TOKEN").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_text("not accepted" if token == "wrong" else "Your runs will")).to_be_visible()
    page.select_option("#theme", "dark")
    page.select_option("#labels", "pt")
    page.reload()
    send(page, WHERE_BORN)
    expect(page.locator(".body > .verdict .badge")).to_have_text("Respondido")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 24, 26)")


def test_the_api_s_documentation_needs_no_other_server(site, visit):
    expect(visit(site, "/docs").get_by_text("/v1/chat/completions")).to_be_visible()


def test_every_language_has_every_label_with_its_places():
    tables = [json.loads((WEB / "labels" / f"{code}.json").read_text("utf-8")) for code in LANGUAGES]
    places = [{key: sorted(re.findall(r"\{\d\}", text)) for key, text in table.items()} for table in tables]
    assert places[1:] == places[:-1]
    source = "".join(file.read_text("utf-8") for file in (WEB / "index.html", *(WEB / "js").iterdir()))
    assert set(re.findall(r'(?:\bt\(|data-label=|data-name=)"(\w+)"', source)) <= tables[0].keys()
