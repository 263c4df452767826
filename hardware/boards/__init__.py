"""Generates the circuit-board build: `make -C hardware boards`.

`hardware/sensing.py`, `dimensions`, `catalogue`, `quadrant` and `hub` are the one description, and all else
derives from them. KiCad's module exists only in Debian's own Python, so those, `design`, `router` and
`kicad/` import nothing else from outside the standard library.
"""
