"""Choose the engines for a document's languages, and say how to install what Tesseract lacks."""

import re
import shutil
import sys
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import InputError, ProofsumError
from . import rapid, tesseract

_PAIRS = """
    af:afr ar:ara bg:bul ca:cat cs:ces cy:cym da:dan de:deu el:ell en:eng es:spa et:est eu:eus fi:fin fr:fra ga:gle
    gl:glg he:heb hi:hin hr:hrv hu:hun id:ind is:isl it:ita ja:jpn ko:kor lt:lit lv:lav ms:msa mt:mlt nb:nor nl:nld
    nn:nor no:nor pl:pol pt:por ro:ron ru:rus sk:slk sl:slv sq:sqi sr:srp sv:swe sw:swa th:tha tr:tur uk:ukr vi:vie
    zh:chi_sim zh_hant:chi_tra zh_hk:chi_tra zh_tw:chi_tra
"""
_NAMES = dict(pair.split(":") for pair in _PAIRS.split())
_RAPID_READS = set(_NAMES.values()) - {"ara", "bul", "ell", "heb", "hin", "kor", "rus", "srp", "tha", "ukr", "vie"}
"""RapidOCR's model has the Latin alphabets, Chinese and Japanese. It lacks the accents of Greek and Vietnamese."""
_OWN_NAME = re.compile(r"[a-z]{3}(_[a-z]+)*")
_LINUX = {
    "dnf": ("sudo dnf install tesseract", "tesseract-langpack-{}"),
    "pacman": ("sudo pacman -S tesseract", "tesseract-data-{}"),
    "apk": ("sudo apk add tesseract-ocr", "tesseract-ocr-data-{}"),
}


class Engines(NamedTuple):
    """This says which engine makes the first reading of a file, and in which languages Tesseract reads."""

    first: str
    languages: tuple[str, ...]
    """These are Tesseract's own names. There are none if it is not installed."""


def engines_for(codes: Sequence[str]) -> Engines:
    """Return the engines for these languages. `de`, `pt_BR` and Tesseract's own `deu` each name one."""
    names = tuple(dict.fromkeys(filter(None, map(_name, codes)))) or ("eng",)
    installed = tesseract.installed()
    # English reads the figures of any language in Latin letters.
    usable = tuple(name for name in names if name in installed) or (("eng",) if "eng" in installed else ())
    if rapid.is_installed() and _RAPID_READS.issuperset(names):
        return Engines(rapid.NAME, usable)
    if not installed:
        raise InputError(f"reading this scan needs Tesseract. Install it: {install_command(names)}")
    if missing := [name for name in names if name not in installed and not (usable and name in _RAPID_READS)]:
        raise InputError(f"Tesseract lacks the language {', '.join(missing)}. Install it: {install_command(missing)}")
    return Engines(tesseract.NAME, usable)


def asked_for(option: str) -> list[str]:
    """Return the codes in a value of --language, such as `de+fr`."""
    for code in option.split("+"):
        if not _name(code):
            raise ProofsumError(f"{code!r} is no known language. Give --language a code such as de, de+fr or deu.")
    return option.split("+")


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
