"""For each parser, a sound sample to start from and the fragments that mean something to it."""

from __future__ import annotations

from typing import NamedTuple


class Grammar(NamedTuple):
    samples: tuple[str, ...]
    fragments: tuple[str, ...]


_BLANKS = (" ", "\n", "\t", "\r\n", "\r", "a", "1", "\\", "é", "\ufeff", "\u2028", "\x85", "\x0c", "²", "İ")


def _grammar(*samples: str, words: str, spaced: tuple[str, ...] = ()) -> Grammar:
    return Grammar(samples, (*_BLANKS, *words.split(), *spaced))


FRONTMATTER = _grammar(
    "---\nname: a\ndescription: >-\n  b: c\ntools: [Read, 'b']\nmetadata:\n  k: 1.0\n---\nBody\n",
    '---\r\nbase: &b {x: 1}\r\nmore:\r\n  <<: *b\r\nglobs: *.ts\r\npaths:\r\n  - "a\\n"\r\n---\r\n',
    "---\n- kind: remote\n  name: a\n  agent_card_url: b\n---\n",
    words="""--- ... : - ? , [ ] { } # & * &a *a ! !!str | > |- >2 ' " % @ ` <<: 0x 0o 1e . ~ \\ud800 \\U \\0 <!--""",
    spaced=("name: ", "description: ", "k: ", "- ", ": ", "  ", "? ", " #", "%YAML 1.1\n", "---\n"),
)
JSON = _grammar(
    '{"hooks": {"Stop": [{"a": "b\\n\\u00e9", "c": -1.5e3}, null, true]}, "hooks": []}\n',
    '// a\n{"a": [1, /* b */ 2,], "\\ud83d\\ude00": "//", "\\ud800": {},}',
    words="""{ } [ ] , : " "a" "a": // /* */ / * \\" \\u \\ud800 \\udc00 NaN -Infinity null true - . e 0 <<<<<<<""",
)
TOML = _grammar(
    "a.b = 1\n\"c d\" = \"\"\"\nx\\\n\"\"\"\n[t.'u']\nv = [1, {w = 10:00:00}] # c\n[[s]]\n[[s.r]]\ne = '''y'''\n",
    words="""[ ] [[ ]] { } , = . " ' \"\"\" ''' # \\" \\e \\x41 \\u0041 10:00 2026-01-01 0x _ a= [a] [[a]]""",
)
MARKDOWN = _grammar(
    "---\na: b\n---\n# T\n\nSee [a](b.md 'c'), ![i](<d e>) and `f`. <!-- g -->\n\n- h\n  > i\n\n[j]: k\n",
    "```sh\nmake a\n```\n\n    code\n\n| a | b |\n|---|---|\n| `c` | @d.md |\n\n<div>\n\n1. x\n===\n",
    words="""# > - * + 1. ` `` ``` ~~~ [ ] ( ) ![ ]( ]: < <a <!-- --> <div> <pre> <? | |-| --- === " ' &amp; &# @ /""",
    spaced=("- ", "> ", "    ", "# ", "\n\n", "1. "),
)
GLOBS = _grammar(
    "src/a.ts\nsrc/**/*.{ts,tsx}\n!**/[a-c]?.ts",
    "a/b/1\n@(a|b)/+(b)/{1..3}\n/a/[[:alpha:]]/\n./a/\\*",
    words="* ** **/ / ? [ ] [! [^ - [:alpha:] [: :] { } , {a,b} .. ( ) @( !( ?( | ! # . ./ ^ && ~~",
)
SHELL = _grammar(
    'cd "$CLAUDE_PROJECT_DIR" && [ -f a.sh ] || X=./b; bash -c \'$X/c.sh "d"\' 2>&1 | uv run --directory e f.py',
    "case $1 in a) ${CLAUDE_PROJECT_DIR:-$(pwd)}/a.sh;; esac; (chmod +x `git rev-parse --show-toplevel`/b) <<E",
    words="""' " ` $ ${ $( ( ) { } [[ ]] ; ;; & && || | < > << = :- # / ./a .. a.sh $PWD ${CODEX_CWD:- X= $X * ~""",
    spaced=("cd ", "sh -c ", "env ", "case a in ", "npx ", "chmod ", "--directory ", "./a.sh ", "./a||", "cd a;"),
)
MANIFEST = _grammar(
    "rules/b.md\nmemory/b.md\n# c\nrules/a.md # why\r\n  memory/a.md\n./rules/a.md\n\nmemory/b.md",
    "rules/a.md\nrules/c.md\n\ufeffrules/a.md\r\nrules/b.md\r\n",
    words="# / ./ ../ . rules/ memory/ a.md rules/a.md memory/a.md",
    spaced=(" #", "rules/a.md\n"),
)
PROSE = _grammar(
    "Ask Claude Code: !`cat a` $ARGUMENTS @{b} with token=abcd12345678 at https://a:b@c, Bearer abcd12345678.",
    words="""sk- eyJ ghp_ A . - _ a_ token key = : " :// @ @{ } !` ` $ $a <!-- --> # > claude codex generated""",
    spaced=("bearer ", "token "),
)
