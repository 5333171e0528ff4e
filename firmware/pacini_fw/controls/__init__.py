"""The work behind the methods of `Pacini` that most programs never call.

A board leaves these modules in flash until one of those methods is first called.
"""
