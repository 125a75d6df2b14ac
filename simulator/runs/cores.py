"""How many cores this process may use."""


def usable_cores() -> int:
    """As its affinity and a container's quota allow."""
    from loky import cpu_count

    return int(cpu_count())
