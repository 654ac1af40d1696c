"""The only package that touches ZeroMQ. It moves typed messages, and counts those that it drops."""

from signwire.bus.broker import BrokerLink
from signwire.bus.peer import PeerLink
from signwire.bus.sockets import Link

__all__ = ["BrokerLink", "Link", "PeerLink"]
