"""Made-up directories in many layouts and countries, with the profiles that they hold."""

import random
from dataclasses import dataclass
from html import escape


@dataclass
class Country:
    lang: str
    region: str
    phone: str  # each # is a digit
    streets: list[str]
    town: str
    labels: tuple[str, str, str, str, str]  # name, address, phone, fax, e-mail
    trades: list[str]
    form: str
    about: str


ENGLISH = ("Company", "Address", "Phone", "Fax", "Email")
TRADES = ["Bakery", "Plumbing", "Optics", "Freight", "Ceramics", "Joinery"]
ABOUT = "A family firm that has served the whole valley for many years, with care and at a fair price."
COUNTRIES = {
    "US": Country("en", "US", "(415) 555-0###", ["{n} Sample Street", "{n} N. Mock Ave, Suite 4", "PO Box {n}", "{n} El Ejemplo"], "{t}, CA 94###", ENGLISH, TRADES, ", Inc.", ABOUT),
    "GB": Country("en", "GB", "020 7946 0###", ["{n} Sample Road", "Mock House, Test Lane", "Unit {n}, Dummy Estate"], "{t} AB# #DE", ENGLISH, TRADES, " Ltd", ABOUT),
    "AU": Country("en", "AU", "(02) 5550 ####", ["{n} Sample St", "Shop 2/{n} Mock Pde"], "{t} NSW 2###", ENGLISH, TRADES, " Pty Ltd", ABOUT),
    "IN": Country("en", "IN", "+91 98765 4####", ["{n}, Sample Marg", "Plot No. {n}, Mock Nagar"], "{t} - 400###", ENGLISH, TRADES, " Pvt. Ltd.", ABOUT),
    "AT": Country("de", "AT", "0732 / 77 ## ##", ["Musterstraße {n}", "Am Beispiel {n}", "Probedorf {n}"], "4### {t}", ("Firma", "Adresse", "Tel.", "Fax", "E-Mail"), ["Bäckerei", "Optik", "Holzbau", "Keramik"], " GmbH", "Ein Betrieb, der seit vielen Jahren mit Sorgfalt und zu fairen Preisen für das ganze Tal arbeitet."),
    "FR": Country("fr", "FR", "01 99 00 ## ##", ["{n} rue de l'Exemple", "{n}, avenue du Modèle"], "75### {t}", ("Nom", "Adresse", "Tél", "Fax", "Courriel"), ["Optique", "Menuiserie", "Céramique"], " SARL", "Une entreprise familiale qui travaille avec soin depuis de longues années dans toute la vallée."),
    "ES": Country("es", "ES", "912 34# ###", ["Calle del Ejemplo, {n}", "Avda. Modelo {n}, 2º B"], "28### {t}", ("Empresa", "Dirección", "Teléfono", "Fax", "Correo"), ["Óptica", "Talleres", "Cerámica"], ", S.L.", "Una empresa familiar que trabaja con cuidado desde hace muchos años en todo el valle."),
    "NL": Country("nl", "NL", "020-794 ####", ["Voorbeeldstraat {n}", "Proeflaan {n}a"], "1### AB {t}", ("Naam", "Adres", "Telefoon", "Fax", "E-mail"), ["Bakkerij", "Optiek", "Keramiek"], " B.V.", "Een familiebedrijf dat al vele jaren met zorg en voor een eerlijke prijs in de hele streek werkt."),
    "IT": Country("it", "IT", "02 1234 ####", ["Via dell'Esempio, {n}", "Piazza Modello {n}"], "20### {t} (MI)", ("Azienda", "Indirizzo", "Telefono", "Fax", "Email"), ["Ottica", "Officina", "Ceramiche"], " S.r.l.", "Una ditta familiare che lavora con cura da molti anni in tutta la valle, sempre a prezzi onesti."),
    "BR": Country("pt", "BR", "(11) 3456-####", ["Rua do Exemplo, {n}", "Av. Modelo, {n} - Centro"], "{t} - SP, 01###-000", ("Nome", "Endereço", "Telefone", "Fax", "E-mail"), ["Padaria", "Ótica", "Cerâmica"], " Ltda", "Uma empresa familiar que trabalha com cuidado há muitos anos em todo o vale, sempre a bom preço."),
}  # fmt: skip
SYLLABLES = ["zor", "bla", "quen", "tix", "mur", "vel", "dra", "fim", "lop", "nax"]


