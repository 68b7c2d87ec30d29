import csv
import json
from dataclasses import astuple
from xml.etree import ElementTree

import openpyxl
import pytest

from gleanery import Advert, JobExtractor, Page
from gleanery.text import models


def skills(offer):
    return {skill.label: skill.need for skill in offer.skills if skill.kind == "technology"}


def test_the_whole_record(read, advert):
    offer = read(advert)
    assert (offer.title, offer.company, offer.location) == (
        "Senior Data Engineer (m/f/d)",
        "Heron Labs Ltd",
        "Bristol, UK",
    )
    assert (offer.remote, offer.date, offer.employment_type) == ("hybrid", "2026-03-03", ["full_time"])
    assert (astuple(offer.salary), offer.degree, offer.years) == ((60_000, 75_000, "GBP", "year"), "bachelor", 4)
    assert astuple(offer.contact) == ("Alex Example", "jobs@example.org", "+44 117 496 0000")
    assert skills(offer) == dict.fromkeys(["Python", "SQL", "Zorbflow"], "required") | {
        "Apache Kafka": "nice",
        "Apache Airflow": "mentioned",
    }
    assert [(one.code, one.need, one.level) for one in offer.languages] == [
        ("en", "required", "fluent"),
        ("fr", "nice", None),
    ]
    assert {"Salesforce", "Linux", "PHP", "Ruby on Rails", "TYPO3"} <= {skill.label for skill in offer.dropped}
    kinds = "furniture title description company responsibilities requirements nice offer contact other_jobs furniture"
    assert [block.kind for block in offer.blocks] == kinds.split()
    assert {place.field for place in offer.evidence} >= {
        "title",
        "company",
        "location",
        "salary",
        "date",
        "degree",
        "years",
    }


def test_without_context_every_match_counts(advert):
    offer = JobExtractor(context=False, propose=False).extract(Advert.of_text(advert))
    assert {"Salesforce", "PHP", "TYPO3"} <= set(skills(offer)) and not offer.dropped


def test_the_template_is_a_weight_that_a_heading_overrides(extractor):
    def page(title, text):
        frame = (
            "<p>Jobs for people who love Perl</p><p>This board runs on Drupal, and has done so for a long time now</p>"
        )
        rest = f"<h1>{title}</h1><p>{text}, as we are looking for someone who can start at once and stay for years.</p>"
        return Page(title, html=f"<p>Board</p>{rest}<h2>Requirements</h2><p>Git experience</p><h2>Notes</h2>{frame}")

    pages = [page("Web Developer", "You build things in Kotlin"), page("Data Analyst", "You draw charts in Tableau")]
    assert [set(skills(offer)) for offer in extractor.extract_many(pages)] == [{"Kotlin", "Git"}, {"Tableau", "Git"}]
    assert "Drupal" in skills(extractor.extract(pages[0]))


def test_broken_job_posting_data_behind_a_script(read):
    data = """{"@type": "JobPosting", "title": "Tester", "datePosted": "2026-02-01T08:00", "employmentType": ["PART_TIME"],
      "hiringOrganization": {"name": "Owl &amp; Co"}, "jobLocationType": "TELECOMMUTE",
      "jobLocation": {"address": {"addressLocality": "Linz", "addressCountry": "AT",}},
      "baseSalary": {"currency": "EUR", "value": {"minValue": "3000.50", "unitText": "MONTH"}},
      "description": "&lt;h2&gt;Requirements&lt;/h2&gt;&lt;p&gt;Strong Selenium skills&lt;/p&gt;",}"""
    offer = read(f'<html><script type="application/ld+json">{data}</script><p>Loading…</p>')
    assert (offer.title, offer.company, offer.location, offer.date) == ("Tester", "Owl & Co", "Linz, AT", "2026-02-01")
    assert (offer.remote, offer.employment_type, astuple(offer.salary)) == (
        "full",
        ["part_time"],
        (3000.5, None, "EUR", "month"),
    )
    assert [(skill.label, skill.level) for skill in offer.skills if skill.kind == "technology"] == [
        ("Selenium", "expert")
    ]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("# Softwareentwickler (m/w/d)\n\nReiher Software GmbH | Ottensheim\n\nWir suchen dich.", ("Softwareentwickler (m/w/d)", "Reiher Software GmbH", "Ottensheim")),
        ("Job title: Night Porter\nEmployer: Hotel Heron\nLocation: Tring\nApply now.", ("Night Porter", "Hotel Heron", "Tring")),
        ("Heron Labs is looking for a Backend Developer to join our office in Leeds, on a full-time basis.", ("Backend Developer", "Heron Labs", "Leeds")),
        ("<title>Careers</title><h1>We are hiring!</h1><h2>Staff Nurse</h2><p>Apply now.</p><footer>© 2026 Heron Care Ltd, 4020 Linz</footer>", ("Staff Nurse", "Heron Care Ltd", "Linz")),
        ("<h1>QA Engineer at Heron</h1><p>Austin, TX</p><h2>About Heron</h2><p>Apply now.</p>", ("QA Engineer", "Heron", "Austin, TX")),
        ("<h1>QA Engineer</h1><h2>Requirements</h2><p>Experience in testing</p>", ("QA Engineer", None, None)),
    ],
)  # fmt: skip
def test_title_company_and_location(read, text, wanted):
    offer = read(text)
    assert (offer.title, offer.company, offer.location) == wanted


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("Salary: $120k-150k", (120_000, 150_000, "USD", None)),
        ("Pay: 45-55k EUR p.a.", (45_000, 55_000, "EUR", "year")),
        ("Das Mindestgehalt beträgt EUR 3.250,50 brutto pro Monat.", (3250.5, None, "EUR", "month")),
        ("Up to £18.50 an hour", (None, 18.5, "GBP", "hour")),
        ("$25.00/hr - $30.00/hr", (25, 30, "USD", "hour")),
        ("Salary: CA$130,000 – CA$150,000", (130_000, 150_000, "CAD", None)),
        ("Salary: $90,000 - $110,000 CAD", (90_000, 110_000, "CAD", None)),
        ("Gehalt: 60 T€", (60_000, None, "EUR", None)),
        ("Competitive salary and a $5,000 sign-on bonus", None),
        ("We raised $40 million, and pay a salary that is fair.", None),
        ("A budget of €1,000 per year for conferences and books", None),
    ],
)
def test_salaries(read, line, wanted):
    salary = read(f"Developer\n{line}").salary
    assert (salary and astuple(salary)) == wanted


