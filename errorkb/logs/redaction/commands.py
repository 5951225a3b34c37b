"""Finds secrets that only a command's syntax gives away, such as `mysql -pSECRET`."""

import re
from collections.abc import Iterator

from errorkb.logs.redaction import looks, values
from errorkb.logs.redaction.spans import Span
from errorkb.logs.redaction.values import QUOTE

# Between two arguments, in a shell line or in a printed list: ' '  "', '"
_GAP = rf"(?:{QUOTE},? ?(?={QUOTE})|,? ++)"
_NEXT = rf"{_GAP}(?:{QUOTE})?"
_ARGUMENTS = r"\b[^\n|;]{0,500}?[\s'\",]"
_WORD = r"[^\s'\",]++"

# The programs that take a secret after each short flag.
_FLAGS = {
    "-p": r"login|mysql|sshpass|mongo[a-z]*|twine|rabbitmqadmin|cqlsh|oc",
    "-P": r"sqlcmd|bcp|isql|ipmitool|mosquitto_[ps]ub|zip|unzip",
    "-a": r"(?:redis|valkey)-cli",
    "-w": r"ldap(?:search|add|modify|delete|whoami|passwd)",
    "-k": r"openssl|nuget",
    "-t": r"login|snyk|codecov",
    "-c": r"snmp(?:walk|get|set|bulkwalk)",
}
# Each ends where the secret starts.
_BEFORE_SECRET = (
    *(
        rf"\b(?:{programs})(?:\b[\s'\",]|{_ARGUMENTS}){flag}(?:{_GAP}|=)"
        for flag, programs in _FLAGS.items()
    ),
    # mysql -uroot -pSECRET
    rf"\b(?:mysql\w*|mariadb[\w-]*|sshpass|login|7z[az]?|rar|unrar){_ARGUMENTS}-p(?=[^\s,])(?!{QUOTE}[,\]])",
    # curl -u admin:SECRET, smbclient -U bob%SECRET, http -a bob:SECRET
    rf"\b(?:curl|wget|https?|smbclient|etcdctl|lftp){_ARGUMENTS}"
    rf"(?:-[a-zA-Z]{{0,5}}[uU]|-a|--(?:proxy-)?user|--auth)(?:{_NEXT}|=|)"
    r"[^\s:%'\",]{0,100}[:%,](?!//| )",
    # openssl rsa -passin pass:SECRET
    rf"-pass(?:in|out|word)?{_NEXT}pass:",
    # echo SECRET | docker login --password-stdin
    r"\becho (?:-n )?(?=[^\n|]{1,500}\|[^\n]{0,200}(?:-stdin|--with-token|sudo -S|chpasswd))",
    # CREATE USER bob IDENTIFIED BY 'SECRET'
    r"(?i:\bidentified (?:with \w+ )?by )(?!\w+ )",
    # machine example.com login bob password SECRET
    r"\blogin \S+\s+password ",
    # wandb login SECRET, ngrok authtoken SECRET
    rf"\b(?:vault|wandb|cargo){_NEXT}login{_GAP}",
    # htpasswd -b users bob SECRET, rabbitmqctl add_user bob SECRET, mc alias set a URL bob SECRET
    rf"\b(?:htpasswd -\w*b\w* {_WORD}|add_user|change_password|alias set \S+ \S+) {_WORD} ",
    # smtp.login("bob", "SECRET"), HTTPBasicAuth("bob", "SECRET")
    rf"(?:\.login|\.authenticate|BasicAuth|DigestAuth)\([^\n(),]{{1,100}}, ?(?={QUOTE})",
    # PDO->__construct('mysql:host=db', 'bob', 'SECRET'), getConnection(url, "bob", "SECRET")
    r"(?:PDO(?:->__construct)?|mysqli?(?:_\w*connect|->\w+)?|getConnection|ldap_bind|ftp_login)"
    rf"\((?:'[^'\n]{{0,200}}'|[^\n,]{{1,200}}), ?[^\n(),]{{1,100}}, ?(?={QUOTE})",
    # sqlplus scott/SECRET@db, jdbc:oracle:thin:scott/SECRET@db
    r"(?:\b(?:sqlplus|expdp|impdp)(?: -\w+)* |jdbc:oracle:\w+:)\w+/(?=\S+@)",
    # Redis' and SMTP's own commands: "AUTH" "SECRET", AUTH PLAIN SECRET
    r"\bAUTH(?:\" (?:\"\w+\" )?(?=\")| (?:PLAIN|LOGIN|XOAUTH2) )|::add-mask::",
)
_COMMAND = re.compile("|".join(_BEFORE_SECRET))


def command_secrets(text: str) -> Iterator[Span]:
    for found in _COMMAND.finditer(text):
        if span := values.value_at(text, found.end()):
            start, end = span
            if found[0].endswith("/"):
                end = start + len(text[start:end].rsplit("@", 1)[0])
            if not (text.startswith("-", start) or looks.is_harmless(text[start:end])):
                yield start, end