@dataclass
class Entry:
    name: str
    street: str
    town: str
    phone: str
    fax: str
    email: str
    about: str
    category: str
    labels: tuple[str, ...]

    def lines(self, labelled=True):
        """The contact data that it has."""
        mail = self.email and f'<a href="mailto:{self.email}">{self.email}</a>'
        pairs = zip(self.labels[2:], (self.phone, self.fax, mail), strict=True)
        return [f"{label}: {value}" if labelled or label == "Fax" else value for label, value in pairs if value]

    def __getitem__(self, part):
        contacts, place = self.lines(), [self.street, self.town]
        composed = {
            "br": "<br>".join(place + contacts),
            "bare": "<br>".join(place + self.lines(labelled=False)),
            "contacts": "<br>".join(contacts),
            "inline": ", ".join(place + contacts),
            "paragraphs": "".join(f"<p>{line}</p>" for line in place + contacts),
            "divs": "".join(f"<div>{line}</div>" for line in place + self.lines(labelled=False)),
            "items": "".join(f"<li>{line}</li>" for line in [", ".join(place), *contacts]),
            "rows": "".join(f"<tr><td>{line}</td></tr>" for line in place + contacts),
            "pairs": "".join(f"<tr><td>{line.replace(': ', ':</td><td>', 1)}</td></tr>" for line in contacts),
            "terms": "".join(f"<dt>{line.replace(': ', '</dt><dd>', 1)}</dd>" for line in contacts),
            "fax_line": self.fax and f"Fax {self.fax}",
            "l": self.labels,
            "person": f"{('Jane', 'John', 'Maria')[len(self.name) % 3]} Sample{self.name[1:4]}",
        }
        return composed[part] if part in composed else escape(getattr(self, part), quote=False)


# What stands around the list, and one entry.
LAYOUTS = {
    "cards": ("<div>{}</div>", '<div class="c"><span class="tag">{category}</span><h3><a href="/e">{name}</a></h3><p>{about}</p><p>{br}</p><a href="/q">Ask for an offer</a></div>'),
    "plain divs": ("<div>{}</div>", "<div><div>{name}</div>{divs}</div>"),
    "inline cards": ("<div>{}</div>", '<div><span class="a">{name}</span><span class="b">{street}</span><span class="c">{town}</span><span class="d">{phone}</span><span class="e">{fax_line}</span><span class="f">{email}</span></div>'),
    "articles": ("<section>{}</section>", "<article><header><h2>{name}</h2></header><p>{about}</p><footer><address>{br}</address></footer></article>"),
    "name last": ("<ul>{}</ul>", "<li><div>{bare}</div><div><b>{name}</b></div></li>"),
    "description first": ("<div>{}</div>", "<div><p><i>{about}</i></p><p>{name}</p><p>{br}</p></div>"),
    "headings": ("{}", "<h3>{name}</h3><p>{about}</p><p>{street}<br>{town}</p><p>{contacts}</p>"),
    "paragraphs": ("{}", "<p>{name}<br>{bare}</p>"),
    "bold paragraphs": ("{}", "<p><strong>{name}</strong></p>{paragraphs}<p>&nbsp;</p>"),
    "ruled paragraphs": ("{}", "<p>{name}</p>{paragraphs}<hr>"),
    "blank lines": ("<div>{}</div>", "{name}<br>{bare}<br><br>"),
    "bare lines": ("<div>{}</div>", "{name}<br>{br}<br>"),
    "bold lines": ("<font>{}</font>", "<b>{name}</b><br>{about}<br>{br}<br>"),
    "one line": ("<ul>{}</ul>", "<li>{name}, {inline}</li>"),
    "bold lead": ("<ol>{}</ol>", "<li><b>{name}</b> – {inline}</li>"),
    "nested lists": ("<ul>{}</ul>", "<li>{name}<ul>{items}</ul></li>"),
    "definitions": ("<dl>{}</dl>", "<dt>{name}</dt><dd>{street}, {town}</dd><dd>{contacts}</dd>"),
    "labelled terms": ("{}", "<dl><dt>{l[0]}</dt><dd>{name}</dd><dt>{l[1]}</dt><dd>{street}<br>{town}</dd>{terms}</dl>"),
    "accordion": ("{}", "<details><summary>{name}</summary><p>{about}</p><p>{br}</p></details>"),
    "table": ("<table><tr><th>{l[0]}<th>{l[1]}<th>{l[2]}<th>{l[3]}<th>{l[4]}</tr>{}</table>", "<tr><td>{name}<td>{street}, {town}<td>{phone}<td>{fax}<td>{email}</tr>"),
    "bare table": ("<table>{}</table>", "<tr><td>{name}<td>{street}<td>{town}<td>{phone}<td>{fax_line}<td>{email}</tr>"),
    "category column": ("<table>{}</table>", "<tr><td>{category}<td>{name}<td>{street}<br>{town}<td>{contacts}</tr>"),
    "two rows": ("<table>{}</table>", "<tr><td>{name}<td>{phone}</tr><tr><td>{street}, {town}<td>{fax_line} {email}</tr>"),
    "three rows": ("<table>{}</table>", '<tr><td colspan=2><b>{name}</b></tr><tr><td colspan=2>{about}</tr><tr><td>{street}<br>{town}<td>{contacts}</tr><tr><td><img src="rule.gif"></tr>'),
    "a row a line": ("<table>{}</table>", "<tr><td>{name}</td></tr>{rows}<tr><td>&nbsp;</td></tr>"),
    "labelled rows": ("<table>{}</table>", "<tr><td>{l[0]}:<td>{name}</tr><tr><td>{l[1]}:<td>{street}, {town}</tr>{pairs}"),
    "spanned rows": ("<table>{}</table>", "<tr><td rowspan=2>{name}<td>{street}<td>{town}</tr><tr><td colspan=2>{contacts}</tr>"),
    "category row": ("<table>{}</table>", '<tr><td class="k">{category}</tr><tr><td class="n"><a href="/e">{name}</a></tr><tr><td>{br}</tr>'),
    "phone row first": ("<table>{}</table>", '<tr><td>{phone}<td><b>{name}</b></tr><tr><td>{fax_line}<td>{street}, {town}<br>{email}</tr>'),
    "nested tables": ("<table><tr><td><a href=/>Start</a><br><a href=/n>Notices</a><td>{}</table>", "<table><tr><td><table><tr><td><font size=4>{name}</font></table><tr><td><table><tr><td>{street}<br>{town}<td>{contacts}</table></table><br>"),
    "a person between": ("{}", "<p><b>{name}</b><br>{street}<br>{town}</p><p>{person}<br>{contacts}</p>"),
    "a person in plain lines": ("{}", "<p>{name}<br>{street}<br>{town}<br>{person}<br>{contacts}</p>"),
    "a person's row": ("<table>{}</table>", "<tr><td>{name}<td>{street}, {town}</tr><tr><td>{person}<td>{contacts}</tr>"),
    "a subtitle": ("<div>{}</div>", "<p><b>{name}<br>{category}</b><br>{br}</p>"),
    "sibling divs": ("<div>{}</div>", '<div class="h">{name}</div><div class="x">{street}<br>{town}</div><div class="y">{contacts}</div>'),
}  # fmt: skip


