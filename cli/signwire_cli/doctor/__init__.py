"""Finds faults in the set-up, by the services' own checks. See docs/troubleshooting.md."""
