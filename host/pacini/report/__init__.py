"""One self-contained HTML page about a training."""
