"""Hand-written assembly for the kernels that take most cycles."""

from pacini_fw.kernels import bank_layout as layout
from pacini_fw.kernels import network_layout, resonate
from pacini_fw.kernels.bank_layout import BLOCK
from pacini_fw.kernels.sweep import ROUNDING

from .assembler import constant


def _load(register: str, value: int) -> str:
    return "\n".join(constant(register, value))


def _over_bands(name: str, band: str, *, r12: int, lr: int, exponent: int) -> str:
    """A kernel that runs the assembly `band` for each listed band, and adds its power to its sum.

    `band` starts with the band's record in r3, the bank's array in r7, and the constants `r12` and
    `lr` in those registers. It jumps to `.unsuited` if the band needs another shift. Otherwise it
    ends with the block's power in r1, the shift in r2, and r3 as it was. It must stay within the
    2 kB that a plain branch reaches, because the assembler's longer branch would overwrite lr.
    """
    return f"""
        {name}:
            push {{r2, r3, r4, r5, r6, r7, lr}}
            mov r4, r8
            mov r5, r9
            mov r6, r10
            mov r7, r11
            push {{r4, r5, r6, r7}}
            ldr r0, [sp, #44]
            ldr r1, [sp, #48]
            ldr r2, [sp, #52]
            ldr r3, [sp, #56]
            lsls r0, r0, #2
            adds r0, r0, r2
            lsls r1, r1, #2
            adds r1, r1, r2
            mov r9, r1              ; r9 marks the end of the list, and r8 walks along it.
            mov r10, r2             ; r10 is `bank`.
            mov r11, r3             ; r11 is `sums`.
            {_load("r4", r12)}
            mov r12, r4
            {_load("r4", lr)}
            mov lr, r4
            b .band
        .unsuited:
            mov r0, r8
            subs r0, #4
        .return:
            mov r1, r10
            subs r0, r0, r1
            lsrs r0, r0, #2
            pop {{r4, r5, r6, r7}}
            mov r8, r4
            mov r9, r5
            mov r10, r6
            mov r11, r7
            pop {{r2, r3, r4, r5, r6, r7, pc}}
        .band:
            ldm r0!, {{r3}}
            mov r8, r0
            mov r7, r10
            lsls r3, r3, #2
            adds r3, r3, r7
            {band}
            ; This is `wide_sums.add`. On Arm a long shift gives zero, so no shift needs a limit.
            ldr r3, [r3, #{4 * layout.SLOT}]
            lsls r3, r3, #2
            add r3, r11
            lsls r2, r2, #1
            adds r2, #{exponent}
            lsrs r1, r1, #1
            ldr r4, [r3, #0]
            ldr r5, [r3, #4]
            subs r6, r5, r2
            bmi .coarser
            lsrs r1, r6
        .aligned:
            adds r4, r4, r1
            lsrs r6, r4, #29
            bne .carry
        .summed:
            str r4, [r3, #0]
            mov r0, r8
            cmp r0, r9
            beq .finished
            b .band
        .finished:
            b .return
        .coarser:
            negs r6, r6
            lsrs r4, r6
            mov r5, r2
            str r5, [r3, #4]
            b .aligned
        .carry:
            lsrs r4, r4, #1
            adds r5, #1
            str r5, [r3, #4]
            b .summed
    """.replace(" .", f" {name}.")


def _magnitude(to: str, source: str) -> str:
    return f"asrs r6, {source}, #31\n adds {to}, {source}, r6\n eors {to}, r6"


# This jumps to `.unsuited` unless LEAST <= r4 < MOST, which is the range that the block's shift
# suits. It leaves SHIFT in r5, and HALF in r6.
_SHIFT_SUITS = f"""
    ldr r5, [r7, #{4 * layout.LEAST}]
    cmp r4, r5
    blt .unsuited
    ldr r5, [r7, #{4 * layout.MOST}]
    cmp r4, r5
    bge .unsuited
    ldr r5, [r7, #{4 * layout.SHIFT}]
    ldr r6, [r7, #{4 * layout.HALF}]
"""


