"""What clients send. Each limit is part of the OpenAPI description."""

from base64 import b64decode
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from gleanery.errors import FetchError, InputError
from gleanery.limits import MAX_LIMIT, MAX_PAGE_BYTES, MAX_TERM, MAX_VERSIONS, MIN_RELEVANCE
from gleanery.profiles import Profile
from gleanery.web import Fetcher, Page
from gleanery.web.given import Given, parsed
from gleanery.web.page import page_from_text
from gleanery.web.sources import page_from_file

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
    """`content` is HTML, Markdown or text, and `base64` the bytes of a file. Without either, `url` is fetched."""

    url: Annotated[str, Field(max_length=4000, pattern=r"^(https?://.*)?$")] = ""
    content: Long | None = None
    base64: Long | None = None
    name: Annotated[str, Field(max_length=255, description="Of the file; its extension tells the format.")] = ""

    def open(self, fetcher: Fetcher, number: int) -> Given:
        name = self.url or self.name or f"page {number}"
        try:
            return parsed(name, self._page(fetcher, name))
        except (FetchError, InputError) as error:
            return Given(name, error=str(error))

    def _page(self, fetcher: Fetcher, name: str) -> Page:
        if self.content is not None:
            return page_from_text(name, self.content)
        if self.base64 is not None:
            try:
                return page_from_file(name, self.name, b64decode(self.base64))
            except ValueError:
                raise InputError(f"{name}: `base64` cannot be decoded") from None
        if not self.url:
            raise InputError(f"{name} needs `content`, `base64` or `url`")
        return fetcher.fetch(self.url)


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


class ProfilesFile(Body):
    profiles: list[Profile]
    format: Literal["csv", "xlsx", "xml", "vcf", "json"]
