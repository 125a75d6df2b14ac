"""A plug-in that is exactly as strong as `lowest`, and plays every deal differently."""

from simulator import palace


@palace.policy("swap")
def turned(view, params):
    """Lay the dealt hand face up. One set of three dealt cards is as good as another."""
    return view.hand