def entries(country: Country, count: int, chance: random.Random, gaps: float = 0.25) -> list[Entry]:
    def word(size=2):
        return "".join(chance.sample(SYLLABLES, size)).title()

    def filled(form, **values):
        return "".join(str(chance.randint(1, 9)) if c == "#" else c for c in form).format(**values)

    def maybe(value, missing=gaps):
        return "" if chance.random() < missing else value

    towns, found = [word() + "ton" for _ in range(4)], {}
    while len(found) < count:
        stem, trade = word(3 if count < 300 else 5), chance.choice(country.trades)
        found[stem] = Entry(
            chance.choice([stem, f"{stem} {trade}", f"{stem} {trade}{country.form}", f"{stem} & {word()}"]),
            chance.choice(country.streets).format(n=chance.randint(1, 199)),
            filled(country.town, t=chance.choice(towns)),
            maybe(filled(country.phone), gaps / 3),
            maybe(filled(country.phone), 0.6),
            maybe(f"office@{stem.lower()}.example"),
            maybe(
                f"{stem}: {country.about}".replace(":", " -", chance.random() < 0.5)
                if chance.random() < 0.2
                else country.about
            ),
            trade,
            country.labels,
        )
    return list(found.values())


def directory(layout: str, country: Country, listed: list[Entry], chance: random.Random, sections: int = 1) -> str:
    """A whole page, with the site's own contact data and other distractions."""
    around, one = LAYOUTS[layout]
    size = -(-len(listed) // sections)
    parts = [
        around.format("".join(one.format_map(entry) for entry in listed[at : at + size]), l=country.labels)
        for at in range(0, len(listed), size)
    ]
    if sections > 1:
        heading = chance.choice(["<h2>Group {}</h2>{}", '<div class="col">{1}</div>'])
        parts = [heading.format(SYLLABLES[number].title(), part) for number, part in enumerate(parts)]
    own = (
        f"Example Guide<br>{country.streets[0].format(n=1)}<br>{country.phone.replace('#', '0')}<br>guide@site.example"
    )
    menu = "".join(f'<li><a href="/{word}">{word.title()} Pages</a></li>' for word in SYLLABLES)
    top = chance.choice([f"<header>{own}</header><nav><ul>{menu}</ul></nav>", f"<div><ul>{menu}</ul></div>"])
    side = chance.choice(["", f"<aside><h3>Advertise Here</h3><p>{own}</p></aside>"])
    foot = chance.choice([f"<footer>{own}</footer>", f"<div><p>{own}</p><p>© 2020 Example Guide</p></div>"])
    body = f"<h1>Example Guide A-Z</h1><p>{country.about}</p>{''.join(parts)}"
    return f'<html lang="{country.lang}"><title>Example Guide</title>{top}<div>{body}</div>{side}{foot}'
