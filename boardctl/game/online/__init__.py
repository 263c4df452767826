"""Online play in the core: a game that a server keeps, what can be asked of it, and when a move is sent."""
