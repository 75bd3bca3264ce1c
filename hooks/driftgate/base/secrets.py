"""The one vocabulary of credentials: the rules report them, `port` refuses to copy them, and all output hides them.

Each test here is wider than the one before it, and `redact` hides what any of them finds.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from driftgate.base.pattern import lazy_regex

HIDDEN = "***"
_VENDOR_TOKEN = lazy_regex(
    r"(?<![\w-])(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|AKIA|AIza|npm_|hf_|eyJ)"
    r"(?=[\w.-]{0,80}[A-Z\d])[\w.-]{16,}"
)
_SECRET_NAME = lazy_regex(
    r"(?i)token|secret|passw(?:or)?d|pwd|credential|authorization|(?:api|access|private)[_-]?key"
    r"|(?:^|[_-])(?:key|pat|pass|auth|cookie|sig|signature)$"
)
_ABOUT_A_SECRET = lazy_regex(
    r"(?i)(?:file|path|dir|url|uri|endpoint|env|var|name|id|type|mode|method|header|limit|tokens|provider|scopes?)$"
    r"|public|publishable|tokenizer|(?:sort|cache|project|partition|primary)[_-]?key"
)
_PLACEHOLDER = lazy_regex(
    r"(?i)\$[{(A-Z_]|^\$|[<>]|\{\{|\{env:|%\w+%|\*\*\*|\.\.\.|xxxx|your|change.?me|replace|placeholder|example|dummy"
    r"|redacted|insert|todo|[_-]here$|^(?:[/~]|\.\.?/|[a-z]:[/\\]|[a-z]+://)|\.(?:json|pem|txt|key)$|^\{\w+\}$"
)
_VARIABLE_NAME = lazy_regex(r"[A-Z]+(?:_[A-Z0-9]+)+")
_DEFAULT = lazy_regex(r"\$\{\w+:-([^{}]*)\}")
SCHEME = lazy_regex(r"(?i)^(?:bearer|basic|token) +")
_URL_PASSWORD = lazy_regex(r"://([^\s/:@]{0,200}):([^\s/@]{1,200})@")
_PARAMETER = lazy_regex(r"[?&]([\w-]{1,60})=([^&#\s]*)")
_WELL_KNOWN = ("password", "postgres", "root", "secret", "pass", "test", "admin", "dev")
_SHORTEST = 8
_PLAINLY_NONE = lazy_regex(r"(?is)(?:(?:bearer|basic|token) +)?\$\{?\w+(?::-)?\}?|true|false|\d{0,3}|[~./].*")
_OPAQUE = lazy_regex(r"(?=[^A-Za-z]*[A-Za-z])(?=\D*\d)(?!.*[a-z]\.[a-z_]{3}).{16,}")
_ADDRESS = lazy_regex(r"""://[^\s"'`]{1,2000}""")
_WORD = lazy_regex(r"[\w.-]{19,}")
_STRING_OR_KEY = lazy_regex(
    r"""(?P<fence>"{3}|'{3})(?P<long>(?s:.*?))(?:(?P=fence)|\Z)"""
    r"""|"(?P<double>(?:[^"\\\n]|\\.)*)"|'(?P<single>[^'\n]*)'|(?<![\w-])(?P<key>[\w-]+)(?= *=)"""
)
# A name, what parts it from its value, and the value.
_LABELLED = lazy_regex(
    r"""(?<![\w-])([\w-]{1,60})(["']?(?: {0,3}[=:] {0,3}| )["']?)"""
    r"(?=((?:(?i:bearer|basic) +)?[\w+/~.=!@#%^*-]{1,400}))"
)
_FOR_ANYONE = lazy_regex(r"(?i)anon|public|publishable")
_STAND_IN = lazy_regex(r"(?i)fake|sample|012345|123456|abcdef|abc123")
_LETTER_BESIDE_DIGIT = lazy_regex(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])")
_CHANGE_OF_CASE = lazy_regex(r"[a-z][A-Z](?![a-z]{2})")
_MIXED = lazy_regex(r"(?=[^A-Za-z]*[A-Za-z])(?=\D*\d).{8}")
_PASSED_ON = ("-e ", "--env ", "--env=")  # `docker run -e TOKEN_NAME image` gives a name, and no value
_URL_PART = lazy_regex(r"(?<=[/:])[\w+~%-]{16,400}")
_WEBHOOK = lazy_regex(r"(?i)^://(?:[\w-]+\.)?(?:web)?hooks?\.|/(?:incoming)?webhook\w*/|/hooks?/|/bot\d+:|/key/")
_CHANGE = lazy_regex(r"[a-z](?=[A-Z\d])|\d(?=[A-Za-z])|[A-Z](?=\d)")
_SPOKEN = lazy_regex(r"[A-Z]?(?=[a-z]{0,3}[aeiouy])[a-z]{2,}|[_-]")
_COMMIT = lazy_regex(r"[0-9a-f]{40}")
_LOGIN = lazy_regex(
    r"""(?<![\w-])(?:-[a-zA-Z]{0,6}u|-U|--(?:proxy-)?user)[\s=,"'\\]{1,80}([^\s:"']{1,200}):([^\s"'\\]*)"""
)
_PRIVATE_KEY = lazy_regex(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----((?:\s|\\n)*[A-Za-z0-9+/]{40}[\sA-Za-z0-9+/=\\]*)")


def is_secret_name(name: str) -> bool:
    """Whether a variable, header, flag or parameter of this name usually holds a credential."""
    return bool(_SECRET_NAME.search(name)) and not _ABOUT_A_SECRET.search(name)


def has_vendor_token(text: str) -> bool:
    """Whether the text holds a credential in a form that its issuer made recognisable."""
    return bool(_VENDOR_TOKEN.search(text))


def is_literal_secret(name: str, value: str) -> bool:
    """Whether this value of a variable, header or flag is a credential, or an address that holds one."""
    return bool(credentials_in(name, value))


def credentials_in(name: str, value: str) -> list[str]:
    """The credentials themselves, without the scheme or the address around them."""
    if default := _DEFAULT.fullmatch(value):
        value = default[1]
    found = _VENDOR_TOKEN.findall(value)
    if any(mark in value.lower() for mark in ("xxxx", "your", "example")):
        found = []
    logins = _URL_PASSWORD.findall(value)
    found += [word for user, word in logins if word != user and word not in _WELL_KNOWN and _is_real(word)]
    pairs = ((name, value), *_PARAMETER.findall(value))
    return found + [SCHEME.sub("", pair[1].strip()) for pair in pairs if _is_named_secret(*pair)]


def is_beyond_doubt(name: str, credential: str) -> bool:
    """Whether a machine made it up, unlike `local-dev-key-1`, and it is not meant to be published."""
    if _FOR_ANYONE.search(name) or _STAND_IN.search(credential):
        return False
    return len(_LETTER_BESIDE_DIGIT.findall(credential)) >= 4 or len(_CHANGE_OF_CASE.findall(credential)) >= 6


def _is_named_secret(name: str, value: str) -> bool:
    if not (is_secret_name(name) or value.startswith("Bearer ")):
        return False
    bare = SCHEME.sub("", value.strip())
    is_word = bare.isalpha() and bare.islower() and len(bare) < 16
    return len(bare) >= _SHORTEST and " " not in bare and not is_word and _is_real(bare)


def _is_real(value: str) -> bool:
    return not (_PLACEHOLDER.search(value) or _VARIABLE_NAME.fullmatch(value))


def holds_secret(text: str, *, is_command: bool = False) -> bool:
    """In prose and code only what looks random counts; in a command line, any value under a credential's name."""
    if any(is_literal_secret("", word) for pattern in (_WORD, _ADDRESS) for word in pattern.findall(text)):
        return True
    if any(_unnamed_secrets(text, is_command)):
        return True
    return any(_is_labelled_secret(match[1], match[3], is_command) for match in _labelled(text))


def _labelled(text: str) -> Iterator[re.Match[str]]:
    return (one for one in _LABELLED.finditer(text) if one[2] != " " or not text.endswith(_PASSED_ON, 0, one.start()))


def _unnamed_secrets(text: str, is_command: bool) -> Iterator[tuple[int, int]]:
    """Where a credential stands that only its place gives away: in an address, after `curl -u`, in a key's block."""
    for address in _ADDRESS.finditer(text) if "://" in text else ():
        is_webhook = bool(_WEBHOOK.search(address[0]))
        for part in _URL_PART.finditer(text, *address.span()):
            is_login = text.endswith("://", 0, part.start())
            if is_login and not text.startswith(("@", ":@", ":x-oauth-basic@"), part.end()):
                continue  # the host
            # Lower case alone is a hash or an id, unless the place says otherwise.
            is_suspect = is_login or (is_webhook and not _COMMIT.fullmatch(part[0]))
            if (is_suspect or (is_command and not part[0].islower())) and _is_random(part[0]):
                yield part.span()
    for login in _LOGIN.finditer(text) if ":" in text else ():
        user, password = login.groups()
        if _is_random(user):
            yield login.span(1)
        is_plausible = "curl" in text[max(login.start() - 400, 0) : login.start()] or _MIXED.match(password)
        if is_plausible and password not in ("", user, *_WELL_KNOWN) and "$" not in password[:1] and _is_real(password):
            yield login.span(2)
    yield from (key.span(1) for key in _PRIVATE_KEY.finditer(text) if "PRIVATE KEY" in text)


def _is_random(word: str) -> bool:
    """It keeps changing between capitals, small letters and digits, and unlike camel case is not made of words."""
    is_mixed = len(word) >= 16 and "%" not in word and len(_CHANGE.findall(word)) >= 3
    return is_mixed and 5 * len(_SPOKEN.sub("", word)) > len(word) and _is_real(word)


def labelled_values(text: str) -> list[tuple[str, str]]:
    """Each word of a command line with the word before it, which may be its name."""
    return [
        ("authorization" if name.lower() == "bearer" else name, value) for name, _, value in _LABELLED.findall(text)
    ]


def _is_labelled_secret(name: str, value: str, is_command: bool) -> bool:
    is_plausible = len(value) >= _SHORTEST and (is_command or bool(_OPAQUE.match(value)))
    return is_plausible and is_literal_secret("authorization" if name.lower() == "bearer" else name, value)


def may_be_secret(name: str, value: str) -> bool:
    """For a variable or a header: under a credential's name, even a short or plain value counts."""
    if is_literal_secret(name, value) or holds_secret(value, is_command=True):
        return True
    return is_secret_name(name) and not _PLAINLY_NONE.fullmatch(value.strip())


def redact(text: str, *, is_command: bool = False) -> str:
    """The text with whatever looks like a credential hidden."""
    text = _VENDOR_TOKEN.sub(HIDDEN, text)
    for start, end in sorted(_unnamed_secrets(text, is_command=True), reverse=True):
        text = text[:start] + HIDDEN + "\n" * text.count("\n", start, end) + text[end:]
    if "://" in text:
        text = _URL_PASSWORD.sub(lambda url: url[0] if url[2][0] in "$<{" else f"://{url[1]}:{HIDDEN}@", text)
    if "=" in text:
        text = _PARAMETER.sub(
            lambda one: f"{one[0][0]}{one[1]}={HIDDEN}" if _is_named_secret(*one.groups()) else one[0], text
        )
    pieces, end = [], 0
    for match in _labelled(text):
        if match.start(3) >= end and _is_hidden(match[1], match[2], match[3], is_command):
            scheme = SCHEME.match(match[3])
            pieces += [text[end : match.start(3) + (scheme.end() if scheme else 0)], HIDDEN]
            end = match.end(3)
    return "".join(pieces) + text[end:]


def _is_hidden(name: str, gap: str, value: str, is_command: bool) -> bool:
    if not (is_secret_name(name) or name.lower() in ("bearer", "basic") or value.startswith("Bearer ")):
        return False
    # `key = config.key` is code, and `Key: remember` is prose.
    is_set = gap[-1] != " "
    if gap != " " and name.isupper() and may_be_secret(name, value):
        return True
    return bool(_MIXED.match(value)) or _is_labelled_secret(name, value, is_command or is_set or name[0] == "-")


def redact_settings(text: str) -> str:
    """As `redact`, for a JSON or TOML file, in which a value may stand on another line than its name."""
    previous = ""

    def hide(match: re.Match[str]) -> str:
        nonlocal previous
        name, value = previous, match["long"] or match["double"] or match["single"] or match["key"] or ""
        if match["fence"] and not is_secret_name(name):
            return match[0]  # a prompt, of which only the credentials are hidden
        is_key = text[match.end() : match.end() + 40].lstrip(" \t")[:1] in (":", "=")
        previous = value if is_key or value.startswith("-") else ""
        return f'"{HIDDEN}"' if not is_key and may_be_secret(name, value) else match[0]

    return redact(_STRING_OR_KEY.sub(hide, text), is_command=True)
