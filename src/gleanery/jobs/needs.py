"""Binding "required", "ideally", "is a plus" and "not needed" to the skills that they are about."""

from gleanery.jobs.cues import LEVEL_CUES, Demand, Token, clause_before

_NEEDS = ("nice", "required", "not_needed")


def bind_needs(tokens: list[Token]) -> None:
    forward: Token | None = None
    outer: list[Token | None] = []
    for number, token in enumerate(tokens):
        if token.demand and forward:
            _give(token.demand, forward)
        elif token.is_a("open"):
            outer.append(forward)
        elif token.is_a("close"):
            forward = outer.pop() if outer else forward
        elif token.is_a("end", "but") or (token.is_a("comma") and forward and forward.is_a("no")):
            forward = None
        elif token.is_a("nice_before") or (token.is_a("no") and _negates(tokens, number)):
            forward = token
        elif token.is_a(*_NEEDS) and not _is_conjunction(token, tokens[number + 1]):
            owners = _owners_before(tokens, number) if _looks_back(*tokens[number - 1 : number + 2]) else []
            for owner in owners:
                if owner.need is None or (owner.need == "mentioned" and token.is_a("nice")):
                    _give(owner, token)
            # "Ideally you have at least some Java" stays a wish.
            is_overruled = forward and token.is_a("required") and not tokens[number - 1].is_a("comma", "and")
            forward = None if owners else forward if is_overruled else token


def _give(demand: Demand, cue: Token) -> None:
    is_nice = cue.is_a("nice", "nice_before")
    demand.need = "mentioned" if cue.is_a("no", "not_needed") else "nice" if is_nice else "required"
    demand.reasons["need"] = cue.text


def _negates(tokens: list[Token], number: int) -> bool:
    """As in "no PHP experience needed", but not in "no fear of PHP" or "not only PHP knowledge"."""
    if " " in tokens[number].text:
        return True
    for token in tokens[number + 1 : number + 9]:
        if token.is_a("end", "comma", "but", "no_denial"):
            break
        if token.is_a("knowledge", "required"):
            return tokens[number + 1].words <= 1
    return False


def _is_conjunction(token: Token, after: Token) -> bool:
    """The "plus" of "Java plus SQL"."""
    return token.is_a("and") and after.is_a("skill", "knowledge", "years", *LEVEL_CUES) and not token.words


def _looks_back(before: Token, token: Token, after: Token) -> bool:
    if before.is_a("comma", "and") and not token.words:
        return after.is_a("end", "close", "but")
    return not after.is_a("colon") and not (after.is_a("skill", "knowledge", "years") and after.words <= 1)


def _owners_before(tokens: list[Token], number: int) -> list[Demand]:
    """The skills that "is a plus" is about. A comma ends them only where it parts two statements."""
    owners: list[Demand] = []
    is_list = is_governed = False
    is_singular = any(token.is_a("is") for token in tokens[max(number - 2, 0) : number])
    # A bracket that holds only the cue is about what stands before it.
    is_aside = (
        tokens[number - 1].is_a("open") and tokens[number].words <= 1 and not any(map(str.isdigit, tokens[number].gap))
    )
    depth, words = 0, tokens[number].words
    for earlier in range(number - 1 - is_aside, 0, -1):
        token, is_bare = tokens[earlier], not owners and not is_governed and words <= 2
        depth, words = depth + token.is_a("close") - token.is_a("open"), words + token.words
        if token.demand:
            owners.append(token.demand)
        elif depth > 0 or (is_bare and depth == 0 and token.is_a("comma", "dash", "but", *_NEEDS)):
            continue  # "not required, but a plus"
        elif depth < 0 or token.is_a("end", "but", *_NEEDS):
            break
        elif token.is_a("and"):
            if is_governed and owners and _has_level(tokens, earlier):
                break
            is_list = True
        elif token.is_a("knowledge", "years", *LEVEL_CUES) and not tokens[earlier - 1].is_a("skill"):
            is_governed = True
        elif token.is_a("comma", "dash"):
            if is_governed or (token.is_a("dash") and owners) or tokens[earlier + 1].is_a("nice_before"):
                break
            if _starts_statement(tokens, earlier, is_singular, is_aside) and not is_list and len(owners) < 2:
                for owner in owners if not is_aside else ():  # nor does the level reach into it
                    owner.level = None
                    owner.reasons.pop("level", None)
                break
    return owners


def _starts_statement(tokens: list[Token], comma: int, is_singular: bool, is_aside: bool) -> bool:
    """Whether the one skill after a comma stands for itself, or is the last of a list."""
    before, after = clause_before(tokens, comma), tokens[comma + 1]
    if after.is_a("prepositions"):
        return after.is_a("with")
    is_closed = len(before) > 1 and before[0].is_a("skill") and before[1].is_a("and")  # "Java and SQL, Go is a plus"
    has_head = any(token.is_a("knowledge") for token in before)
    return is_closed or ((is_aside or is_singular) and not has_head) or (_has_level(tokens, comma) and not is_aside)


def _has_level(tokens: list[Token], number: int) -> bool:
    return any(token.is_a("years", "required", *LEVEL_CUES) for token in clause_before(tokens, number))
