"""Groups of flags that several commands share."""

from collections.abc import Callable, Collection
from inspect import Parameter, Signature, signature
from typing import Any

Command = Callable[..., None]


def gathered(name: str, gather: Callable[..., object], left_out: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command the flags that are `gather`'s parameters. Its result becomes the command's argument `name`."""
    flags = [flag for flag in signature(gather).parameters.values() if flag.name not in left_out]

    def decorate(command: Command) -> Command:
        def run(**arguments: Any) -> None:
            value = gather(**{flag.name: arguments.pop(flag.name) for flag in flags})
            command(**arguments, **{name: value})

        own = [parameter for parameter in signature(command).parameters.values() if parameter.name != name]
        parameters = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in (*own, *flags)]
        run.__name__, run.__doc__ = command.__name__, command.__doc__
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        return run

    return decorate
