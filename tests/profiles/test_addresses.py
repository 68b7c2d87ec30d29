"""Addresses of many countries, in the usual settings. All are made up."""

import pytest

PHONE = "+1 415 555 0101"
SETTINGS = {
    "lines": lambda lines: f"<p>{'<br>'.join(lines)}<br>{PHONE}</p>",
    "one line": lambda lines: f"<p>{', '.join(lines)}</p><p>{PHONE}</p>",
    "blocks": lambda lines: "".join(f"<div>{line}</div>" for line in lines) + f"<div>Phone: {PHONE}</div>",
    "labelled": lambda lines: f"<p><b>Address:</b> {'<br>'.join(lines)}</p><p><b>Phone:</b> {PHONE}</p>",
}
ADDRESSES = [
    "9020 State Route 39|Sampleton, OH 44610",
    "One Sample Hill|Mockville, Virginia 24416-3097",
    "Sample Memorial Building|Room 12|PO Box 9|Mockville, Maine 04333",
    "7 Mockside|London|EC2V6AA",
    "22 Sample Street|Mockville|Sampleshire",
    "88 Sample Street|Te Mock|Wellington 6011|New Zealand",
    "Mockbeg|Sampleton|Co. Mayo",
    "Jl. Contoh No. 12|Jakarta Selatan 12190",
    "Örnek Cad. No:15 D:3|Kadıköy / İstanbul",
    "B-12, Sample Phase II|New Delhi-110020",
    "Vzorová 1200/45|120 00 Praha 2",
    "Straße des 17. Juni 135|10623 Musterstadt",
    "Le Bourg|24200 Exempleville",
    "Av. Ejemplo 222, Piso 4|Col. Muestra|C.P. 06600, Ciudad de México",
]
ADDRESS = "12 Sample Road, Sampleton, CA 94000"


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("address", ADDRESSES)
def test_forms_of_address(read, address, setting):
    lines = address.split("|")
    [profile] = read(f"<h1>Zorbla</h1>{SETTINGS[setting](lines)}", "Zorbla").profiles
    assert (profile.name, profile.address) == ("Zorbla", ", ".join(lines))


@pytest.mark.parametrize(
    "markup",
    [
        f"<p>Open 24 hours<br>{ADDRESS}<br>{PHONE}",
        f"<p>Ouvert du mardi au samedi de 9h à 19h.<p>{ADDRESS}<p>{PHONE}",
        f"<p>Serving you since 1952<br>{ADDRESS}<br>{PHONE}",
        f"<p>Address: 12 Sample Road City: Sampleton, CA 94000<p>{PHONE}",
        f"<p>{ADDRESS} (1.2 miles)<p>{PHONE}",
        f"<p>{ADDRESS} View map<p>{PHONE}",
        f"<p>Find us at {ADDRESS}, or call {PHONE}",
    ],
)
def test_what_stands_beside_an_address_is_left_out(read, markup):
    assert read(f"<h1>Zorbla</h1>{markup}", "Zorbla").profiles[0].address == ADDRESS


def test_a_town_in_the_row_below_its_street(read):
    rows = "".join(
        f"<tr><td colspan=2><b>{name}</b><tr><td>{street}<td>Telefon: 0761 55501{number}<tr><td>79098 Musterstadt<td>"
        for number, (name, street) in enumerate([("Zorbla", "Musterstr. 1"), ("Quentix", "Unterlinden 7")])
    )
    addresses = [profile.address for profile in read(f"<table>{rows}</table>", lang="de").profiles]
    assert addresses == ["Musterstr. 1, 79098 Musterstadt", "Unterlinden 7, 79098 Musterstadt"]


def test_icons_take_the_place_of_labels(read):
    items = '<li><i class="fa fa-map-marker"></i> Mockbeg, Sampleton<li><i class="fa fa-phone"></i> 98 55503'
    [profile] = read(f"<h1>Zorbla Ltd</h1><ul>{items}</ul>", "Zorbla Ltd").profiles
    assert (profile.address, profile.phones) == ("Mockbeg, Sampleton", ["98 55503"])


def test_a_number_after_a_suite_is_no_part_of_it(read):
    [profile] = read("<h1>Zorbla</h1><p>418 N Sample St Ste 2 - (415) 555-0101", "Zorbla").profiles
    assert (profile.address, profile.phones) == ("418 N Sample St Ste 2", ["(415) 555-0101"])
