"""Reads the bus, and what pages and apps send. Serves the page, the WebSocket and HTTP."""
