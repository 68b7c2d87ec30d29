"""The pages in Debian's Chromium. SCREENSHOTS names a folder for a picture of each."""

import json
import os
import re
import shutil
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

ADVERT = """<meta charset="utf-8"><title>Data Engineer</title>
<style>h1 { color: rgb(20, 90, 110) } h2 { font-size: 1.1em; border-bottom: 1px solid #ccc }</style>
<h1>🦆 Senior Data Engineer</h1><p>Heron Labs Ltd | Bristol, UK | Full-time</p>
<h2>About us</h2><p>Heron Labs builds planning tools for ferry lines that use Salesforce.</p>
<h2>What you will do</h2><ul><li>Build pipelines in <b>Apache</b> Airflow</li><li>Keep our message bus healthy</li></ul>
<h2>What you bring</h2><ul><li>At least 4 years of experience with Python</li><li>Solid SQL and good communication skills</li>
<li>Fluent English; Terraform is a plus</li></ul>
<h2>We offer</h2><ul><li>£60,000 – £75,000 per year</li><li>Hybrid working and a Linux laptop</li></ul>"""
SONG = "The ferry leaves at break of day<br>With lanterns on the rail<br>The gulls are crying in the bay<br>To chase a sail"
FIRMS = "".join(
    f"<p><b>{name} Ltd</b><br>{n} Sample Road<br>Sampleton AB1 2DE<br>Tel. 020 7946 000{n}</p>"
    for n, name in enumerate(["Mock Mill", "Café &lt;i&gt;Dummy"], 1)
)


@pytest.fixture(scope="module")
def browser(need):
    need(program := shutil.which("chromium"), "Chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, request):
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    opened, errors = context.new_page(), []
    opened.on("pageerror", errors.append)
    yield opened
    for width in (1280, 360):
        opened.set_viewport_size({"width": width, "height": 800})
        if folder := os.environ.get("SCREENSHOTS"):
            opened.screenshot(path=Path(folder, f"{request.node.name}-{width}.png"))
    assert opened.evaluate("document.documentElement.scrollWidth") <= 360
    context.close()
    assert not errors


def upload(page, **contents):
    files = [
        {"name": f"{name}.html", "mimeType": "text/html", "buffer": data if isinstance(data, bytes) else data.encode()}
        for name, data in contents.items()
    ]
    page.locator("input[type=file]").set_input_files(files)


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name, exact=True).click()
    return download.value.path()


def highlighted(page):
    script = "[...document.querySelector('iframe').contentWindow.CSS.highlights.values()].flatMap(one => [...one].map(String))"
    page.wait_for_function(f"() => {script}.length")
    return set(page.evaluate(script))


def test_a_term_by_keyboard_and_its_decision(page, client, run):
    page.goto(str(client.base_url))
    page.keyboard.type("temporal databases")
    page.keyboard.press("Enter")
    hierarchy = page.get_by_role("region", name="Hierarchy")
    hierarchy.get_by_role("button", name="database systems", exact=True).press("Enter")
    expect(hierarchy.locator("[aria-current]")).to_have_text("database systems")
    hierarchy.get_by_role("button", name="File it under this").press("Enter")
    expect(page.get_by_role("heading", name="temporal databases")).to_contain_text("reviewed")
    [answer] = run("map", "temporal databases", "--format", "jsonl", GLEANERY_HOME=str(client.home)).rows
    assert (answer["status"], answer["accepted"]["label"]) == ("reviewed", "database systems")
    page.get_by_role("button", name="Take the decision back").click()
    expect(page.get_by_role("heading", name="temporal databases")).to_contain_text("to review")
    expect(hierarchy).to_contain_text("temporal databases")


def test_a_table_is_reviewed_and_downloaded(page, client, write):
    page.goto(str(client.base_url))
    page.get_by_text("Or review a whole table").click()
    page.get_by_label("Table or list").set_input_files(write("t.csv", "nr;Tag\n1;Java\n2;spatial graph databases\n"))
    page.get_by_role("button", name="Review").click()
    expect(page.get_by_role("status")).to_contain_text("the file needs a column")
    page.get_by_label("Column").fill("tag")
    page.get_by_role("button", name="Review").click()
    page.get_by_role("button", name="Accept for spatial graph databases").click()
    expect(page.get_by_role("row", name="spatial graph databases")).to_contain_text("reviewed")
    with downloaded(page, "Excel").open("rb") as file:
        rows = list(openpyxl.load_workbook(file).active.values)
    assert rows[2][:2] == ("2", "spatial graph databases") and "reviewed" in rows[2]


