"""Each ring's coefficients in SIMD words, and their multiplication by constants."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from asmgen.maths.rings import MLDSA, MLKEM, Ring, centred
from asmgen.simd.routine import Routine, Value

WORD = 2**32


class Arithmetic(ABC):
    ring: Ring
    factor: int  # that a product of two variables carries
    stored_bound: int  # on what memory can hold
    per_word: int  # coefficients

    def __init__(self, r: Routine) -> None:
        self.r = r
        r.set_modulus(self.ring.q)

    def split(self, stored: Value) -> list[Value]:
        """A value for each coefficient of a word."""
        return [stored]

    def join(self, values: Sequence[Value]) -> Value:
        return values[0]

    def prepared(self, constant: int) -> tuple[int, int]:
        """The constant over the factor, and that times 1/q modulo 2^32."""
        q = self.ring.q
        scaled = centred(constant * self.ring.inverse(self.factor), q)
        return scaled, scaled * pow(q, -1, WORD) % WORD

    @abstractmethod
    def encoded(self, constant: int, thrifty: bool) -> tuple[int, ...]:
        """The words that `times` takes. `thrifty` prefers fewer loads to fewer multiplications."""

    @abstractmethod
    def times(self, a: Value, constant: Sequence[Value]) -> Value: ...

    @abstractmethod
    def product_bound(self, bound: int) -> int:
        """Of `times`, for a magnitude up to `bound`."""


class Kyber(Arithmetic):
    """Two coefficients to a word in memory. Plantard's reduction, as Huang et al. make it signed.

    For x = s/q modulo 2^32, xq is s plus a multiple of 2^32. Adding 2^31/q to x first makes the
    upper word that multiple exactly, for any s of 31 bits and a sign.
    """

    ring, factor, stored_bound, per_word = MLKEM, -MLKEM.inverse(WORD), 2**15 - 1, 2

    def __init__(self, r: Routine) -> None:
        super().__init__(r)
        self._rounding = r.constant(2**31 // self.ring.q)
        self.low_half = r.constant(0xFFFF)

    def split(self, stored: Value) -> list[Value]:
        raised = self.r.op("sllvi", stored, immediate=16)
        return [self.r.op("sravi", half, immediate=16) for half in (raised, stored)]

    def join(self, values: Sequence[Value]) -> Value:
        even = self.r.op("andv", values[0], self.low_half)
        return self.r.op("xorv", even, self.r.op("sllvi", values[1], immediate=16))

    def encoded(self, constant: int, thrifty: bool) -> tuple[int, ...]:
        return self.prepared(constant)[1:]

    def times(self, a: Value, constant: Sequence[Value]) -> Value:
        return self._finish(self.r.op("mulv", a, constant[0]))

    def reduced(self, total: Value) -> Value:
        """Times the factor."""
        return self._finish(self.r.op("mulvm", total))

    def product_bound(self, bound: int) -> int:
        if (bound + 2) * (self.ring.q // 2) >= 2**31:
            raise ValueError(f"{bound} is too large to multiply")
        return (self.ring.q + 1) // 2

    def _finish(self, x: Value) -> Value:
        return self.r.op("mulvhf", self.r.op("addv", x, self._rounding))


class Dilithium(Arithmetic):
    """Signed Montgomery multiplication, which the instructions were made for."""

    ring, factor, stored_bound, per_word = MLDSA, MLDSA.inverse(WORD), 2**31 - 1, 1

    def encoded(self, constant: int, thrifty: bool) -> tuple[int, ...]:
        return self.prepared(constant)[: 1 if thrifty else 2]

    def times(self, a: Value, constant: Sequence[Value]) -> Value:
        return montgomery(self.r, a, *constant)

    def product_bound(self, bound: int) -> int:
        return bound * (self.ring.q // 2) // WORD + self.ring.q // 2 + 2


def montgomery(r: Routine, a: Value, b: Value, b_over_q: Value | None = None) -> Value:
    """ab / 2^32 modulo the q of FIX."""
    m = r.op("mulv", a, b_over_q) if b_over_q else r.op("mulvm", r.op("mulv", a, b))
    return r.op("subv", r.op("mulvh", a, b), r.op("mulvhf", m))
