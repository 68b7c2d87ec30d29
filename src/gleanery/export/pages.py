"""HTML pages that need nothing else. All text in them is escaped."""

from datetime import date

import jinja2

from gleanery import __version__
from gleanery.web.addresses import is_web_address


def render(template: str, **values: object) -> str:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("gleanery.export"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    pages.tests["web_address"] = lambda address: is_web_address(address or "")
    return pages.get_template(template).render(version=__version__, today=date.today(), **values)
