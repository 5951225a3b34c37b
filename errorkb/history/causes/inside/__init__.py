"""A library that fails inside itself, by accident or on purpose.

A library also fails on bad input, and then no release helps. So a release is proposed only where
something rules the input out; otherwise the answer only says what changed, and when.
"""

from errorkb.history.causes.inside.accidents import accident
from errorkb.history.causes.inside.callers import forbidden_pair, outdated_caller
from errorkb.history.causes.inside.checks import deliberate_check
from errorkb.history.causes.inside.scene import Scene
from errorkb.history.conclusion import Conclusion
from errorkb.history.investigation import Investigation


def inside_library(case: Investigation) -> Conclusion | None:
    if not (scene := Scene.of(case)):
        return None
    if found := forbidden_pair(scene):
        return found
    if not scene.is_deliberate:
        return outdated_caller(scene) or accident(scene)
    check = deliberate_check(scene)
    return check if check and check.fixes else outdated_caller(scene) or check
