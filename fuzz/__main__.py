"""python -m fuzz [TARGET] --minutes N"""

from __future__ import annotations

import argparse
import subprocess
import sys

from fuzz import growth, parsers
from fuzz.faults import Tally

# Named here, and imported late, because atheris must be the first to import the parsers.
_PARSERS = ("frontmatter", "json", "shell", "manifest", "globs", "markdown", "toml", "prose")
_TARGETS = (*_PARSERS, *(f"{name}-growth" for name in _PARSERS), "product")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description="Exits 1 after a crash or a hang.")
    parser.add_argument("target", nargs="?", choices=_TARGETS, help="default: each in turn")
    parser.add_argument("--minutes", type=float, default=1, help="for each target (default: 1)")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.target is None:
        return max(abs(subprocess.call([sys.executable, "-m", "fuzz", name, *sys.argv[1:]])) for name in _TARGETS)
    tally = Tally(args.target, args.minutes)
    if args.target in _PARSERS:
        return parsers.run(args.target, tally, args.seed)
    from fuzz import product, targets

    if args.target == "product":
        return product.run(tally, args.seed)
    return growth.run(*targets.TARGETS[args.target.removesuffix("-growth")], tally, args.seed)


if __name__ == "__main__":
    sys.exit(main())
