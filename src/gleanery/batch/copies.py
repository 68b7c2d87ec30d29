import copyreg

from gleanery.thesaurus import Thesaurus, registry
from gleanery.web import Page

copyreg.pickle(Page, lambda page: (Page, (page.url, page.title, page.text, page.html)))
copyreg.pickle(
    Thesaurus,
    lambda one: (
        Thesaurus,
        (one.name if (e := registry.look_up(one.name)) and e.source == one.source else one.source,),
    ),
)
