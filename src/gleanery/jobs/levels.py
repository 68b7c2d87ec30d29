"""Binding levels and years to skills. Each holds for those after it, until the next thing that one must know."""

from dataclasses import replace

from gleanery.jobs.cues import LEVEL_CUES, Demand, Token
from gleanery.jobs.wording import Wording

NEAR = 3  # words between a level and what it describes
FAR = 7  # other words in a row, after which a level no longer holds


def bind_levels(tokens: list[Token], wording: Wording) -> None:
    state, outer = Demand(), list[Demand]()
    has_content = False  # something was named since the state was set
    for number, token in enumerate(tokens):
        if token.words > FAR:
            state = Demand(years=state.years, is_asked=state.is_asked)
        if demand := token.demand:
            demand.level, demand.years, demand.cefr, demand.is_asked = (
                state.level,
                state.years,
                state.cefr,
                state.is_asked,
            )
            demand.reasons, has_content = dict(state.reasons), True
        elif token.is_a("open"):
            outer.append(state)
        elif token.is_a("close"):
            state = outer.pop() if outer else state
        elif token.is_a("end", "but", "interest") or (token.is_a("pronouns") and has_content):
            state, has_content = Demand(), False
        elif token.is_a("years", "cefr", *LEVEL_CUES):
            owners = _owners_before(tokens, number)
            for owner in owners:  # the noun of "basic Java proficiency" is no second level
                _set(owner, token, wording, overrides=not tokens[number - 1].demand)
            if not owners and (not token.is_a(*LEVEL_CUES) or _describes_knowledge(tokens, number, wording)):
                state = Demand() if has_content else replace(state, reasons=dict(state.reasons))
                _set(state, token, wording, overrides=False)  # "good to very good" asks for good
                has_content = False
        elif token.is_a("knowledge"):
            before, after = tokens[number - 1], tokens[number + 1]
            if token.words <= 2 and (before.is_a("dash") or (has_content and before.is_a("comma", "and"))):
                state = Demand(is_asked=True)
            elif has_content and after.is_a("comma", "and") and not after.words:  # "strong Java skills, Git"
                state = Demand()
            else:
                state.is_asked = True
            _ask_back(tokens, number)
            has_content = has_content and before.is_a("skill")
        elif token.is_a("knows"):
            state.is_asked = True
        elif token.is_a("prepositions") and tokens[number + 1].words:
            has_content = True


def _set(demand: Demand, token: Token, wording: Wording, overrides: bool) -> None:
    demand.is_asked = True
    if token.is_a("years"):
        demand.years, demand.reasons["years"] = wording.read_years(token.text), token.text
    elif token.is_a("cefr"):
        demand.cefr = demand.cefr or token.text
    elif overrides or not demand.level:
        demand.level, demand.reasons["level"] = next(filter(token.is_a, LEVEL_CUES)), token.text


def _ask_back(tokens: list[Token], number: int) -> None:
    """As in "Java and SQL experience"."""
    for token in reversed(tokens[:number]):
        if not token.is_a("skill", "comma", "and"):
            return
        if token.demand:
            token.demand.is_asked = True


def _describes_knowledge(tokens: list[Token], number: int, wording: Wording) -> bool:
    """Not so the "good" of "a good colleague who knows Java"."""
    words, is_spoken = 0, False
    for token in tokens[number : number + 8]:
        if token is not tokens[number]:
            words, is_spoken = words + token.words, is_spoken or bool(wording.any("speaking").search(token.gap))
        if token.is_a("knowledge", "skill", "prepositions", "colon"):
            return words <= (NEAR if token.is_a("knowledge") or is_spoken else token.is_a("skill"))
        if not token.is_a("and", "comma", "cefr", *LEVEL_CUES):
            break
    return False


def _owners_before(tokens: list[Token], number: int) -> list[Demand]:
    """The skills that a cue follows, as in "Java (expert)", "Java: 3 years" and "Java and SQL at an expert level"."""
    for later in tokens[number + 1 :]:
        if later.is_a("skill") or (later.is_a("nice") and tokens[number - 1].is_a("open")):  # "(5 years preferred)"
            return []
        if later.is_a("end", "comma", "close", "but") or (
            later.is_a("and") and tokens[number - 1].is_a("skill", "colon", "prepositions")
        ):
            break
    words, owners, is_apart = tokens[number].words, list[Demand](), False
    for token in reversed(tokens[:number]):
        if token.demand and words <= NEAR:
            owners.append(token.demand)
        elif not owners and token.is_a("open", "colon", "dash"):
            is_apart, words = True, 0
        elif token.is_a("comma", "and"):
            # "Java, SQL (basic)" is about SQL alone, and "Java and SQL (basic)" about both.
            if bool(owners) == is_apart and (not is_apart or (token.is_a("comma") and len(owners) == 1)):
                break
        elif owners or words > NEAR or token.is_a("end", "close", "but"):
            break
        words = token.words + words * (not owners)
    return owners
