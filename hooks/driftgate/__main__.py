import sys

from driftgate.cli import driftgate

sys.exit(driftgate())
