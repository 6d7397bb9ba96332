"""The error for anything that a user can put right."""


class InputError(ValueError):
    """Says in a sentence what is wrong and what to do. Commands and pages show it as it is."""
