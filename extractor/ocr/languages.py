"""Tesseract's names for languages, and how to install them."""

import re
import shutil
import sys
from collections.abc import Sequence

from ..errors import ProofsumError

_PAIRS = """
    af:afr ar:ara bg:bul ca:cat cs:ces cy:cym da:dan de:deu el:ell en:eng es:spa et:est eu:eus fi:fin fr:fra ga:gle
    gl:glg he:heb hi:hin hr:hrv hu:hun id:ind is:isl it:ita ja:jpn ko:kor lt:lit lv:lav ms:msa mt:mlt nb:nor nl:nld
    nn:nor no:nor pl:pol pt:por ro:ron ru:rus sk:slk sl:slv sq:sqi sr:srp sv:swe sw:swa th:tha tr:tur uk:ukr vi:vie
    zh:chi_sim zh_hant:chi_tra zh_hk:chi_tra zh_tw:chi_tra
"""
_NAMES = dict(pair.split(":") for pair in _PAIRS.split())
_OWN_NAME = re.compile(r"[a-z]{3}(_[a-z]+)*")
_LINUX = {
    "dnf": ("sudo dnf install tesseract", "tesseract-langpack-{}"),
    "pacman": ("sudo pacman -S tesseract", "tesseract-data-{}"),
    "apk": ("sudo apk add tesseract-ocr", "tesseract-ocr-data-{}"),
}


def tesseract_names(codes: Sequence[str]) -> tuple[str, ...]:
    """`de`, `pt_BR` and Tesseract's own `deu` all name a language."""
    return tuple(dict.fromkeys(_name(code.strip()) for code in codes))


def install_command(names: Sequence[str]) -> str:
    if sys.platform == "darwin":
        return "brew install tesseract" + ("" if set(names) == {"eng"} else " tesseract-lang")
    if sys.platform == "win32":
        return f"winget install --interactive UB-Mannheim.TesseractOCR (choose {', '.join(names)}, and add it to PATH)"
    for manager, (command, package) in _LINUX.items():
        if shutil.which(manager):
            return " ".join([command, *map(package.format, names)])
    return " ".join(["sudo apt install tesseract-ocr", *(f"tesseract-ocr-{name.replace('_', '-')}" for name in names)])


def _name(code: str) -> str:
    plain = code.lower().replace("-", "_")
    if name := _NAMES.get(plain) or _NAMES.get(plain.partition("_")[0]):
        return name
    if _OWN_NAME.fullmatch(plain):
        return plain
    raise ProofsumError(f"{code!r} is no known language. Give --language a code such as de, de+fr or Tesseract's deu.")
