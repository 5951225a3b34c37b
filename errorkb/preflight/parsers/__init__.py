"""Stand-ins for argparse, Click and Typer, which report every fault and not just the first."""
