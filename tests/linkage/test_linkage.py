"""Missing classes and methods, against jars that the tests write."""

import shutil
import struct
import subprocess
import zipfile

import pytest

from errorkb.catalog.diagnosis import diagnose
from errorkb.ecosystems import Pin
from errorkb.ecosystems.errors import FetchError, UnknownPackageError
from errorkb.ecosystems.fetching import maven_client
from errorkb.history.options import LookupOptions
from errorkb.linkage.advice import fix_for
from errorkb.linkage.class_files import Presence, presence
from errorkb.linkage.members import MissingMember, missing_member
from errorkb.linkage.search import MemberSearch, MemberSpan

START = MissingMember("com/acme/kiln/Kiln", "start", "(I[Ljava/lang/String;)V")
NEW = MissingMember("com/acme/kiln/Kiln$Door", "<init>", "()V")
VERSIONS = [f"1.{minor}" for minor in range(60)]
ARTIFACT = "com.acme.kiln:kiln-core"
LOG = """\
Exception in thread "main" java.lang.NoSuchMethodError: 'void com.acme.kiln.Kiln.start(int, java.lang.String[])'
\tat org.other.Firing.begin(Firing.java:12) ~[firing-2.0.jar:2.0]
\tat com.acme.kiln.Studio.open(Studio.java:5) ~[kiln-core-1.3.jar:1.3]
"""  # noqa: E501


@pytest.mark.parametrize(
    ("error", "message", "member"),
    [
        ("NoSuchMethodError", "'void com.acme.kiln.Kiln.start(int, java.lang.String[])'", START),
        ("NoSuchMethodError", "com.acme.kiln.Kiln.start(I[Ljava/lang/String;)V", START),
        ("NoSuchMethodError", "com.acme.kiln.Kiln$Door: method 'void <init>()' not found", NEW),
        ("NoSuchMethodError", "com.acme.kiln.Kiln$Door: method <init>()V not found", NEW),
        ("NoClassDefFoundError", "com/acme/kiln/Kiln", MissingMember(START.owner)),
        ("ClassNotFoundException", "com.acme.kiln.Kiln", MissingMember(START.owner)),
        ("NoClassDefFoundError", "Could not initialize class com.acme.kiln.Kiln", None),
        ("NoClassDefFoundError", "com/acme/Kiln (wrong name: com/acme/kiln/Kiln)", None),
        ("IllegalStateException", "com.acme.kiln.Kiln", None),
    ],
)
def test_each_jvms_wording_names_the_member(error, message, member):
    assert missing_member(f"java.lang.{error}", message) == member


def test_a_member_is_shown_as_java_spells_it():
    assert (str(START), str(NEW)) == ("Kiln.start(int, String[])", "new Kiln.Door()")


@pytest.mark.skipif(not shutil.which("javac"), reason="needs the javac program")
def test_javacs_classes_are_read_with_what_they_inherit(tmp_path):
    (tmp_path / "Kiln.java").write_text(
        "package com.acme.kiln; interface Hot { default void start(int n, String... s) {} }"
        "class Base { Base() {} Base(int n) {} }"
        "class Kiln extends Base implements Hot { long big = 1L << 40; double d = 0.5;"
        '  Runnable r = () -> System.out.println("a" + big); static class Door {} }'
    )
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-d", "out", "Kiln.java"], cwd=tmp_path)
    jar = shutil.make_archive(tmp_path / "kiln", "zip", tmp_path / "out")
    absent = [
        START._replace(descriptor="(I)V"),
        MissingMember(START.owner, "<init>", "(I)V"),
        MissingMember("com/acme/kiln/Oven"),
    ]
    assert {presence(jar, m) for m in (START, NEW, MissingMember(NEW.owner))} == {Presence.PRESENT}
    assert {presence(jar, member) for member in absent} == {Presence.ABSENT}
    assert presence(tmp_path / "Kiln.java", START) == Presence.UNKNOWN


