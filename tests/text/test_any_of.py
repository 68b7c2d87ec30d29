from gleanery.text.language import any_of


def test_the_longest_phrase_wins_whatever_it_begins_with():
    pattern = any_of(["good", "Good command", "c", "c++", "*kenntnisse", "*kenntnisse in", "sachkenntnisse", "know*"])
    text = "GOOD COMMAND of C++, Sachkenntnisse in C, Grundkenntnisse, goodness, knowledge"
    assert pattern.findall(text) == ["GOOD COMMAND", "C++", "Sachkenntnisse in", "C", "Grundkenntnisse", "knowledge"]
    assert not any_of([]).search(text)
