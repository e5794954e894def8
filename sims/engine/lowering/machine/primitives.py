"""The instructions that routines are made of. They exist only compiled, as the LLVM code in `INSTRUCTIONS`."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
INSTRUCTIONS: dict[Callable[..., Any], str] = {}

DECLARATIONS = """
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @llvm.stacksave.p0()
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctlz.i64(i64, i1)
declare i64 @llvm.fptosi.sat.i64.f64(double)
"""


def _instruction(code: str) -> Callable[..., int]:
    """`code` reads its arguments as $0, $1 and so on, names its own values $a to $z, and leaves its result in $r."""

    def compiled_only(*args: Any) -> int:
        raise RuntimeError("An instruction runs only compiled.")

    INSTRUCTIONS[compiled_only] = code
    return compiled_only


_AT = "$p = inttoptr i64 $0 to ptr; $q = getelementptr i8, ptr $p, i64 $1; "
_IN_HEADER = "$q = getelementptr i8, ptr %c, i64 $0; "

here = _instruction("$r = ptrtoint ptr %c to i64")
get = _instruction(_IN_HEADER + "$r = load i64, ptr $q")
put = _instruction(_IN_HEADER + "store i64 $1, ptr $q")
peek = _instruction(_AT + "$r = load i64, ptr $q")
poke = _instruction(_AT + "store i64 $2, ptr $q")
peek16 = _instruction(_AT + "$a = load i16, ptr $q; $r = zext i16 $a to i64")
poke8 = _instruction(_AT + "$a = trunc i64 $2 to i8; store i8 $a, ptr $q")
poke16 = _instruction(_AT + "$a = trunc i64 $2 to i16; store i16 $a, ptr $q")
peek32 = _instruction(_AT + "$a = load i32, ptr $q; $r = zext i32 $a to i64")
poke32 = _instruction(_AT + "$a = trunc i64 $2 to i32; store i32 $a, ptr $q")
move_bytes = _instruction(
    "$p = inttoptr i64 $0 to ptr; $q = inttoptr i64 $1 to ptr; "
    "call void @llvm.memmove.p0.p0.i64(ptr $p, ptr $q, i64 $2, i1 false)"
)
move_four = _instruction(  # (to, from, at)
    "$p = inttoptr i64 $0 to ptr; $q = getelementptr i8, ptr $p, i64 $2; $s = inttoptr i64 $1 to ptr; "
    "$t = getelementptr i8, ptr $s, i64 $2; $w = load <4 x i64>, ptr $t, align 8; store <4 x i64> $w, ptr $q, align 8"
)
clear_bytes = _instruction("$p = inttoptr i64 $0 to ptr; call void @llvm.memset.p0.i64(ptr $p, i8 0, i64 $1, i1 false)")
borrow = _instruction("$p = call ptr @malloc(i64 $0); $r = ptrtoint ptr $p to i64")
give_back = _instruction("$p = inttoptr i64 $0 to ptr; call void @free(ptr $p)")
stack_top = _instruction("$p = call ptr @llvm.stacksave.p0(); $r = ptrtoint ptr $p to i64")
scratch = _instruction("$p = alloca [256 x i64]; $r = ptrtoint ptr $p to i64")
take = _instruction("$r = call i64 @take(ptr %c, i64 $0)")
call_program = _instruction(
    "$f = inttoptr i64 $0 to ptr; $a = alloca i64; $e = alloca ptr; "
    "$s = call i32 $f(ptr $a, ptr $e, i64 $1, i64 $2, i64 0, i64 0, i64 0); $r = load i64, ptr $a"
)
_FOUR = "<4 x i64>"
# (base, at, home, size, shift): of four words, it shifts those that point into `size` bytes at `home`.
move_addresses = _instruction(
    _AT
    + "".join(
        f"${name} = insertelement {_FOUR} poison, i64 ${at}, i64 0; "
        f"${name.upper()} = shufflevector {_FOUR} ${name}, {_FOUR} poison, <4 x i32> zeroinitializer; "
        for at, name in enumerate("hsd", 2)
    )
    + f"$w = load {_FOUR}, ptr $q, align 8; $t = and {_FOUR} $w, splat (i64 7); "
    f"$i = icmp eq {_FOUR} $t, splat (i64 1); "
    f"$o = sub {_FOUR} $w, $H; $j = icmp ult {_FOUR} $o, $S; $k = and <4 x i1> $i, $j; $m = add {_FOUR} $w, $D; "
    f"$n = select <4 x i1> $k, {_FOUR} $m, {_FOUR} $w; store {_FOUR} $n, ptr $q, align 8"
)


def _eight_compared(how: str) -> Callable[..., int]:
    """(base, at, word) gives a bit for each of eight words."""
    return _instruction(
        f"{_AT}$w = load <8 x i64>, ptr $q, align 8; $a = insertelement <8 x i64> poison, i64 $2, i64 0; "
        "$b = shufflevector <8 x i64> $a, <8 x i64> poison, <8 x i32> zeroinitializer; "
        f"$c = icmp {how} <8 x i64> $w, $b; $m = bitcast <8 x i1> $c to i8; $r = zext i8 $m to i64"
    )


which_equal, which_less, which_greater = map(_eight_compared, ("eq", "slt", "sgt"))
trailing_zeros = _instruction("$r = call i64 @llvm.cttz.i64(i64 $0, i1 false)")
is_below = _instruction("$a = icmp ult i64 $0, $1; $r = zext i1 $a to i64")
pick = _instruction("$a = icmp ne i64 $0, 0; $r = select i1 $a, i64 $1, i64 $2")
shift_down = _instruction("$r = lshr i64 $0, $1")
remainder = _instruction("$r = srem i64 $0, $1")
quotient = _instruction("$r = sdiv i64 $0, $1")
count_ones = _instruction("$r = call i64 @llvm.ctpop.i64(i64 $0)")
leading_zeros = _instruction("$r = call i64 @llvm.ctlz.i64(i64 $0, i1 false)")
high_product = _instruction(
    "$a = zext i64 $0 to i128; $b = zext i64 $1 to i128; $c = mul i128 $a, $b; "
    "$d = lshr i128 $c, 64; $r = trunc i128 $d to i64"
)

# These see a float as its bits.
float_of = _instruction("$a = sitofp i64 $0 to double; $r = bitcast double $a to i64")
whole_of = _instruction("$a = bitcast i64 $0 to double; $r = call i64 @llvm.fptosi.sat.i64.f64(double $a)")
_FLOATS = "$a = bitcast i64 $0 to double; $b = bitcast i64 $1 to double; "
float_is_less = _instruction(_FLOATS + "$c = fcmp olt double $a, $b; $r = zext i1 $c to i64")
float_is_equal = _instruction(_FLOATS + "$c = fcmp oeq double $a, $b; $r = zext i1 $c to i64")


def inlined(routine: F) -> F:
    routine.is_inlined = True  # type: ignore[attr-defined]
    return routine


def outlined(routine: F) -> F:
    """Mark a routine that is rare or large, so that its callers stay small."""
    routine.is_outlined = True  # type: ignore[attr-defined]
    return routine
