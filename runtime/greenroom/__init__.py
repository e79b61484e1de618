"""Greenroom: a cast of 3D characters that feel, look and respond."""
