"""Speed, endurance and coverage, each measured beside its peer in one run."""
