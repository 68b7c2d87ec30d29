"""What clients send. Each limit is part of the OpenAPI description."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from gleanery.errors import FetchError, InputError
from gleanery.limits import MAX_LIMIT, MAX_PAGE_BYTES, MAX_TERM, MAX_VERSIONS, MIN_RELEVANCE
from gleanery.web import Fetcher, Page
from gleanery.web.given import Given, parsed
from gleanery.web.page import page_from_text

MAX_TEXTS = 1000  # terms or sentences in one request
MAX_PAGES = 100
MAX_FOLLOWED = 100

Short = Annotated[str, Field(max_length=MAX_TERM)]
Long = Annotated[str, Field(max_length=MAX_PAGE_BYTES)]
Name = Annotated[str, Field(max_length=64, description="Of a thesaurus, as `gleanery thesaurus add` gave it.")]
Lang = Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})?$")]
Names = Annotated[list[Name], Field(max_length=5)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class PageIn(Body):
    """`content` is HTML, Markdown or text. Without it, `url` is fetched."""

    url: Annotated[str, Field(max_length=4000, pattern=r"^(https?://.*)?$")] = ""
    content: Long | None = None

    def open(self, fetcher: Fetcher, number: int) -> Given:
        name = self.url or f"page {number}"
        try:
            if self.content is None and not self.url:
                raise InputError(f"{name} needs `content` or `url`")
            page: Page = fetcher.fetch(self.url) if self.content is None else page_from_text(name, self.content)
        except (FetchError, InputError) as error:
            return Given(name, error=str(error))
        return parsed(name, page)


Pages = Annotated[list[PageIn], Field(min_length=1, max_length=MAX_PAGES)]


class TermIn(Body):
    text: Short
    context: Short = ""


class MapRequest(Body):
    terms: Annotated[list[Short | TermIn], Field(max_length=MAX_TEXTS)]
    thesaurus: Name | None = None
    lang: Lang | None = None
    limit: Annotated[int, Field(ge=1, le=MAX_LIMIT)] = 5
    explain: bool = False


class SiteRequest(Body):
    site: Short
    pages: Pages | None = None
    lang: Lang | None = None
    thesaurus: Name | None = None
    limit: Annotated[int, Field(ge=0, le=200)] = 10


class LyricsRequest(Body):
    artist: Short = ""
    title: Short = ""
    album: Short = ""
    duration: Annotated[float, Field(ge=1, le=86_400)] | None = None
    pages: Pages | None = None
    lang: Lang | None = None
    thesaurus: Name | None = None


class VersionIn(Body):
    source: Short
    text: Long


class AlignRequest(Body):
    versions: Annotated[list[VersionIn | Long], Field(max_length=MAX_VERSIONS)]
    lang: Lang | Annotated[str, Field(pattern="^none$")] | None = None


class JobRequest(Body):
    pages: Pages
    thesauri: Names = []
    occupations: Name | None = None
    lang: Lang | None = None
    context: bool = True
    min_relevance: Annotated[float, Field(ge=0, le=1)] = MIN_RELEVANCE
    propose: bool = True


class SkillsRequest(Body):
    texts: Annotated[list[Long], Field(max_length=MAX_TEXTS)]
    thesauri: Names = []
    lang: Lang | None = None
    limit: Annotated[int, Field(ge=0, le=MAX_LIMIT)] = 10


class ProfilesRequest(Body):
    pages: Pages
    region: Annotated[str, Field(pattern="^[A-Za-z]{2}$")] | None = None
    thesaurus: Name | None = None
    follow: bool = False
    max_pages: Annotated[int, Field(ge=1, le=MAX_FOLLOWED)] = 20
    merge: bool = False
    explain: bool = False
