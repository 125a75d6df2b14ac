"""The way in to compiled code. Numba is imported only when some is asked for."""

from typing import TYPE_CHECKING, Any, cast

from simulator.core.engine.policy_calls import Binding, CallSites
from simulator.core.jit import F

if TYPE_CHECKING:
    from simulator.compiler.specialised import Batch, SpecialisedBatch


def native(function: F, *, jit: bool = True) -> F:
    """A kernel's compiled twin, which releases the GIL. It compiles on its first call."""
    if not jit:
        return function
    from simulator.compiler.machine_code import check_settings, entry_point

    check_settings()
    return cast(F, entry_point(function))


def awaits_compiling(function: Any, arguments: tuple[Any, ...]) -> bool:
    """Whether a kernel is not yet in the cache on disk, and another process could put it there."""
    from simulator.compiler import machine_code

    return machine_code.awaits_compiling(function, arguments)


def batch_player(play_batch: Any, batch: "Batch", call_sites: CallSites) -> "SpecialisedBatch":
    """The compiled `play_batch` for a table that is set up, specialised once that is ready."""
    from simulator.compiler.specialised import SpecialisedBatch

    return SpecialisedBatch(play_batch, native(play_batch), batch, call_sites)


def bound_kernel(function: Any, view: Any, argument: Any, jit: bool, *needs: object) -> Binding:
    """The kernel `function(view, argument)`, ready to be called as a policy is."""
    if not jit:
        return Binding(function, argument, None, *needs)
    from simulator.compiler.machine_code import kernel_address

    return Binding(function, argument, kernel_address(function, view, argument), *needs)
