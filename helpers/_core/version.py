"""The version of the course."""

VERSION = "0.3.0"
