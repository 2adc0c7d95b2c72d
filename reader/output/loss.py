"""When a change takes so much that the user must ask for it twice."""

_LARGE_SHARE, _FEW = 0.25, 10
GO_ON = "If that is what you want, add --force."


def is_large_loss(lost: int, held: int) -> bool:
    """Over a quarter; or over half, if that is only a few."""
    return lost > held * _LARGE_SHARE * (1 if lost >= _FEW else 2)
