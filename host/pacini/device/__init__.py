"""Talking to boards, physical and virtual, through the same mpremote and serial code."""
