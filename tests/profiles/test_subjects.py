"""Which pages have a subject, and what its name is. All names and numbers are made up."""

import pytest

from gleanery.profiles import ProfileExtractor
from gleanery.web import Page

NAMES = ("Zorbla", "Quentix", "Murvel")
CONTACT = "<p>12 Sample Road<br>Sampleton, CA 94000<br>(415) 555-0101</p>"
PROSE = "<p>The council met on Tuesday to talk about the new bridge, and the debate went on long into the evening.</p>"
MENU = "".join(f'<a href="/{word}">{word}</a><br>' for word in ("Alaska", "Iowa", "Maine", "Ohio", "Texas", "Utah"))
ADVERT = f'<div>{MENU}<a href="/ad"><b>Drafim Online University</b></a><br>Call 1-800-555-0199</div>'
OWNER = "<div><b>Example Guide</b></div><div>1 Guide Street, Sampleton, CA 94000</div><div>(415) 555-0100</div>"
REVIEWS = "".join(f"<div><b>{name} Doe</b><p>March 3, 2021</p>{PROSE}</div>" for name in ("Jane", "John", "Mary"))


def entries(template):
    return "".join(
        f"<div>{template.format(name=name, n=n, address=f'{n} Mock Road, Sampleton, CA 94000')}</div>"
        for n, name in enumerate(NAMES, 2)
    )


NO_PROFILE = {
    "job advert": f"""<h1>Warehouse Associate</h1><b>Zorbla Inc.</b>{CONTACT}<h2>Responsibilities</h2>{PROSE}
        <p>Send your resume to jobs@zorbla.example""",
    "German job advert": f"<h1>Elektroniker (m/w/d)</h1><h2>Ihre Aufgaben</h2>{PROSE}<b>Zorbla GmbH</b>{CONTACT}",
    "press release": f"<h1>New Bridge Opens</h1>{PROSE * 3}<p>Zorbla Inc.</p>{CONTACT}",
    "article": f"<h1>Bridge Plan Approved</h1><p>March 3, 2021</p>{PROSE * 3}<p>Phone: (415) 555-0101",
    "event": f"<h1>Summer Fair</h1><p>June 12, 2024</p><h3>Organizer</h3>{CONTACT}<a href=/t>Buy tickets</a>",
    "product": "<h1>Trail Runner</h1><p>$89.00<p>In stock<p>Add to cart<p>Call: (415) 555-0101",
    "privacy policy": f"<h1>Privacy Policy</h1>{PROSE}<p><b>Zorbla LLC</b></p>{CONTACT}",
    "course": "<h1>Organic Compounds</h1><p>Instructor: Jane Doe<p>Email: jane@uni.example",
    "job list": "<h1>Jobs</h1>" + entries("<h3>Cook</h3><p>{name} Ltd<p>{address}<p>Full-time<p>{n} days ago"),
    "event list": "<h1>What's on</h1>" + entries("<p>1{n} June</p><h3>{name}</h3><p>{address}<p>415-555-010{n}"),
    "homes": "<h1>For sale</h1>" + entries("<h3>${n}00,000</h3><p>{address}<p>Listed by {name}<p>415-555-0101"),
    "forum": entries("<b>John {name}</b><p>Posts: 1{n}<p>Posted 03/0{n}/2011<p>{name}@mail.example"),
    "advert beside an article": f"{ADVERT}<div><h1>Apple Pie</h1>{PROSE}</div>",
}
LIKE_NOTICES = {
    "dated reviews": "<p>Posted March {n}, 2010",
    "prices": "<p>From ${n}5 a night",
    "estate agents": "<p>1{n} for sale, {n} for rent<p>From ${n}00,000",
    "hiring": "<p>We are looking for drivers. Send your resume or apply now.",
    "agencies": "<p>Full-time and part-time jobs",
}
NEIGHBOURS = entries("<b>{name} Ltd</b><br>{address}<br>(415) 555-010{n}")
ABOUT_DRAFIM = {
    "a town after it": f"<h1>Drafim in Sampleton, CA</h1>{CONTACT}",
    "a town in brackets": f"<h1>Drafim (Sampleton, CA)</h1>{CONTACT}",
    "a topic after it": f"<h1>Drafim: Facts &amp; Figures</h1>{CONTACT}",
    "its kind in small type": f"<h1>Drafim <small>Pub in Sampleton</small></h1>{CONTACT}",
    "below its category": f"<h2>Sampleton Restaurants</h2><h3>Drafim</h3>{CONTACT}",
    "a price and posts": f"<h1>Drafim</h1><p>Price: $20{CONTACT}<p>Posted May 1, 2009{PROSE}<a href=/r>Reply</a>",
    "a pin before it": f'<h1><i class="fa fa-map-marker"></i>Drafim</h1>{CONTACT}',
    "a last card": f'<h1>Food</h1><h3><a href="/d">Drafim</a></h3>{CONTACT}',
    "utility classes": f'<div class="text-3xl">Drafim</div>{CONTACT}<div class="text-xl">Nearby</div>{NEIGHBOURS}',
    "reviews and neighbours": f"<h1>Drafim</h1>{CONTACT}{REVIEWS}<h2>People also viewed</h2>{NEIGHBOURS}",
    "an advert before it": f"{ADVERT}<div><h1>Drafim</h1>{CONTACT}{REVIEWS}</div>",
}


