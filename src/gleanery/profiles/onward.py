"""The links that lead to more of a directory: its next pages, its letters and its categories."""

from collections import defaultdict

from gleanery.profiles.layout import Layout
from gleanery.profiles.wording import key
from gleanery.web import Link

MIN_LETTERS = 3
MIN_INDEX = 2  # links of one build
_ARROWS = frozenset({">", "›", "»", "→", ">>"})
_FILES = (".pdf", ".jpg", ".jpeg", ".png", ".gif", ".zip", ".doc", ".docx", ".xls", ".xlsx", ".vcf", ".ics", ".mp4")


def further_pages(layout: Layout, has_profiles: bool) -> list[str]:
    """A page without profiles may be an index."""
    site, links = layout.site, layout.document.links
    letters = [link for link in links if len(link.text) == 1 and link.text.isalpha()]
    letters = [link for link in letters if site.is_other_page(site.address_of(link))]
    found = [link for link in links if _is_next(link, layout)] + _numbered(links)
    found += letters if len(letters) >= MIN_LETTERS else []
    if not has_profiles and len(letters) < MIN_LETTERS:
        found += _index([link for link in links if site.is_other_page(site.address_of(link))], layout)
    urls = dict.fromkeys(map(site.address_of, found))
    return [url for url in urls if site.is_other_page(url) and not url.lower().endswith(_FILES)]


def _is_next(link: Link, layout: Layout) -> bool:
    if len(link.text) > 30:
        return False
    attributes = link.element.attributes
    said = link.text or attributes.get("aria-label") or attributes.get("title") or ""
    return link.text in _ARROWS or key(said) in layout.wording.next or "next" in (attributes.get("rel") or "").split()


def _numbered(links: list[Link]) -> list[Link]:
    """Page numbers follow each other, unlike counts. A lone 2 must be in its own address."""
    numbers = [link for link in links if link.text.isdecimal() and len(link.text) < 5]
    starts = {int(link.text): link.start for link in numbers}

    def is_page(link: Link) -> bool:
        has_neighbour = any(abs(starts.get(int(link.text) + step, -99) - link.start) < 12 for step in (-1, 1))
        return has_neighbour or (link.text == "2" and "2" in link.url[-12:])

    return [link for link in numbers if is_page(link) and link.text != "1"]


def _index(links: list[Link], layout: Layout) -> list[Link]:
    """The largest group of links that are built alike and stand alone, with others that lead into its folders."""
    frames = layout.frames
    groups: dict[int, list[Link]] = defaultdict(list)
    for link in links:
        frame = frames.get(link.element)
        is_entry = 0 < len(link.text) < 80 and key(link.text) not in layout.wording.actions
        if is_entry and frame and frame.zone != "chrome":
            line = layout.document.lines[frame.first]
            if len(line.text) < len(link.text) + 15 or (frame.parent and frame.parent.children > 3):
                groups[frame.chain].append(link)
    largest = max(groups.values(), key=len, default=[])
    folders = {_folder(link.url) for link in largest} - {""}
    kin = [link for group in groups.values() if group is not largest for link in group if _folder(link.url) in folders]
    return largest + kin if len(largest) >= MIN_INDEX else []


def _folder(url: str) -> str:
    return url.partition("?")[0].split("/", 3)[-1].rstrip("/").rpartition("/")[0]
