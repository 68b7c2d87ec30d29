import zipfile

import openpyxl
import pytest

from gleanery import Thesaurus, ThesaurusError

CLEAN = "label,broader,synonyms\nfood,,\ncrème brûlée,food,burnt cream|Trinity cream\nbread,food,\n"
EXPECTED = {"food": ([], []), "crème brûlée": (["food"], ["burnt cream", "Trinity cream"]), "bread": (["food"], [])}


def content(thesaurus, lang="en"):
    return {c.label(lang): ([thesaurus[p].label(lang) for p in c.broader], c.labels(lang)[1:]) for c in thesaurus}


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        "Our keywords\nExported in May, by hand\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("label,broader,synonyms", "Preferred Term, BROADER_TERM ,skos:altLabel"),
        CLEAN.replace("label,broader,synonyms", "Begriff,Oberbegriff,Synonyme"),
        CLEAN.replace("burnt cream|Trinity cream", '"burnt cream, Trinity cream"'),
        CLEAN.replace("food,,\n", ""),
        CLEAN.replace("bread,food,", "bread,Food"),
    ],
    ids=range(11),
)
def test_tables_as_people_save_them(write, saved):
    assert content(Thesaurus(write("t.csv", saved))) == EXPECTED


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (["Food terms"], [], ["ID", "Label", "Parent ID"], [1, "food", None], [2, 1984, 1]):
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert content(Thesaurus(tmp_path / "t.xlsx")) == {"food": ([], []), "1984": (["food"], [])}


def test_a_row_for_each_link(write):
    rows = "keyword,broaderLabel,relatedLabel\nexoten,dieren,flora\nexoten,planten,plagen\n"
    (concept,) = Thesaurus(write("t.csv", rows)).find("exoten")
    assert concept.iri_made_up
    assert concept.broader == ["urn:gleanery:made-up:dieren", "urn:gleanery:made-up:planten"]
    assert concept.related == ["urn:gleanery:made-up:flora", "urn:gleanery:made-up:plagen"]


def test_commas_that_belong_to_a_label(write):
    rows = 'label;broader;synonyms\nbanks, central;;\nFed;banks, central;"Reserve, Federal|FRS"\n'
    assert content(Thesaurus(write("t.csv", rows)))["Fed"] == (["banks, central"], ["Reserve, Federal", "FRS"])


def test_a_column_for_each_language(write):
    thesaurus = Thesaurus(write("t.tsv", "label_en\tlabel (de)\tbroader\nfruit\tObst\t\npears\tBirnen\tfruit\n"))
    assert content(thesaurus, "de") == {"Obst": ([], []), "Birnen": (["Obst"], [])}


def test_retired_rows(write):
    thesaurus = Thesaurus(write("t.csv", "term,status,use\ncars,,\nmotors,,cars\ncarts,obsolete,\n"))
    assert list(content(thesaurus)) == ["cars"]
    assert [match.kind for match in thesaurus.match_label("motors")] == ["former"]


def test_archive_laid_out_like_esco(tmp_path):
    uri = "https://example.org/skill/"
    tables = {
        "skills_en.csv": "conceptType,conceptUri,skillType,preferredLabel,altLabels,status,inScheme,description\n"
        f'Skill,{uri}1,knowledge,bake bread,"make bread\nbake loaves, rolls",released,"{uri}a,\n{uri}b",Bake it.\n'
        f"Skill,{uri}2,knowledge,knead dough,,released,{uri}a,\n",
        "skillGroups_en.csv": f"conceptType,conceptUri,preferredLabel,code\nSkillGroup,{uri}g,cooking,S3\n",
        "broaderRelationsSkillPillar_en.csv": "conceptType,conceptUri,broaderType,broaderUri\n"
        f"Skill,{uri}1,SkillGroup,{uri}g\nSkill,{uri}2,Skill,{uri}1\nSkill,{uri}2,Skill,{uri}missing\n",
        "skillSkillRelations_en.csv": f"originalSkillUri,relationType,relatedSkillUri\n{uri}2,optional,{uri}g\n",
        "conceptSchemes_en.csv": "conceptType,conceptSchemeUri,preferredLabel,title,status\n"
        f"ConceptScheme,{uri}a,Digital,,released\n",
        "skillsHierarchy_en.csv": f"Level 0 URI,Level 0 preferred term,Description\n{uri}g,cooking,Food.\n",
        "occupationSkillRelations_en.csv": f"occupationUri,relationType,skillUri\n{uri}o,essential,{uri}1\n",
        "dictionary_en.csv": "filename,data header,property,description\n"
        "skills,preferredLabel,skos:prefLabel,A name.\nskills,code,skos:notation,A code.\n",
    }
    with zipfile.ZipFile(tmp_path / "esco.zip", "w") as archive:
        for name, text in tables.items():
            archive.writestr(name, text)
    thesaurus = Thesaurus(tmp_path / "esco.zip")
    assert content(thesaurus) == {
        "cooking": ([], []),
        "bake bread": (["cooking"], ["make bread", "bake loaves, rolls"]),
        "knead dough": (["bake bread"], []),
    }
    assert (thesaurus.languages, thesaurus.schemes) == (["en"], [f"{uri}a", f"{uri}b"])
    assert thesaurus[f"{uri}2"].related == [f"{uri}g"]
    assert not thesaurus[f"{uri}1"].iri_made_up


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("apples,fruit\npears,fruit\n", "no column named 'label'.*apples, fruit"),
        ('label,broader\napples,fruit\n"pears,fruit\nplums,fruit\n', "line 3: a quotation mark is never closed"),
        ("id,label,broader\n1,bank,\n2,bank,\n3,levee,bank\n", "2 concepts are called 'bank'"),
    ],
)
def test_unclear_table_names_the_cause(write, rows, cause):
    with pytest.raises(ThesaurusError, match=cause):
        Thesaurus(write("t.csv", rows))


def test_placeholders_and_unknown_ids_become_no_concepts(write, caplog):
    rows = "id,label,parent\nA1,food,n/a\nA2,drink,#REF!\nA3,tools,0\nA4,bread,A1\nA5,tea,B7\n"
    parents = {label: above for label, (above, _) in content(Thesaurus(write("t.csv", rows))).items()}
    assert parents == {"food": [], "drink": [], "tools": [], "bread": ["food"], "tea": []}
    assert "such as B7" in caplog.text
