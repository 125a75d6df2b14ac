import ctypes
import math

import llvmlite.binding as llvm
import pytest

from simulator.compiler.whole_program import without_float_branches

SOURCE = """
define double @by_size(double %a, double %b) {
  %flag = fcmp olt double %a, %b
  %chosen = select i1 %flag, double %a, double %b
  ret double %chosen
}

define double @by_flag(i64 %number, double %a) {
  %flag = icmp sgt i64 %number, 0
  %chosen = select i1 %flag, double %a, double -0.0
  %one = uitofp i1 %flag to double
  %result = fsub double %chosen, %one
  ret double %result
}
"""


@pytest.fixture
def rewritten():
    return without_float_branches(llvm.parse_assembly(SOURCE))


def test_only_a_choice_by_a_comparison_of_floats_is_left(rewritten):
    by_size, by_flag = (str(rewritten.get_function(name)) for name in ("by_size", "by_flag"))
    assert "select i1 %flag, double" in by_size
    assert by_flag.count("select i1 %flag, i64") == 2
    assert "uitofp" not in by_flag


def test_it_computes_the_same_down_to_the_sign_of_zero(rewritten):
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine()
    with llvm.create_mcjit_compiler(rewritten, machine) as engine:
        shape = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64, ctypes.c_double)
        by_flag = shape(engine.get_function_address("by_flag"))
        assert by_flag(1, 3.5) == 2.5
        assert (by_flag(0, 3.5), math.copysign(1, by_flag(0, 3.5))) == (0, -1)
