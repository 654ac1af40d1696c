"""What every Signwire service shares: messages, the bus, the runner and settings."""
