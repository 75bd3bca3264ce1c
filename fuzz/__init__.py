"""Feeds driftgate's parsers, and the whole product, input that nobody would write on purpose.

`pip install -e '.[dev,fuzz]'` adds atheris; without it a seeded mutator is used. Each crash, hang or broken invariant
is printed with its input. The tests run a short seeded slice. The targets are:

- a parser's name: parses in every dialect, and checks the result, such as its positions;
- the same with `-growth`: repeats a fragment, and compares the time at three sizes;
- `product`: damages the layouts in testdata/ and runs the commands on them. A read-only command must write nothing, and
  nor must a second `fix`. Repeat a fault with its `--seed`.
"""