def _sweep(name: str) -> str:
    def sample(step: str, trace: str = "") -> str:
        """Filter the step in the register `step`, with h in r0, the power in r1 and keep in r2."""
        return f"""
            adds r0, r0, {step}
            {trace}
            mov {step}, r0
            muls {step}, {step}
            adds r1, r1, {step}
            muls r0, r2
            add r0, r12
            asrs r0, r0, #{layout.KEEP_BITS}
        """

    # The first step is loaded into r1, so its square starts the power and need not be added.
    first = "ldm r7!, {r1, r4, r5, r6}" + sample("r1").replace("adds r1, r1, r1", "")
    three = "".join(map(sample, ("r4", "r5", "r6")))
    unrolled = first + "ldm r7!, {r4, r5, r6}".join([three] * (BLOCK // 3))
    band = f"""
            ldr r0, [r3, #{4 * layout.LEVEL}]
            {_magnitude("r4", "r0")}
            {_SHIFT_SUITS}
            adds r0, r0, r6
            asrs r0, r5
            add r0, lr
            ldr r2, [r3, #{4 * layout.KEEP}]
            ldr r6, [r3, #{4 * layout.TRACE}]
            ldr r5, [r7, #{4 * layout.COUNT}]
            subs r4, r6, r5         ; The next test holds only for a whole block with no probe.
            cmp r4, #{layout.UNREAD_TRACE - BLOCK}
            beq .unrolled
            movs r1, #0
            ldr r4, [r7, #{4 * layout.TRACE_OFFSET}]
            adds r6, r6, r4
            lsls r6, r6, #2
            adds r6, r6, r7
            lsls r5, r5, #2
            adds r5, r5, r7
            push {{r6}}
        .sample:
            ldm r7!, {{r4}}
            {sample("r4", "stm r6!, {r0}")}
            cmp r7, r5
            bne .sample
            pop {{r6}}
            mov r7, r10
            ldr r2, [r7, #{4 * layout.SHIFT}]
            str r1, [r6, #{4 * layout.TRACE_POWER}]
            str r2, [r6, #{4 * layout.TRACE_SHIFT}]
            b .swept
        .unrolled:
            {unrolled}
            ldr r2, [r7, #{4 * (layout.SHIFT - BLOCK)}]
        .swept:
            mov r4, lr
            subs r0, r0, r4
            lsls r0, r2
            str r0, [r3, #{4 * layout.LEVEL}]
    """
    return _over_bands(name, band, r12=ROUNDING, lr=-layout.STEP_BIAS, exponent=1)


def _resonate(name: str) -> str:
    # In the terms of `resonate`: r0 holds b, r1 the power, r2 e, r3 keep, r5 gain and r6 pull.
    sample = f"""
            mov r4, r0
            muls r4, r6
            add r4, lr
            asrs r4, r4, #{layout.RESONATOR_BITS}
            subs r2, r2, r4
            ldm r7!, {{r4}}
            adds r2, r2, r4
            muls r0, r3
            mov r4, r2
            muls r4, r5
            adds r0, r0, r4
            add r0, r12
            asrs r0, r0, #{layout.RESONATOR_BITS}
            mov r4, r0
            muls r4, r4
            adds r1, r1, r4
    """
    band = f"""
            ldr r0, [r3, #{4 * layout.LEVEL}]
            ldr r2, [r3, #{4 * layout.ERROR}]
            {_magnitude("r4", "r0")}
            {_magnitude("r1", "r2")}
            cmp r4, r1
            bge .larger
            mov r4, r1
        .larger:
            {_SHIFT_SUITS}
            adds r0, r0, r6
            asrs r0, r5
            adds r2, r2, r6
            asrs r2, r5
            push {{r3, r5}}
            ldr r4, [r3, #{4 * layout.TRACE}]
            ldr r5, [r3, #{4 * layout.GAIN}]
            ldr r6, [r3, #{4 * layout.PULL}]
            ldr r3, [r3, #{4 * layout.KEEP}]
            cmp r4, #{layout.UNREAD_TRACE}
            beq .unread
            ldr r1, [r7, #{4 * layout.TRACE_OFFSET}]
            adds r1, r1, r4
            subs r1, #1
            lsls r1, r1, #2         ; A sample's place in the trace is r1 past the next step.
            ldr r4, [r7, #{4 * layout.COUNT}]
            lsls r4, r4, #2
            adds r4, r4, r7         ; r4 marks the end of the steps.
            push {{r1, r4}}         ; The loop has no register to spare for these two.
            movs r1, #0
        .sample:
            {sample}
            ldr r4, [sp, #0]
            str r0, [r7, r4]
            ldr r4, [sp, #4]
            cmp r7, r4
            bne .sample
            pop {{r6, r7}}
            add r6, r10
            ldr r5, [sp, #4]
            adds r5, #{resonate.COARSER}
            str r1, [r6, #{4 * (layout.TRACE_POWER + 1)}]
            str r5, [r6, #{4 * (layout.TRACE_SHIFT + 1)}]
            b .resonated
        .unread:
            ; A short block jumps over the unrolled code for the samples that it lacks.
            ldr r4, [r7, #{4 * layout.COUNT}]
            movs r1, #{BLOCK}
            subs r4, r1, r4
            movs r1, #{2 * len(sample.strip().splitlines())}
            muls r4, r1
            movs r1, #0
            add pc, r4
            nop
            {sample * BLOCK}
        .resonated:
            pop {{r3, r5}}
            lsls r0, r5
            lsls r2, r5
            str r0, [r3, #{4 * layout.LEVEL}]
            str r2, [r3, #{4 * layout.ERROR}]
            mov r2, r5
    """
    return _over_bands(
        name, band, r12=resonate.ROUNDING, lr=resonate.PULL_ROUNDING, exponent=resonate.EXPONENT
    )


def _dot(name: str) -> str:
    """The loop's index runs up to zero, which saves a comparison."""
    return f"""
        {name}:
            push {{r2, r3, r4, r5, lr}}
            ldr r3, [sp, #20]       ; `matrix`
            ldr r1, [sp, #24]       ; `at`
            ldr r4, [sp, #28]       ; `inputs`
            ldr r2, [sp, #32]       ; `count`
            adds r1, r1, r2
            lsls r1, r1, #1
            adds r3, r3, r1         ; r3 marks the end of the row.
            movs r0, #0
            lsls r2, r2, #1
            subs r2, r0, r2
            beq {name}.done
        {name}.product:
            ldrsh r5, [r3, r2]
            ldm r4!, {{r1}}
            muls r5, r1
            adds r0, r0, r5
            adds r2, #2
            bne {name}.product
        {name}.done:
            pop {{r2, r3, r4, r5, pc}}
    """


def _products(name: str) -> str:
    """The weights are not masked out of their word, so each sum also holds all the sums above it.

    Those are taken out at the end, which is exact even if the sums have wrapped around.
    """
    bits, sums = network_layout.WEIGHT_BITS, 4 * network_layout.SUMS
    parting = "".join(
        f"""
            lsls r5, {above}, #{bits}
            subs r5, {own}, r5
            str r5, [r1, #{sums + 4 * at}]
        """
        for at, (own, above) in enumerate([("r6", "r7"), ("r7", "r0"), ("r0", "r2")])
    )
    return f"""
        {name}:
            push {{r2, r3, r4, r5, r6, r7, lr}}
            mov r4, r8
            push {{r4}}
            ldr r0, [sp, #32]       ; `listed`
            ldr r3, [sp, #36]       ; `end`
            ldr r2, [sp, #40]       ; `start`
            ldr r1, [sp, #44]       ; `net`
            ldr r4, [sp, #48]       ; `weights`
            lsls r0, r0, #2
            adds r0, r0, r1
            lsls r3, r3, #2
            adds r3, r3, r1
            mov r8, r3              ; r8 marks the end of the list, and r0 walks along it.
            lsls r2, r2, #2
            adds r2, r2, r4
            movs r6, #0             ; The four sums are in r6, r7, lr and r12.
            movs r7, #0
            mov lr, r6
            mov r12, r6
            b {name}.test
        {name}.value:
            ldm r0!, {{r5}}
            lsls r5, r5, #2
            ldr r3, [r1, r5]
            ldr r4, [r2, r5]
            lsrs r5, r4, #{3 * bits}
            muls r5, r3
            add r12, r5
            lsrs r5, r4, #{2 * bits}
            muls r5, r3
            add lr, r5
            lsrs r5, r4, #{bits}
            muls r5, r3
            adds r7, r7, r5
            muls r4, r3
            adds r6, r6, r4
        {name}.test:
            cmp r0, r8
            bne {name}.value
            mov r0, lr
            mov r2, r12
            {parting}
            str r2, [r1, #{sums + 12}]
            pop {{r4}}
            mov r8, r4
            pop {{r2, r3, r4, r5, r6, r7, pc}}
    """


_WRITERS = {
    "sweep.sweep": _sweep,
    "resonate.resonate": _resonate,
    "nearest.dot": _dot,
    "convolve.products": _products,
}
BY_HAND = {name: write(name) for name, write in _WRITERS.items()}