def class_file(method):
    texts = b"".join(struct.pack(">BH", 1, len(t)) + t.encode() for t in (method, START.descriptor))
    # No supertype and no field; one method, named by the two texts.
    return bytes(8) + struct.pack(">H", 3) + texts + struct.pack(">10H", *[0] * 5, 1, 0, 1, 2, 0)


@pytest.fixture
def publish(monkeypatch, tmp_path):
    """Gives the list of the versions that are fetched."""

    def publish(having, missing=(), failure=None):
        def jar(version):
            fetched.append(version)
            if failure or version in missing:
                return failure or UnknownPackageError("absent")
            with zipfile.ZipFile(tmp_path / f"{version}.jar", "w") as file:
                method = "start" if version in having else "other"
                file.writestr(f"{START.owner}.class", class_file(method))
            return tmp_path / f"{version}.jar"

        fetched = []
        monkeypatch.setattr(maven_client, "versions", lambda request: VERSIONS)
        monkeypatch.setattr(maven_client, "fetch_jars", lambda rs: {r: jar(r.version) for r in rs})
        return fetched

    return publish


@pytest.mark.parametrize(
    ("having", "running", "span"),
    [
        (VERSIONS[17:], "1.3", ("1.17", "1.59", "1.16", "")),
        (VERSIONS[:42], "1.50", ("1.0", "1.41", "", "1.42")),
        (VERSIONS[20:27], "", ("1.20", "1.26", "1.19", "1.27")),
        (VERSIONS[:10] + VERSIONS[40:], "1.20", ("1.40", "1.59", "1.39", "")),
        ([], "1.3", None),
    ],
)
def test_both_ends_are_confirmed_from_few_jars(publish, tmp_path, having, running, span):
    fetched = publish(having)
    artifact = Pin("maven", ARTIFACT, running)
    assert MemberSearch(artifact, START, tmp_path).span() is None
    MemberSearch(artifact, START, tmp_path).look_online(print)
    assert MemberSearch(artifact, START, tmp_path).span() == span
    assert len(set(fetched)) == len(fetched) < 25


def test_a_release_without_a_jar_is_passed_over(publish, tmp_path):
    publish(VERSIONS[17:], missing=["1.17", "1.59"])
    search = MemberSearch(Pin("maven", ARTIFACT), START, tmp_path)
    search.look_online(print)
    assert search.span() == ("1.18", "1.58", "1.16", "")


@pytest.mark.parametrize(
    ("member", "running", "kind", "version", "words"),
    [
        (START, "1.3", "upgrade", "1.20", "from 1.20 to 1.26"),
        (START, "1.30", "pin", "1.26", "the last release that has"),
        (START, "", "pin", "1.26", "the last release that has"),
        (START, "1.22", "pin", "1.22", "another copy"),
        (MissingMember(START.owner), "1.22", "install", "1.22", "not on the class path"),
    ],
)
def test_the_fix_depends_on_the_running_release(member, running, kind, version, words):
    span = MemberSpan("1.20", "1.26", "1.19", "1.27")
    fix = fix_for(member, Pin("maven", ARTIFACT, running), span)
    assert (fix.kind, fix.requirements) == (kind, (f"{ARTIFACT}:{version}",))
    assert words in fix.text


def test_a_diagnosis_looks_only_when_asked_and_then_remembers(publish, db):
    publish([], failure=FetchError("timed out"))
    assert "were not all read: timed out" in diagnose(LOG, lookup=LookupOptions(True)).notes[-1]
    fetched = publish(VERSIONS[17:])
    assert (diagnose(LOG).answers[0].fixes, fetched) == ((), [])
    (fix,) = diagnose(LOG, lookup=LookupOptions(online=True)).answers[0].fixes
    assert fix.text.startswith(f"Upgrade {ARTIFACT} from 1.3 to 1.17 or newer")
    assert diagnose(LOG).answers[0].fixes == (fix,)
