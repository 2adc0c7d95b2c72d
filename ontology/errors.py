"""The one error that users are meant to see."""


class InputError(ValueError):
    """A mistake in what the user gave. The message says what failed, the likely cause and the remedy."""


def missing_extra(extra: str, purpose: str) -> InputError:
    return InputError(
        f"{purpose} needs the optional extra '{extra}'. "
        f'Install it from the project\'s folder with: pip install ".[{extra}]"'
    )
