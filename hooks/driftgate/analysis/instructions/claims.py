"""What a statement claims, in a form in which two claims about the same thing can be told to disagree.

Every test here is narrow on purpose: a claim that is not plain is no claim.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import groupby

from driftgate.analysis.instructions.statements import NEGATIONS, Statement
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple


class Claim(NamedTuple):
    kind: str
    """`command`, `directive` or `convention`."""
    topic: Hashable
    """Equal for claims about the same thing."""
    value: str
    statement: Statement


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_FILLER = _set(
    """a an the any all every each your our you we it its is are be to do does please ever this that these those of
    it's straight directly always must should shall may can fine ok okay allowed feel free make sure important note
    rule , :"""
)
_REASONS = _set("because since so")
_CONTRASTS = _set("not never instead rather over")
_LIMITS = _set("in for on when before after during with without by")
_HEDGES = _set("if unless except either only e.g example sometimes")
_SECRETS = _set("secret credential password api-key")
_SYNONYMS = {
    **dict.fromkeys(("prefer", "using", "used"), "use"),
    **dict.fromkeys(("hard-code", "hard-coded"), "hardcode"),
    "git-commit": "commit",
    "master": "main",
    "written": "write",
    "env": "environment",
    "var": "variable",
}
_LABELS = _set("security style code coding git convention conventions formatting critical warning important rule")
_VERDICTS = {
    **dict.fromkeys(("required", "mandatory", "preferred", "allowed", "permitted"), "always"),
    **dict.fromkeys(("forbidden", "prohibited", "banned", "disallowed"), "never"),
}
_EVERYWHERE = lazy_regex(
    r"\0(?:(?:in|to|for|into)\0(?:the|this|our)\0(?:repo|repository|project|codebase)|under\0any\0circumstances?"
    r"|for\0indentation|at\0all|anywhere|everywhere|here)$"
)
_INFLECTION = lazy_regex(r"(?<=\w\w)(?:(?<=([bgmnprt]))\1)?(?:ing|ed)$|e$")

_CASES = {"camelcase": "camelCase", "snake_case": "snake_case", "pascalcase": "PascalCase", "kebab-case": "kebab-case"}
_NUMBERS = {"two": "2", "four": "4", "eight": "8"}
_FORMATTING = _set("format formatter formatting formatted")
_CONVENTIONS = (
    # What names the choice, and the words that say no more than which convention this is.
    (
        "indentation",
        lazy_regex(r"\b(tab|[248](?=[ -]space)|space)\b(?:[ -]space)?"),
        _set("indent indentation indented indenting level per width wide"),
    ),
    ("quotes", lazy_regex(r"\b(single|double)[ -]quoted?\b"), _set("string literal")),
    (
        "line length",
        lazy_regex(r"\b(72|79|80|88|9\d|1\d\d)\b(?=.*\b(?:line|column|character|char)\b)|\bline\b.*?\b(\d{2,3})\b"),
        _set("line length max maximum limit keep under at most character char column wrap long width"),
    ),
    ("naming", lazy_regex(rf"\b({'|'.join(_CASES)})\b"), _set("name named naming")),
    (
        "place of secrets",
        lazy_regex(r"(?<=secret in )(environment variable|config(?=(?:uration)? file)|source code)\w*"),
        _set("store keep put"),
    ),
    ("line ends", lazy_regex(r"\b(lf|crlf)\b"), _set("line ending end")),
    ("exports", lazy_regex(r"\b(named|default) export\b"), _set("")),
    ("package manager", lazy_regex(r"\b(npm|pnpm|yarn|bun)\b"), _set("package manager management dependency install")),
    ("Python installer", lazy_regex(r"\b(pip|uv|poetry|pdm)\b"), _set("package manager management dependency install")),
    ("test runner", lazy_regex(r"\b(jest|vitest|mocha)\b"), _set("test testing write written run runner framework")),
    ("Python test runner", lazy_regex(r"\b(pytest|unittest)\b"), _set("test testing write written framework")),
    ("formatter", lazy_regex(r"\b(prettier|biome|dprint)\b"), _FORMATTING),
    ("Python formatter", lazy_regex(r"\b(black|ruff|yapf)\b"), _FORMATTING),
)
_CONVENTION_FILLER = _set("use with for in as code file everywhere project repository repo")
# These choices also have other jobs, so the sentence must name this one.
_NEEDED_WORDS = {
    "line length": _set("length character char column"),
    **dict.fromkeys(("formatter", "Python formatter"), _FORMATTING),
}


def prose_claims(statement: Statement) -> Iterator[Claim]:
    if statement.is_shell or statement.is_counterexample or not _HEDGES.isdisjoint(statement.words):
        return
    sentences = (active for part in _listed(statement.words) for active in _as_orders(part))
    for is_wanted, words in (clause for sentence in sentences for clause in _clauses(sentence)):
        if is_wanted and "or" in words:
            continue
        stems = tuple(_INFLECTION.sub("", word) for word in words)
        if len(words) > 1:
            yield Claim("directive", (statement.area, stems), "always" if is_wanted else "never", statement)
        if is_wanted:
            for name, subject, choice in _choices(words):
                yield Claim("convention", (statement.area, name, subject), choice, statement)
            # "Always mock the database in unit tests" also defies "Never mock the database".
            limit = next((index for index, word in enumerate(words) if word in _LIMITS), 0)
            if limit > 1 and "always" in statement.words:
                yield Claim("directive", (statement.area, stems[:limit]), "always, in part", statement)


def _listed(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The sentence without a label such as "Style:"; each part of a list such as "Tabs, single quotes"."""
    if ":" in words[:4] and _LABELS.issuperset(words[: words.index(":")]):
        words = words[words.index(":") + 1 :]
    words = tuple(_EVERYWHERE.sub("", "\0".join(words)).split("\0"))
    parts = [tuple(part) for is_gap, part in groupby(words, lambda word: word in (",", "and")) if not is_gap]
    is_list = len(parts) > 1 and parts[0][0] not in NEGATIONS and all(map(_is_bare_choice, parts))
    return parts if is_list else [words]