@pytest.mark.parametrize("page", NO_PROFILE)
def test_other_genres_give_no_profile(read, page):
    title = NO_PROFILE[page].partition("<h1>")[2].partition("</h1>")[0]
    assert read(NO_PROFILE[page], f"{title} | Example Guide").profiles == []


@pytest.mark.parametrize("addition", LIKE_NOTICES)
def test_entries_may_have_dates_and_prices(read, addition):
    answer = read(entries("<h3>{name}</h3><p>{address}<p>(415) 555-010{n}" + LIKE_NOTICES[addition]))
    assert tuple(profile.name for profile in answer.profiles) == NAMES


def test_a_firm_may_tell_of_a_vacancy(read):
    vacancy = "<h2>We are looking for a baker</h2><p>Job type: full-time<p>Send us your CV."
    assert read(f"<h1>Zorbla Bakery</h1>{CONTACT}{vacancy}", "Zorbla Bakery").profiles[0].name == "Zorbla Bakery"


@pytest.mark.parametrize("page", ABOUT_DRAFIM)
def test_the_subject_and_its_own_number(read, page):
    profiles = read(ABOUT_DRAFIM[page], "Drafim | Example Guide").profiles
    assert [(profile.name, profile.phones) for profile in profiles] == [("Drafim", ["(415) 555-0101"])]


@pytest.mark.parametrize("name", ["Drafim - Sampleton", "Drafim, Sampleton Branch", "Drafim - Home Services"])
def test_what_tells_a_branch_stays(read, name):
    assert read(f"<h1>{name}</h1>{CONTACT}", name).profiles[0].name == name


def test_staff_with_one_word_of_a_notice_and_a_date(read):
    answer = read(entries("<h3>Jane {name}</h3><p>Clerk, part-time<p>Started 01/09/2015<p>{name}@guide.example"))
    assert [profile.name for profile in answer.profiles] == [f"Jane {name}" for name in NAMES]


def test_a_dated_page_about_a_person_with_an_unknown_name(read):
    page = f"<h1>Zorbla Quentix</h1><p>Updated 12 March 2021</p>{PROSE * 2}<p>Email: quentix@uni.example"
    assert [profile.name for profile in read(page, "Zorbla Quentix").profiles] == ["Zorbla Quentix"]


def test_a_pin_may_mark_the_names_of_branches(read):
    answer = read(entries('<p><i class="icon-location"></i>{name}<p>{address}<p>(415) 555-010{n}'))
    assert tuple(profile.name for profile in answer.profiles) == NAMES


def test_a_name_on_two_lines(read):
    assert read("<h1>Jane<br>Doe</h1><p>Phone: (415) 555-0101", "Jane Doe").profiles[0].name == "Jane Doe"


def test_an_unmarked_header_and_footer_are_no_profile():
    html = f"""<title>Oops - Example Guide</title><div>{MENU.replace("<br>", " ")}<p>Call: (415) 555-0100</div>
        <div><h1>Oops</h1>{PROSE}</div><div>{OWNER}<div>© 2024 Example Guide</div></div>"""
    assert ProfileExtractor().extract(Page("https://guide.example/", html=html)).profiles == []


def test_links_with_the_same_text_on_all_pages_are_no_template():
    pages = [
        Page(
            f"https://guide.example/{name}",
            html=f"""<title>{name}</title><nav>{MENU}</nav><h1>{name}</h1><p>{n} Mock Road<p>(415) 555-010{n}
            <p><a href="mailto:info@{name}.example">Email us</a><p><a href="https://{name}.example/">Website</a>""",
        )
        for n, name in enumerate(NAMES, 1)
    ]
    profiles = [answer.profiles[0] for answer in ProfileExtractor().extract_many(pages)]
    expected = [([f"info@{name}.example"], f"https://{name}.example/") for name in NAMES]
    assert [(profile.emails, profile.website) for profile in profiles] == expected
