import pytest

from gleanery import Advert, JobExtractor


@pytest.fixture(scope="session")
def extractor():
    return JobExtractor(propose=False)


@pytest.fixture(scope="session")
def read(extractor):
    return lambda text: extractor.extract(Advert.of_text(text))


@pytest.fixture(scope="session")
def advert():
    return """<html lang="en"><head><title>Senior Data Engineer at Heron Labs | Jobs</title></head><body>
<nav><a href="/">Home</a> <a href="/de">German</a> <a href="/php">PHP jobs</a></nav>
<h1>Senior Data Engineer (m/f/d)</h1><p>Heron Labs Ltd | Bristol, UK | Full-time</p><p>Posted: 3 March 2026</p>
<h2>About us</h2><p>Heron Labs builds tools for users of Salesforce.</p>
<p><b>What you will do</b><br>- Build pipelines in Airflow<br>- Coach the team</p>
<p><b>What you bring</b><br>• At least 4 years of experience with Python<br>• Solid SQL &amp; Zorbflow skills<br>
• A degree in computer science<br>• Fluent English; French is a plus</p>
<h2>Nice to have</h2><ul><li>Kafka</li></ul>
<h2>We offer</h2><ul><li>A salary of £60,000 – £75,000 per year</li><li>Hybrid working and a Linux laptop</li></ul>
<h2>Contact</h2><p>Please contact Alex Example at jobs@example.org or +44 117 496 0000.</p>
<h2>Similar jobs</h2><h3>Senior Ruby Developer</h3><p>Ruby on Rails, 5 years of experience</p>
<footer>Powered by Typo3</footer></body></html>"""
