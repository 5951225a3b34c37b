from tests.access.people import editor, robot

__all__ = ["editor", "robot"]
