import pytest
from hypothesis import given
from hypothesis import strategies as st

MARKS = {"required": "", "nice": "?", "mentioned": "~"}


def brief(offer):
    """Such as "Java expert 3, Apache Kafka?, en C1"."""
    named = [one for one in offer.demands if getattr(one, "kind", "technology") == "technology"]
    return ", ".join(
        " ".join(
            [
                getattr(one, "code", one.label) + MARKS[one.need],
                *filter(None, [getattr(one, "cefr", None) or one.level]),
                *[f"{years:g}" for years in [getattr(one, "years", None)] if years],
            ]
        )
        for one in sorted(named, key=lambda one: min(place.start for place in one.evidence))
    )


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("C++, C# and .NET", "C++, C#, .NET"),
        ("python,c,java", "Python, C, Java"),
        ("Join our R&D team", ""),
        ("Own go-to-market", ""),
        ("Reactive JavaScript", "JavaScript"),
        ("Expert in Java, basic SQL; Kafka is a plus", "Java expert, SQL basic, Apache Kafka?"),
        ("Expert in Java, basic SQL, Kafka is a plus", "Java expert, SQL basic, Apache Kafka?"),
        ("Sehr gute Java- und SQL-Kenntnisse, Englisch (C1)", "Java expert, SQL expert, en C1"),
        ("No PHP experience needed", "PHP~"),
        ("PHP is not required", "PHP~"),
        ("Java is required, PHP is not required but a plus", "Java, PHP?"),
        ("Keine PHP-Kenntnisse erforderlich", "PHP~"),
        ("You don't need to know Perl", "Perl~"),
        ("No fear of Perl, and not only Java experience", "Perl, Java"),
        ("Strong knowledge of Java, Kotlin and SQL", "Java expert, Kotlin expert, SQL expert"),
        ("Strong knowledge and experience in Java", "Java expert"),
        ("Strong Java skills, Git", "Java expert, Git"),
        ("Deep knowledge of Linux and experience with Docker", "Linux expert, Docker"),
        ("Strong communication skills and experience with Docker", "Docker"),
        ("A good colleague who knows Java", "Java"),
        ("Java (expert), SQL (basic), Git", "Java expert, SQL basic, Git"),
        ("Java, SQL (basic)", "Java, SQL basic"),
        ("Python: advanced", "Python expert"),
        ("Java and Kotlin at an expert level", "Java expert, Kotlin expert"),
        ("Basic Java proficiency", "Java basic"),
        ("Visual Basic and Perl", "Visual Basic, Perl"),
        ("Familiarity with Docker", "Docker basic"),
        ("Gute bis sehr gute Kenntnisse in Python", "Python good"),
        ("Grundkenntnisse in SQL sowie fundierte Erfahrung mit Java", "SQL basic, Java good"),
        ("Du hast erste Erfahrungen mit Docker und sehr gute Linux-Kenntnisse", "Docker basic, Linux expert"),
        ("3-5 years of Java and 2+ years of experience with SQL", "Java 3, SQL 2"),
        ("Five or more years of solid Python experience", "Python good 5"),
        ("Java (5 years), Git", "Java 5, Git"),
        ("Mindestens zwei Jahre Erfahrung mit Kotlin", "Kotlin 2"),
        ("Experience with Docker, Ansible or Terraform is a plus", "Docker?, Ansible?, Terraform?"),
        ("Java is a must, Scala is nice to have", "Java, Scala?"),
        ("Experience with Java, knowledge of Scala desirable", "Java, Scala?"),
        ("Strong Java skills and experience with Scala is a plus", "Java expert, Scala?"),
        ("SQL databases, preferably PostgreSQL", "SQL, PostgreSQL?"),
        ("Linux (ideally Debian) and Git", "Linux, Debian?, Git"),
        ("Linux (Windows Server is a plus)", "Linux, Windows Server?"),
        ("PostgreSQL (12 or above preferred)", "PostgreSQL"),
        ("Java, Scala (nice to have)", "Java, Scala?"),
        ("Java plus SQL", "Java, SQL"),
        ("Bonus: Rust or Haskell", "Rust?, Haskell?"),
        ("Kenntnisse in Docker, Ansible und Terraform sind von Vorteil", "Docker?, Ansible?, Terraform?"),
        ("Von Vorteil sind Kenntnisse in Docker", "Docker?"),
        ("Idealerweise hast du mindestens 2 Jahre Erfahrung mit Docker", "Docker? 2"),
        ("Du sprichst fließend Deutsch, Englisch ist ein Plus", "de fluent, en?"),
        ("Excellent written and spoken English", "en very_good"),
        ("Verhandlungssichere Deutsch- und gute Englischkenntnisse", "de fluent, en good"),
        ("Deutsch (C2) und Englisch (mind. B2)", "de C2, en B2"),
        ("German and English (B2)", "de B2, en B2"),
        ("German C1, English B2", "de C1, en B2"),
        ("Knowledge of the German market", ""),
        ("Experience with React and TypeScript, Next.js is a plus", "React, TypeScript, Next.js?"),
        ("Proficiency in Python, with Scala being a plus", "Python good, Scala?"),
        ("German at C1 level and English at B2 level", "de C1, en B2"),
        ("Sehr gute Kenntnisse der deutschen und englischen Sprache", "de very_good, en very_good"),
        ("Gute Deutschkenntnisse, Französisch von Vorteil", "de good, fr?"),
        ("Excel: 1 year (Required)", "Microsoft Excel 1"),
        ("Willingness to learn Rust", "Rust?"),
        ("Strong interest in Kubernetes", "Kubernetes"),
        ("2+ years of experience with Python (5+ years preferred)", "Python 2"),
        ("6 months of experience with Git", "Git 0.5"),
    ],
)
def test_a_line_of_the_requirements(read, line, wanted):
    heading = "Dein Profil" if any(word in line for word in ("enntnisse", "rfahrung", "Deutsch")) else "Requirements"
    assert brief(read(f"<h1>Developer</h1><h2>{heading}</h2><ul><li>{line}</li></ul>")) == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("C++, C# and .NET", "C++~, C#~, .NET~"),
        ("Expert in Java, basic SQL; Kafka is a plus", "Java expert, SQL basic, Apache Kafka?"),
        ("Snowflake is hiring", ""),
        ("Developer\nYou know Java. Scala is a plus.", "Java, Scala?"),
        ("Developer\nRequirements\nJava\nScala experience preferred\nSQL", "Java, Scala?, SQL"),
        ("Developer\nPreferred Qualifications\n3 years of experience\nPython", "Python?"),
        ("Developer\nRequirements:\n- Python and SQL are\n  a plus\n- Java", "Python?, SQL?, Java"),
        (
            "Java Developer Requirements 5+ years of Java Nice to have Kubernetes Benefits Linux laptop",
            "Java 5, Kubernetes?",
        ),
        (
            "Entwickler (m/w/d) Ihre Aufgaben Entwicklung mit Angular Ihr Profil Sehr gute Kenntnisse in C# Erfahrung mit SQL Kenntnisse in Docker von Vorteil",
            "Angular~, C# expert, SQL, Docker?",
        ),
        (
            "Analyst\nRequirements:\nExperience with PythonStrong knowledge of SQLExperience with OpenStack",
            "Python, SQL expert, OpenStack",
        ),
        ("Analyst\\nRequirements:\\nJava", "Java"),
        (
            "<h1>Developer</h1><h2>Our kind of person</h2><ul><li>You know Git</li><li>6 years with Java</li></ul>",
            "Git, Java 6",
        ),
        (
            "<h1>Developer</h1><table><tr><th>Essential<th>Desirable<tr><td>Java<td>Scala<tr><td>SQL<td>Git</table>",
            "Java, Scala?, SQL, Git?",
        ),
        (
            '<h1>Tester</h1><ul><li><a href="#a">Requirements</a><li><a href="#b">Benefits</a></ul><p>Experience with Selenium</p>',
            "Selenium",
        ),
        ("Developer\nDesired skills:\nJava", "Java"),
        ("Developer\nRequired skills:\nPython\nDesired skills:\nJava", "Python, Java?"),
        ("Data Engineer\nWork at Snowflake and build tools with Python. Snowflake is a leading firm.", "Python~"),
        ("Developer\nYou know Python. Perks: a PlayStation and a Linux laptop", "Python"),
        ("<h1>Developer</h1><p>Experience with Python</p><p>powered by Typo3</p>", "Python"),
        ("Developer\nWe are a leading vendor of add-ons for Jira. We use Kotlin.", "Kotlin~"),
        (
            "Developer. Requirements: • Strong Java • SQL. Nice to have: • Kafka. Benefits: • A Linux laptop",
            "Java expert, SQL, Apache Kafka?",
        ),
        (
            "Developer\n\nREQUIREMENTS\n\n* Several years in a team, and a deep knowledge of Java and\n  Kotlin\n* Git\n\nBENEFITS\n\n* Linux",
            "Java expert, Kotlin expert, Git",
        ),
    ],
)
def test_running_text(read, text, wanted):
    assert brief(read(text)) == wanted


