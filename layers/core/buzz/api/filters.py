"""The scope's filters as parameters, for the libraries that read a route's or a tool's from its signature."""

from collections.abc import Callable
from inspect import Parameter, signature
from typing import Annotated, Any, TypeVar

from buzz.queries.request import FILTERS

F = TypeVar("F", bound=Callable[..., Any])


def spell_out_filters(function: F, names: Any, described: Callable[..., object]) -> F:
    """Puts a parameter for each filter in place of `**filters`. `names` is the type of all but the flag."""
    stated = signature(function)
    parameters = [one for one in stated.parameters.values() if one.name != "filters"]
    for name, about in FILTERS.items() if "filters" in stated.parameters else ():
        kind, default = (bool, False) if name == "routine" else (names, None)
        annotation = Annotated[kind, described(description=about)]  # type: ignore[valid-type]
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation))
    function.__signature__ = stated.replace(parameters=parameters)  # type: ignore[attr-defined]
    return function
