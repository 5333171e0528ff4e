"""Learning on the board, and keeping what was learned."""