def test_annotations_are_edited_and_survive_a_restart(page, start, home, run):
    page.goto(f"{start('--offline').base_url}/jobs")
    upload(page, advert=ADVERT)
    page.get_by_role("button", name="Annotate").click()
    assert {"Apache Airflow", "Python", "SQL", "English", "🦆 Senior Data Engineer"} <= highlighted(page)
    advert, group = page.frame_locator("iframe"), lambda name: page.get_by_role("group", name=name, exact=True)
    expect(advert.locator("h1")).to_have_css("color", "rgb(20, 90, 110)")
    expect(group("SQL")).to_contain_text("Relevance 100%: requirements")
    page.get_by_role("checkbox", name="technology").uncheck()
    assert "Python" not in highlighted(page) and group("Python").is_hidden()
    page.get_by_role("checkbox", name="technology").check()
    page.get_by_label("Filter by concept").fill("pyth")
    assert highlighted(page) == {"Python"} and group("SQL").is_hidden()
    page.get_by_label("Filter by concept").fill("")

    group("SQL").get_by_label("Level").select_option("expert")
    group("Terraform").get_by_role("button", name="Delete").click()
    group("Python").get_by_label("Concept").fill("No such thing")
    page.keyboard.press("Tab")
    expect(page.get_by_role("status")).to_contain_text("is not in the ontology")
    advert.get_by_text("Keep our message bus healthy").dblclick(position={"x": 90, "y": 8})
    expect(page.get_by_label("Words")).to_have_value("message")
    page.get_by_label("Words").fill("message bus")
    page.locator("#add").get_by_label("Concept").fill("Apache Kafka")
    page.keyboard.press("Enter")
    expect(group("Apache Kafka")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("Saved.")

    for address in (page.url, re.sub(r"^.*?(?=/jobs)", str(start("--offline").base_url), page.url)):
        page.goto("about:blank")
        page.goto(address)
        expect(group("SQL").get_by_label("Level")).to_have_value("expert")
        assert "message bus" in highlighted(page) and not group("Terraform").count()
    page.get_by_text("Open an advert").click()
    figures = {
        row["field"]: row
        for row in run("job", "evaluate", downloaded(page, "Export corrections"), "--format", "jsonl").rows
    }
    assert 0 < figures["skills"]["f1"] < 1 and figures["skills: level"]["partial_f1"] > figures["skills: level"]["f1"]
    page.get_by_text("Open an advert").click()


def test_a_foreign_page_runs_nothing_and_loads_nothing(page, client, serve):
    server = serve({})
    outside = server.url
    active = f"""<meta http-equiv="refresh" content="0;url={outside}"><link rel="stylesheet" href="{outside}/a.css">
    <style>@import url({outside}/b.css); p {{ background: url({outside}/c.png) }}</style><img src="{outside}/d.png">
    <script>parent.document.title = "taken"</script><svg onload="parent.document.title = 'taken'"></svg>
    <iframe src="{outside}"></iframe><a href="{outside}" target="_top">Apply</a>"""
    page.goto(f"{client.base_url}/jobs")
    page.get_by_label("Address, text or HTML").fill(ADVERT + active)
    page.get_by_role("button", name="Annotate").click()
    assert "Python" in highlighted(page)
    page.frame_locator("iframe").get_by_text("Apply").click()
    assert (page.title(), server.visits) == ("Jobs · Gleanery", [])


def test_sites(page, client):
    page.goto(f"{client.base_url}/sites")
    page.get_by_label("Site", exact=True).fill("kettles.test")
    entry = '<li><a href="https://kettles.test">Kettles</a> - {}</li>'
    upload(
        page,
        shops=entry.format("Shop for teapots and loose tea."),
        links=entry.format("A shop with teapots, cups and tea."),
    )
    page.get_by_role("button", name="Summarise").click()
    expect(page.locator(".summary")).to_contain_text("teapots")
    expect(page.get_by_role("listitem")).to_have_text([re.compile(r"^\d\.\d\d .*agreement")] * 2)


def test_lyrics(page, client):
    page.goto(f"{client.base_url}/lyrics")
    upload(page, a=SONG.replace("ferry", "fairy"), b=SONG.replace("rail", "trail"), c=SONG.replace("gulls", "girls"))
    page.get_by_role("button", name="Find lyrics").click()
    expect(page.locator(".song")).to_have_text(SONG.replace("<br>", "\n"))
    page.get_by_role("button", name="ferry").click()
    expect(page.locator(":focus")).to_contain_text("“fairy” a.html")


def test_profiles(page, client):
    page.goto(f"{client.base_url}/profiles")
    upload(page, members=f'<meta charset="windows-1252">{FIRMS}'.encode("cp1252"))
    page.get_by_role("button", name="Extract").click()
    expect(page.get_by_role("row")).to_contain_text(["Name", "Mock Mill Ltd", "Dummy Ltd"])
    assert "Café <i>Dummy Ltd" in [one["name"] for one in json.loads(downloaded(page, "JSON").read_bytes())]
    assert downloaded(page, "vCard").read_text(encoding="utf-8").count("BEGIN:VCARD") == 2
