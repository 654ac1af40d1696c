"""The `signwire` command and the local supervisor."""
