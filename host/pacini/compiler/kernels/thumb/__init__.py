"""Compiles the kernels to Thumb code, which is smaller and several times faster than viper.

`lower` simplifies a kernel, `codegen` turns it into assembly, `assembler` encodes that, and `link`
joins the kernels into one program. The code uses only the instructions of a Cortex-M0+. Arguments
go on the stack, the result comes back in r0, and a function may overwrite only r0, r1 and r12.
"""
