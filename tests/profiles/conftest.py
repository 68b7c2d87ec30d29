import pytest

from gleanery.profiles import ProfileExtractor
from gleanery.web import Page

FOOTER = "<footer>Example Guide Ltd<br>1 Guide Street, Sampleton, CA 94000<br>Tel: (415) 555-0100</footer>"


@pytest.fixture(scope="module")
def read():
    extractor = ProfileExtractor()

    def read_page(body, title="Example Guide", url="https://guide.example/page", lang="en"):
        return extractor.extract(Page(url, html=f'<html lang="{lang}"><title>{title}</title>{body}{FOOTER}'))

    return read_page
