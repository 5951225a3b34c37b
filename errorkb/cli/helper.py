"""The process behind `errorkb.diagnose()`: a JSON header and a log in, a line of JSON out."""

import json
import signal
import sys

from django.db import close_old_connections

from errorkb.cli.diagnosing.asking import Asker
from errorkb.cli.diagnosing.lookup_options import is_online
from errorkb.cli.failures import FORESEEN, explain
from errorkb.history.options import LookupOptions
from errorkb.logs import LogInput


def serve() -> None:
    # The calling program handles Ctrl-C. This process ends when the caller closes the pipe.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for header in sys.stdin.buffer:
        repo, limit, online, deployment, size = json.loads(header)
        log = LogInput.of(sys.stdin.buffer.read(size))
        try:
            lookup = LookupOptions(online=is_online(online))
            reply = Asker(None, repo, (), lookup, deployment=deployment).ask([log], limit).as_json()
        except FORESEEN as error:
            reply = {"error": explain(error)}
        print(json.dumps(reply), flush=True)
        close_old_connections()
