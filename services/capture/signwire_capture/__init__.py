"""Reads a camera, a video file or a stream. Emits frames."""
