"""Whether a page is a job offer, and not a list of them, a CV, a course or an article."""

from gleanery.jobs.blocks import DEMANDING
from gleanery.jobs.names import GENDERS, Names
from gleanery.jobs.sheet import Sheet

FRAGMENT = 300  # characters; a shorter text cannot show that it is an advert
READ = 20_000
MAX_TITLES = 3  # a page with more, and without requirements or tasks, lists jobs
ENOUGH = 3


def is_offer(sheet: Sheet, names: Names, title: str, has_skills: bool, has_rules: bool) -> bool:
    wording, text = names.wording, "\n".join(segment.text for segment in sheet.segments)[:READ]
    opening = f"{sheet.document.title}\n{text[:FRAGMENT]}"
    blocks = {segment.block for segment in sheet.segments if not segment.rank}
    has_own = not blocks.isdisjoint((*DEMANDING, "responsibilities"))
    titles = {
        one.text
        for one in sheet.segments
        if len(one.text) < 80 and (one.rank or one.is_link or GENDERS.search(one.text))
    }
    is_list = sum(map(names.is_role, titles)) > MAX_TITLES and not any(map(wording.is_demand, text.split("\n")))
    if not has_own and (is_list or wording.any("closed").search(opening)):
        return False

    def distinct(key: str, within: str) -> int:
        return len({found.lower() for found in wording.any(key).findall(within)})

    hiring, against = distinct("hiring", text), 2 * distinct("other_openings", opening) + distinct("other_genres", text)
    has_role = names.is_role(title or text[:100])
    if len(sheet.text) <= FRAGMENT or not has_rules:
        is_bare = not (has_rules and sheet.document.tree.css_first("head > title"))
        return hiring + has_role + (has_skills and (has_own or is_bare)) > 2 * against
    signs = [
        *(has_role, bool(GENDERS.search(opening)), bool(sheet.labelled("location")), min(hiring, 4)),
        *(kind in blocks for kind in ("requirements", "responsibilities", "offer")),
        min(sum(map(wording.is_demand, text.replace(". ", "\n").split("\n"))), 2) / 2,
    ]
    return bool(hiring or has_role) and sum(signs) - 2 * against >= ENOUGH - (len(text) < 5 * FRAGMENT)
