"""Hides who someone is: the name of their home folder, and their e-mail address."""

import re

# /home/ada, /mnt/home/ada, -I/home/ada, /nfs/users/ada, C:\Users\Ada L\. Not app/home/views.py
_HOME = re.compile(
    r"(?P<root>(?:(?<![\w./\]-])|(?<=\\n)|(?<=-[A-Za-z])|(?<=file://)|(?<=-isystem))"
    r"(?:(?:/(?!app/|src/|api/)[\w.-]{1,30}){0,3}?/(?:home\d{0,2}|homes|Users)"
    r"|/(?:data|nfs|mnt|scratch|gpfs|lustre)/users)/"
    r"|(?i:[A-Z]:(?:\\++|/)Users(?:\\++|/)))"
    r"[\w.@-]++(?: \w++(?=\\))?(?<!\.py)(?<!\.js)(?<!\.html)"
)
# ada@example.org, ada%40example.org. Not git@github.com, icon@2x.png or getty@tty1.service
_EMAIL = re.compile(
    r"(?:(?<![\w.+\\-])|(?<=\\[nt]))(?<!://)(?!git@)(?:[\w.+-]|%2B){1,64}+(?:@|%40)"
    r"(?:[A-Za-z0-9-]{1,63}+\.){1,8}(?!(?:js|py|png|service)\b)[A-Za-z]{2,24}+(?![\w-])"
)


def without_people(text: str) -> str:
    text = _HOME.sub(r"\g<root>[user]", text)
    return _EMAIL.sub("[email]", text) if "@" in text or "%40" in text else text
