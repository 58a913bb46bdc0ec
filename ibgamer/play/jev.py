"""Jev, the hosted text engine, or any server of its protocol."""

from ibgamer.play.engines import Engine

JEV = Engine("jev")
