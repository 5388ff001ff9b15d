"""The calls whose outputs are kept, and a description of the command line. Paths are relative to kept/."""

import typer.main

from proofsum.cli import main

OWN = "--templates hand-written --jobs 1"
BANK = f"inputs/statement.pdf inputs/card.pdf inputs/two-accounts.pdf inputs/illegible.pdf {OWN}"
OUTPUTS = {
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
"""For each file in made/: the exit status, and the call that writes it when its name is added."""
FOLDER = f"extract inputs/statement.pdf inputs/illegible.pdf {OWN} -o books/"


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
