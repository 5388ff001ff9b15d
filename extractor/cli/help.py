"""Print a long list of options in sections, so that the first screen has the few that most people need."""

from typing import Any

from typer.core import TyperCommand

SECTIONS = {
    "Common options": "--output --format --per --learn --period --rules --verbose --update --strict --help",
    "Reading": "--template --templates --locale --password-file --corrections --language --ocr --reader",
    "CSV and XLSX": "--columns --delimiter --decimal-mark --date-format",
    "Ledgers": "--ledger-account --expense-account --income-account --no-opening",
    "OFX and QBO": "--intuit-id --bank-id --account-type",
    "What is kept and written": "--allow-unreconciled --force --report --quarantine --require-expected --no-expected",
    "Large batches": "--jobs --timeout --scheduler --max-download",
}


class SectionedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        records = {each.opts[0]: record for each in self.get_params(ctx) if (record := each.get_help_record(ctx))}
        records["--help"] = records.pop("-h" if "-h" in records else "--help")
        sections = {"Arguments": [records.pop(name) for name in list(records) if not name.startswith("-")]}
        for title, flags in SECTIONS.items():
            sections[title] = [records.pop(flag) for flag in flags.split() if flag in records]
        for title, listed in (sections | {"Other options": list(records.values())}).items():
            if listed:
                with formatter.section(title):
                    formatter.write_dl(listed)