PROSE = "<p>Python is a language that many people like, and this text goes on about it for quite a while.</p>" * 5


@pytest.mark.parametrize(
    "html",
    [
        f"<title>Why Python</title><h1>Why Python</h1>{PROSE}",
        f"<h1>heron-cli</h1>{PROSE}<h2>Requirements</h2><ul><li>Python 3.11</li></ul><h2>Contact</h2><p>Write to us.</p>",
        "<title>Page not found</title><h1>404</h1><p>Apply now for other jobs with Python.</p>",
        "<h1>Careers</h1><p>Join our team, apply now! Full-time.</p>"
        + "".join(
            f'<h3><a href="/j">{name} Developer</a></h3><p>Berlin</p>'
            for name in ["Java", "Python", "Web", "Game", "App", "Cloud", "Data"]
        ),
        "<p></p>",
        "<title>Just a moment...</title>Enable JavaScript and cookies to continue",
        "Dear Ms Example,\nI am writing to apply for the position of Java Developer.\nYours sincerely",
        "<h1>How to become a Data Engineer</h1><h2>Required skills</h2><p>Most employers want Python.</p>",
    ],
)
def test_pages_that_are_no_offers(read, html):
    offer = read(html)
    assert (offer.is_offer, offer.skills, offer.title, offer.error) == (False, [], None, None)


ONTOLOGY = (
    "id,label,broader\n1,kitchen work,\n2,plan menus,1\n3,maintain food safety and hygiene,1\n4,manage budgets,\n"
)
COOK = "# Head Chef\n\n## Your tasks\n\n- You plan menus\n- Keeping the budgets under control\n\n## Requirements\n\n- Excel skills"


def test_another_ontology_with_occupations_and_proposals(write, real_model):
    real_model(models.ENGLISH[0])
    jobs = write("jobs.csv", "id,label,notation,broader\n1,Chefs,3434,\n2,head chef,,1\n3,pilot,3153.2,\n")
    extractor = JobExtractor([write("own.csv", ONTOLOGY), "skills"], occupations=jobs, model=models.ENGLISH[0])
    offer = extractor.extract(Advert.of_text(COOK.replace("Head Chef", "Senior Head Chef (m/f/d)")))
    assert {"plan menus", "Microsoft Excel"} <= {skill.label for skill in offer.skills}
    assert any("budget" in skill.label for skill in offer.skills)
    assert (offer.occupation.label, offer.occupation.isco) == ("head chef", "3434")
    offer = JobExtractor(model=models.ENGLISH[0]).extract(Advert.of_text("Experience with PostgreSQL or ZorbSQL"))
    [unknown] = [skill for skill in offer.skills if skill.iri is None]
    assert unknown.label == "ZorbSQL" and ("SQL" in unknown.proposal.label or "database" in unknown.proposal.label)


