"""Redraw every sample: `python -m samples`."""

from importlib import import_module
from pathlib import Path


def main() -> None:
    for script in sorted(Path(__file__).parent.glob("*/draw.py")):
        folder = script.parent
        for name, content in import_module(f"samples.{folder.name}.draw").files():
            (folder / name).write_bytes(content)
            print(f"{folder.name}/{name}")


if __name__ == "__main__":
    main()
