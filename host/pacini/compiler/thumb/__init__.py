"""The kernels as Thumb code, for Arm boards: several times faster than viper, and smaller.

It keeps to the instructions of a Cortex-M0+. Arguments go on the stack, the result comes back in
r0, and a function may spoil only r0, r1 and r12.
"""
