"""Tesseract's names for languages, and how to install them."""

import re
import shutil
import sys
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import ProofsumError
from ..validators.checks import Check
from ..validators.records import Finding

_PAIRS = """
    af:afr ar:ara bg:bul ca:cat cs:ces cy:cym da:dan de:deu el:ell en:eng es:spa et:est eu:eus fi:fin fr:fra ga:gle
    gl:glg he:heb hi:hin hr:hrv hu:hun id:ind is:isl it:ita ja:jpn ko:kor lt:lit lv:lav ms:msa mt:mlt nb:nor nl:nld
    nn:nor no:nor pl:pol pt:por ro:ron ru:rus sk:slk sl:slv sq:sqi sr:srp sv:swe sw:swa th:tha tr:tur uk:ukr vi:vie
    zh:chi_sim zh_hant:chi_tra zh_hk:chi_tra zh_tw:chi_tra
"""
_NAMES = dict(pair.split(":") for pair in _PAIRS.split())
_OTHER_SCRIPTS = {"ara", "bul", "chi_sim", "chi_tra", "ell", "heb", "hin", "jpn", "kor", "rus", "srp", "tha", "ukr"}
_OWN_NAME = re.compile(r"[a-z]{3}(_[a-z]+)*")
_LINUX = {
    "dnf": ("sudo dnf install tesseract", "tesseract-langpack-{}"),
    "pacman": ("sudo pacman -S tesseract", "tesseract-data-{}"),
    "apk": ("sudo apk add tesseract-ocr", "tesseract-ocr-data-{}"),
}


class Languages(NamedTuple):
    names: tuple[str, ...]
    warnings: tuple[Finding, ...] = ()


def asked_for(codes: str) -> Languages:
    """`de`, `pt_BR` and Tesseract's own `deu` all name a language, and `de+fr` two."""
    for code in codes.split("+"):
        if not _name(code):
            raise ProofsumError(f"{code!r} is no known language. Give --language a code such as de, de+fr or deu.")
    return Languages(names_of(codes.split("+")))


def of_template(codes: Sequence[str], installed: Sequence[str]) -> Languages:
    """English reads the figures of any language in Latin letters, so it stands in for one that is missing."""
    names = names_of(codes) or ("eng",)
    missing = [name for name in names if name not in installed]
    usable = tuple(name for name in names if name in installed) or ("eng",)
    if not missing or not _OTHER_SCRIPTS.isdisjoint(missing) or not set(usable) <= set(installed):
        return Languages(names)
    message = f"Tesseract lacks {', '.join(missing)}, so accents may be misread. Install it: {install_command(missing)}"
    return Languages(usable, (Finding.of(Check.LANGUAGE, False, message, warning=True),))


def names_of(codes: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_name, codes))))


def install_command(names: Sequence[str]) -> str:
    if sys.platform == "darwin":
        return "brew install tesseract" + ("" if set(names) == {"eng"} else " tesseract-lang")
    if sys.platform == "win32":
        return f"winget install --interactive UB-Mannheim.TesseractOCR (choose {', '.join(names)}, and add it to PATH)"
    for manager, (command, package) in _LINUX.items():
        if shutil.which(manager):
            return " ".join([command, *map(package.format, names)])
    return " ".join(["sudo apt install tesseract-ocr", *(f"tesseract-ocr-{name.replace('_', '-')}" for name in names)])


def _name(code: str) -> str | None:
    plain = code.strip().lower().replace("-", "_")
    if name := _NAMES.get(plain) or _NAMES.get(plain.partition("_")[0]):
        return name
    return plain if _OWN_NAME.fullmatch(plain) else None
