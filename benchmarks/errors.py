"""How a measurement refuses to give a figure."""


class Invalid(Exception):
    """The work was not all done, or this machine cannot do it."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Invalid(otherwise)
