"""Every error names its cause and its remedy, and carries the command's exit status."""

from collections.abc import Mapping


class ProofsumError(Exception):
    """This is the base of proofsum's errors. It is raised itself for a wrong call or an unwritable output."""

    exit_status = 2

    def __init__(self, *args: object, in_python: str | None = None) -> None:
        """`in_python` is the message for a program, where the command's remedy would be of no use to one."""
        super().__init__(*args)
        self.in_python = in_python


class TemplateError(ProofsumError):
    """A template is invalid, or there is none of that name."""


class InputError(ProofsumError):
    """A file cannot be read, or no template fits it."""

    exit_status = 3


class LockedError(InputError):
    """None of the passwords opens the file."""


class NoTemplateError(InputError):
    """The file was read, and no template identifies it."""


class SeveralTemplatesError(InputError):
    """The file was read, and more than one template identifies it."""


class OpenQuestionError(ProofsumError):
    """Learning needs an answer that the documents do not give.

    `option` names the argument of `learn` that takes it, and `answers` holds its values with what each one means.
    """

    def __init__(self, question: str, option: str, answers: Mapping[str, str]) -> None:
        flags = " or ".join(f"--{option.replace('_', '-')} {value}" for value in answers)
        arguments = " or ".join(f'{option}="{value}"' for value in answers)
        super().__init__(f"{question} Say which with {flags}.", in_python=f"{question} Say which with {arguments}.")
        self.question, self.option, self.answers = question, option, dict(answers)

    def __reduce__(self) -> tuple[object, ...]:
        """A program may learn in another process, from which the error comes back pickled."""
        return type(self), (self.question, self.option, self.answers), {"args": self.args}