@pytest.fixture
def table(tmp_path, advert):
    dutch = (
        "Ontwikkelaar\n" + "Wij zijn op zoek naar een collega die ons helpt met het bouwen van software in Python. " * 5
    )
    rows = [["a", advert, "=1+1"], ["b", advert.replace("3 March", "9 April"), "007"], ["c", dutch, ""], ["d", "", ""]]
    rows.append(["e", "Web Developer\nRequirements:\nJava and Python", ""])
    with (tmp_path / "ads.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["Scraped adverts"], ["Key", "Page", "Note"], *rows])
    return tmp_path / "ads.csv"


def test_a_table_in_and_tables_out(run, table, tmp_path):
    given = ["job", "--input", table, "--column", "page", "--id-column", "key", "--no-propose"]
    done = run(*given, "--format", "jsonl", "-o", tmp_path / "out.xlsx")
    assert [(row["id"], row["is_offer"], row["repost_of"], row["lang_supported"]) for row in done.rows] == [
        ("a", True, None, True),
        ("b", True, "a", True),
        ("c", True, None, False),
        ("d", False, None, True),
        ("e", True, None, True),
    ]
    header, first, second, *_ = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows()
    assert [cell.value for cell in header[:3]] == ["Key", "Note", "is_offer"]
    assert (first[1].value, first[1].data_type, second[1].value) == ("=1+1", "s", "007")

    def written(kind):
        assert run(*given, "--rows", kind, "-o", tmp_path / "out.csv").status == 0
        return list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))

    assert [(row["level"], row["need"]) for row in written("skills") if row["label"] == "SQL"] == [
        ("good", "required")
    ] * 2
    counts = {row["label"]: (row["adverts"], row["named"]) for row in written("counts")}
    assert (counts["Python"], counts["Zorbflow"], counts["programming languages"]) == (
        ("3", "3"),
        ("1", "1"),
        ("3", "0"),
    )
    assert "Key, Page, Note" in run("job", table, "--column", "missing", "--id-column", "key").err
    assert run("job", table, "-o", table).status == 2


def test_json_lines_addresses_and_bad_items(run, write, serve, advert):
    server = serve({"/job": advert})
    lines = [json.dumps({"id": 5, "title": "Porter", "text": "Apply now. You must know Excel."}), "{broken"]
    done = run("job", f"{server.url}/job", write("ads.jsonl", "\n".join(lines)), "missing.html", "--format", "jsonl")
    assert done.status == 1
    assert [(row["id"], row["title"], bool(row["error"])) for row in done.rows] == [
        (f"{server.url}/job", "Senior Data Engineer (m/f/d)", False),
        ("5", "Porter", False),
        ("row 2", None, True),
        ("missing.html", None, True),
    ]
    assert done.rows[0]["skills"][0]["evidence"][0]["url"] == f"{server.url}/job"


def test_explain_xml_and_json_ld(run, write, advert, tmp_path, read):
    path = write("a.html", advert.replace("Coach the team", "Coach the &lt;/script&gt; team\x01"))
    out = run("job", path, "--explain").out
    assert "requirements (under “What you bring”); level from “Solid”" in out and "dropped" in out
    run("job", path, "-o", tmp_path / "out.xml")
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert root.find(".//block[@kind='requirements']/skill[@label='SQL']").attrib["level"] == "good"
    assert "Solid SQL & Zorbflow skills" in "".join(root.itertext())
    run("job", path, "-o", tmp_path / "out.jsonld")
    data = (tmp_path / "out.jsonld").read_text(encoding="utf-8")
    again, first = read(f'<html><script type="application/ld+json">{data}</script>'), read(advert)
    for name in ("title", "company", "location", "salary", "date", "employment_type", "contact"):
        assert getattr(again, name) == getattr(first, name)


def test_evaluate_gives_partial_credit(run, write):
    page = write("a.txt", "Developer\nRequirements:\nStrong PostgreSQL skills\nJava\nGit")
    wanted = [
        {"label": "relational databases", "level": "good"},
        {"label": "java", "need": "required"},
        {"label": "Rust"},
    ]
    corrected = write("corrected.jsonl", json.dumps({"id": str(page), "title": "Developer", "skills": wanted}))
    rows = {row["field"]: row for row in run("job", "evaluate", corrected, "--format", "jsonl").rows}
    assert (rows["skills"]["f1"], rows["skills"]["partial_f1"], rows["title"]["f1"]) == (0.3333, 0.5, 1)
    assert (rows["skills: level"]["f1"], rows["skills: level"]["partial_f1"]) == (0, 0.5)
    assert "100.0" in run("job", "evaluate", corrected, corrected).out
    assert "no advert with the id" in run("job", "evaluate", corrected, write("other.jsonl", '{"id": 1}')).err


def test_adverts_that_share_lines_keep_their_titles(extractor):
    texts = [
        f"Data Engineer\nLocation: Leeds\nRequirements:\n{name} is a plus\nApply now" for name in ("Scala", "Rust")
    ]
    offers = extractor.extract_many(map(Advert.of_text, texts))
    assert [(offer.title, offer.company) for offer in offers] == [("Data Engineer", None)] * 2


def test_facts_that_are_denied_or_beside_the_point(read):
    offer = read(
        "Driver\nThis is not a remote position.\nRequirements:\nMust be 21 years or older\nNo accident in the past 3 years"
    )
    assert (offer.remote, offer.years) == ("no", None)


def test_columns_by_their_names(run, write):
    rows = [
        {
            "jobTitle": "Tester",
            "companyName": {"name": "Owl"},
            "description": "Join our team.",
            "requirements": "Selenium",
        }
    ]
    [row] = run("job", write("ads.json", json.dumps(rows)), "--format", "jsonl").rows
    assert (row["title"], row["company"], row["skills"][0]["label"], row["skills"][0]["need"]) == (
        "Tester",
        "Owl",
        "Selenium",
        "required",
    )