@pytest.mark.parametrize(
    ("line", "degree"),
    [
        ("BSc required, PhD preferred", "bachelor"),
        ("BS/MS/PhD in physics", "bachelor"),
        ("A Master's degree or PhD", "master"),
        ("PhD in chemistry", "doctorate"),
        ("A degree in mathematics, ideally a Master's", "bachelor"),
        ("Bachelor's degree (Master's preferred)", "bachelor"),
        ("A Master's degree is a plus", None),
        ("No degree required", None),
        ("Based in Boston, MA or Jackson, MS; you supervise PhD students", None),
        ("HTL- oder FH-Abschluss", "degree_or_vocational"),
        ("MS Office, a high degree of care, and work as a Scrum Master", None),
        ("Abgeschlossene Ausbildung als Fachinformatiker", "vocational"),
        ("Informatikstudium oder eine vergleichbare Ausbildung", "degree_or_vocational"),
        ("Abgeschlossenes Studium (Master oder Diplom)", "master"),
    ],
)
def test_degrees(read, line, degree):
    assert read(f"<h1>Developer</h1><h2>Requirements</h2><ul><li>{line}</li></ul>").degree == degree


PIECES = [
    *(
        "Java",
        "C++",
        "English",
        "strong",
        "a plus",
        "no",
        "experience",
        "3 years",
        "C1",
        "BSc",
        "ideally",
        "and",
        "’",
        "ß",
    ),
    *(
        "Requirements:",
        "Perks:",
        "Location:",
        "€ 50.000",
        "Developer",
        "GmbH",
        "<b>",
        "</b>",
        "<li>",
        "<br>",
        "<h2>",
        "</h2>",
    ),
    *"(),;:.•-",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([" ", ""]))
def test_every_place_holds_its_quote(read, pieces, glue):
    offer = read(f"<h1>Developer</h1><p>{glue.join(pieces)}</p>")
    for place in [*offer.evidence, *(place for one in offer.demands + offer.dropped for place in one.evidence)]:
        assert place.start is None or offer.text[place.start : place.end] == place.quote
    for skill in offer.skills:
        assert skill.text == skill.evidence[0].quote and skill.text.strip()
