import sys
from pathlib import Path

from . import draw

seed, month, path = sys.argv[1:]
statement = draw(int(seed), int(month))
Path(path).write_bytes(statement.pdf)
print(statement.locale, *statement.traits, sep="; ")
