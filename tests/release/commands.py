"""The calls whose outputs are kept, and a description of the command line. Paths are relative to a release's folder."""

from pathlib import Path

import typer.main

from proofsum.cli import main

FIRST, SECOND = "d6c4fd6", "569ccc9"
OWN = "--templates hand-written --jobs 1"
BANK = f"inputs/statement.pdf inputs/card.pdf inputs/two-accounts.pdf inputs/illegible.pdf {OWN}"
GIRO = "inputs/rheintal-giro.pdf inputs/rheintal-giro-next.pdf --templates learned --jobs 1"
BILLS = "inputs/nordlicht-rechnung.pdf inputs/credit-note.pdf inputs/credit-note-next.pdf --templates learned --jobs 1"
STATEMENTS = "glenavoy-bank karoovale-bank cardholders stacked-date prairie-checking rheintal-giro lakeshore-combined"
INVOICES = "credit-note second-tax service-charge nordlicht-rechnung"


def _all_months(name, columns):
    months = " ".join(
        sorted(f"inputs/{path.name}" for path in Path(__file__).parent.glob(f"{SECOND}/inputs/{name}*.pdf"))
    )
    return 0, f"extract {months} -t learned/{name}.json --jobs 1 --columns {columns} -o"


_FIRST_OUTPUTS = {
    "statements.csv": (0, f"extract {BANK} -o"),
    "statements.ofx": (0, f"extract {BANK} --bank-id 123456 --account-type savings -o"),
    "statements.journal": (0, f"extract inputs/card.pdf {OWN} --ledger-account Liabilities:Card -o"),
    "statements.beancount": (0, f"extract inputs/card.pdf {OWN} --expense-account Expenses:Other -o"),
    "ids.csv": (0, f"extract inputs/statement.pdf {OWN} --columns id,date=Day,debit,credit --delimiter ; -o"),
    "invoice.csv": (0, f"extract inputs/invoice.pdf {OWN} -o"),
    "invoice.json": (0, f"extract inputs/invoice.pdf {OWN} -o"),
    "corrected.json": (0, f"extract inputs/illegible.pdf {OWN} -o"),
    "failed.json": (1, f"extract inputs/misprinted.pdf {OWN} --allow-unreconciled -o"),
    "learned-statement.csv": (0, "extract inputs/statement.pdf -t learned/statement.json -o"),
    "learned-card.csv": (0, "extract inputs/card.pdf -t learned/card.json -o"),
    "learned-invoice.csv": (0, "extract inputs/invoice.pdf -t learned/invoice.json -o"),
    "report.json": (1, f"check inputs {OWN} --report"),
}
_SECOND_OUTPUTS = {
    **{f"{name}.csv": _all_months(name, "id,date,description,amount,account") for name in STATEMENTS.split()},
    **{f"{name}.csv": _all_months(name, "id,number,date,description,amount,type") for name in INVOICES.split()},
    "giro.xml": (0, f"extract {GIRO} -f camt053 -o"),
    "xero.csv": (0, f"extract {GIRO} -f xero --rules app/rules.csv -o"),
    "purchases.csv": (0, f"extract {BILLS} -f purchases -o"),
    "app.csv": (0, "extract app --templates app/proofsum-templates --jobs 1 --rules app/rules.csv -o"),
}
OUTPUTS = {FIRST: _FIRST_OUTPUTS, SECOND: _SECOND_OUTPUTS}
"""For each file in a release's made/: the exit status, and the call that writes it when its name is added."""

FOLDER = f"extract inputs/statement.pdf inputs/illegible.pdf {OWN} -o books/"
ACCOUNTS_FOLDER = f"extract {GIRO} --per account -o books/"


def command_line():
    """Return the flags and arguments of the program and of each command, with what each of them takes."""
    program = typer.main.get_command(main.program())
    return {
        name: {
            spelling: {
                "takes_value": not getattr(parameter, "is_flag", False),
                "repeats": parameter.multiple or parameter.nargs == -1,
                "required": parameter.required,
                "default": None if parameter.default in (None, (), []) else str(parameter.default),
                "choices": dict.fromkeys(map(str, getattr(parameter.type, "choices", ())), True),
            }
            for parameter in command.params
            for spelling in (parameter.opts if parameter.param_type_name == "option" else ["ARGUMENT"])
        }
        for name, command in {"proofsum": program, **program.commands}.items()
    }
