"""Follows a program's start-up through its syntax trees, with one command's values.

A guard alone cannot say whether a launch fails. The program may rewrite the value first, or never
reach the guard. So the walk goes from the entry point in the program's own order. Nothing is
imported, compiled or executed, and whatever depends on the machine is an unknown value.
"""
