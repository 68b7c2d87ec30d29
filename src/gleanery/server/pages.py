"""The pages of the web app. Each is a form, and a script that calls the API."""

from functools import cache

import jinja2
from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from gleanery.server.workbench import Bench
from gleanery.thesaurus import registry

PAGES = {"": "terms", "jobs": "jobs", "sites": "sites", "lyrics": "lyrics", "profiles": "profiles"}
POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

router = APIRouter(include_in_schema=False)


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(loader=jinja2.PackageLoader("gleanery.server"), autoescape=True)


def _add_page(path: str, name: str) -> None:
    @router.get(f"/{path}")
    def page(bench: Bench) -> HTMLResponse:
        values = {"page": name, "pages": PAGES, "thesauri": registry.names(), "usual": bench.name(None)}
        return HTMLResponse(
            _templates().get_template(f"{name}.html").render(values), headers={"Content-Security-Policy": POLICY}
        )


for _path, _name in PAGES.items():
    _add_page(_path, _name)