def _is_bare_choice(part: tuple[str, ...]) -> bool:
    if len(part) == 2 and part[0] == "no":
        return True
    return any(not subject for _, subject, _ in _choices(plain_words(part)))


def _as_orders(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The passive as an order: "keys must never be logged", "semicolons are required"."""
    verb = next((index for index, word in enumerate(words) if index and word in ("be", "is", "are")), None)
    if verb is None:
        return [words]
    subject, rest = words[:verb], words[verb + 1 :]
    negations = tuple(word for word in (*subject, *rest[:1]) if word in NEGATIONS)
    subject, rest = tuple(word for word in subject if word not in NEGATIONS), rest[not NEGATIONS.isdisjoint(rest[:1]) :]
    if len(rest) == 1 and rest[0] in _VERDICTS:
        return [(*negations, _VERDICTS[rest[0]], *use, *subject) for use in ((), ("use",))]
    is_passive = words[verb] == "be" and bool(rest) and rest[0].endswith(("ed", "written"))
    return [(*negations, rest[0], *subject, *rest[1:])] if is_passive else [words]


def _clauses(written: tuple[str, ...]) -> Iterator[tuple[bool, tuple[str, ...]]]:
    """Whether it is wanted or forbidden, and what. "Use tabs, not spaces" is two clauses."""
    written = written[: next((index for index, word in enumerate(written) if word in _REASONS), len(written))]
    words = plain_words(written)
    if words[:1] in (("avoid",), ("no",)) and 1 < len(words) < 4 and not _is_action(words[1:]):
        words = ("never", "use", *words[1:])
    turns = [index for index, word in enumerate(words) if word in NEGATIONS or word in _CONTRASTS]
    if not turns:
        yield True, words
    elif len(turns) == 1 and words[0] == "use" and turns[0] > 1:
        yield True, words[: turns[0]]
        yield False, ("use", *(word for word in words[turns[0] + 1 :] if word not in ("than", "use")))
    elif len(turns) == 1 and words[turns[0]] in NEGATIONS:
        banned = words[: turns[0]] + words[turns[0] + 1 :]
        is_choice = len(banned) == 4 and banned[2] == "or"  # "Never commit keys or logs" bans each
        yield from ((False, one) for one in ((banned[:2], (banned[0], banned[3])) if is_choice else (banned,)))


def _is_action(words: tuple[str, ...]) -> bool:
    return len(words) > 1 and (words[0] == "use" or words[0].endswith("ing"))


def plain_words(written: tuple[str, ...]) -> tuple[str, ...]:
    words: list[str] = []
    for word in written:
        if word in _FILLER:
            continue
        if word.startswith("`"):
            word = word[1:]
        elif word not in NEGATIONS and len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
            word = word[:-3] + "y" if word.endswith("ies") else word[:-1]
        if words[-1:] == ["api"] and word == "key":
            word = f"{words.pop()}-key"
        word = "secret" if word in _SECRETS else _SYNONYMS.get(word, _NUMBERS.get(word, word))
        previous = words[-1] if words else ""
        if word != previous and not (word == "file" and previous.startswith(".")):
            words.append(word)
    return tuple(words)


def _choices(words: tuple[str, ...]) -> Iterator[tuple[str, frozenset[str], str]]:
    """Each convention that the words set: its name, what it is for, and the choice."""
    if any(" " in word for word in words):
        return  # it is about a command
    sentence = " ".join(words).lower().replace("two-", "2-").replace("four-", "4-")
    for name, pattern, own_words in _CONVENTIONS:
        choices = list(pattern.finditer(sentence))
        if len(choices) != 1 or (name in _NEEDED_WORDS and _NEEDED_WORDS[name].isdisjoint(words)):
            continue
        choice = choices[0][choices[0].lastindex or 0]
        rest = f"{sentence[: choices[0].start()]} {sentence[choices[0].end() :]}".split()
        subject = (
            frozenset(rest) - own_words - (_CONVENTION_FILLER - {"file"} if name == "naming" else _CONVENTION_FILLER)
        )
        yield name, subject, choice


def are_compatible(one: Claim, other: Claim) -> bool:
    values = {one.value, other.value}
    if one.kind == "directive":
        return len(values) == 1 or "never" not in values
    if one.kind == "command":
        shorter, longer = sorted((one.value, other.value), key=len)
        return f" {shorter} " in f" {longer} "
    return len(values) == 1 or ("space" in values and "tab" not in values)
