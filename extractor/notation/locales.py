"""A locale names a language and a country. Any pair may be given, even one that Babel does not list."""

import re


def is_listed(code: str) -> bool:
    from babel.localedata import exists

    return exists(code)


def normal_locale(code: str) -> str | None:
    """Return the locale as language_TERRITORY, from any of en_GB, en-gb and en_GB.UTF-8, or None if it is none."""
    from babel import Locale, UnknownLocaleError

    try:
        return str(Locale.parse(code.replace("-", "_")))
    except (UnknownLocaleError, ValueError):
        parts = re.fullmatch(r"([A-Za-z]{2,3})[-_]([A-Za-z]{2})(?:\..*)?", code)
    if parts and is_listed(parts[1].lower()) and parts[2].upper() in Locale("en").territories:
        return f"{parts[1].lower()}_{parts[2].upper()}"
    return None


def month_language(locale: str) -> str:
    """Return the code under which Babel has the locale's names of the months."""
    return locale if is_listed(locale) else locale.split("_")[0]


def date_parts(locale: str) -> str:
    """Return the order in which the locale's country writes a date, such as "dMy"."""
    from babel import Locale

    known = Locale.parse(locale if is_listed(locale) else f"und_{locale.rpartition('_')[2]}")
    return "".join(dict.fromkeys(re.sub("[^dMy]", "", known.date_formats["short"].pattern)))
