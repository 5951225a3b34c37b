"""Which releases each service runs. A diagnosis prefers them when its log points to no other."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from django.db import transaction

from errorkb.catalog.models import CatalogState, Deployment, Release
from errorkb.catalog.releases import pin_release
from errorkb.errors import InputError
from errorkb.text import shorten

DEFAULT = "default"
# billing-eu.2
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,99}")

# Package name to version.
Pins = Mapping[str, str]


class MovedPin(NamedTuple):
    package: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.package} {self.before} to {self.after}"


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name.lower()):
        raise InputError(
            f"{shorten(name, 100)!r} cannot name a deployment: "
            "use up to 100 letters, digits, '.', '_' and '-'"
        )
    return name.lower()


def name_for(package: str) -> str:
    """A deployment's name from a package's: `@acme/billing` gives `acme-billing`."""
    name = re.sub(r"[^a-z0-9._]+", "-", package.lower()).strip("._-")[:100]
    return name if name not in ("", DEFAULT) else "project"


def names() -> list[str]:
    """All but the default one."""
    return list(Deployment.objects.values_list("name", flat=True))


def pins_of(name: str | None) -> Pins:
    """Raises InputError if there is no such deployment. No name means the default one."""
    if is_default(name):
        pinned = Release.objects.scanned().filter(deployed=True)
        return dict(pinned.values_list("package", "version"))
    return dict(_existing(name or "").pins)


def is_default(name: str | None) -> bool:
    return not name or name.lower() == DEFAULT


@transaction.atomic
def pin_all(name: str, pins: Pins, *, only_these: bool = False) -> list[MovedPin]:
    """Makes the deployment if it is new. The default one always keeps its other pins."""
    if is_default(name):
        before = pins_of(DEFAULT)
        _pin_as_default({p: version for p, version in pins.items() if before.get(p) != version})
        return moves(before, pins)
    state = CatalogState.locked()
    deployment = Deployment.objects.get_or_create(name=checked_name(name))[0]
    before, after = deployment.pins, dict(pins) if only_these else {**deployment.pins, **pins}
    if after != before:
        deployment.pins = after
        deployment.save()
        state.count_edit()
    return moves(before, after)


@transaction.atomic
def share_with_default(name: str, pins: Pins) -> None:
    """Call it before `pin_all`. A site with one service then never has to name a deployment.

    A default pin is set where there is none, and moved only if this deployment alone runs it.
    """
    default = pins_of(DEFAULT)
    everyones = dict(Deployment.objects.values_list("name", "pins"))

    def runners(package: str) -> list[str]:
        return [
            each for each, theirs in everyones.items() if theirs.get(package) == default[package]
        ]

    pin_all(DEFAULT, {p: v for p, v in pins.items() if p not in default or runners(p) == [name]})


@transaction.atomic
def set_pin(name: str, package: str, version: str | None) -> None:
    """Of a named deployment. No version unpins the package."""
    if version is None:
        pin_all(name, {p: v for p, v in pins_of(name).items() if p != package}, only_these=True)
    else:
        pin_all(name, {package: version})


@transaction.atomic
def remove(name: str) -> None:
    """Its releases stay in the catalog."""
    if is_default(name):
        raise InputError("the default deployment cannot be removed; unpin its releases instead")
    state = CatalogState.locked()
    _existing(name).delete()
    state.count_edit()


def moves(before: Pins, after: Pins) -> list[MovedPin]:
    changed = (p for p in sorted(after) if before.get(p, after[p]) != after[p])
    return [MovedPin(package, before[package], after[package]) for package in changed]


def _pin_as_default(pins: Pins) -> None:
    for release in Release.objects.scanned().defer("options") if pins else ():
        if pins.get(release.package) == release.version:
            pin_release(release)


def _existing(name: str) -> Deployment:
    if deployment := Deployment.objects.filter(name=checked_name(name)).first():
        return deployment
    known = shorten(", ".join([DEFAULT, *names()]), 300)
    raise InputError(f"no deployment is named {name!r}; there are: {known}")
