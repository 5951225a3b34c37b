import base64
import json
import random
import string
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorkb.access.models import TOKEN_PREFIX
from errorkb.logs import LogInput, redact
from errorkb.logs.redaction.whole_log import secrets_of

# Made here, so that no scanner takes this file for a leak.
SECRET = "Zq7" + "x9Kp" * 8
LEAKS = [
    f"using hf_{SECRET} for the hub",
    f"Incorrect API key provided: sk-proj-{SECRET}.",
    f"remote: ghp_{SECRET}",
    f"using {TOKEN_PREFIX}{SECRET}-_a",
    f"an unlabelled {SECRET}",
    f"line one\\nhf_{SECRET}",
    f"jwt eyJhbGciOiJI.eyJzdWIi.{SECRET}",
    f"postgres://app:{SECRET}@db.internal:5432/app",
    f"redis://:p@ss/{SECRET}@cache:6379/0",
    f"https://{SECRET}@git.example.com/team/repo.git",
    f"Authorization: Bearer {SECRET}",
    f"headers={{'authorization': 'Basic {SECRET}=='}}",
    f"Cookie: theme=dark; sid={SECRET}",
    f"HF_TOKEN={SECRET} vllm serve",
    f"export AWS_SECRET_ACCESS_KEY='{SECRET}'",
    f"vllm serve --api-key {SECRET} --port 8000",
    f"Namespace(api_key=['{SECRET}'], port=8000)",
    f"x-api-key: {SECRET}",
    f"GET /file?X-Amz-Signature={SECRET}&size=2",
    f"Server=db;Uid=app;Pwd={SECRET};",
    json.dumps({"password": f'two "words" {SECRET}', "user": "app"}),
    json.dumps({"log": json.dumps({"client_secret": SECRET})}),
    json.dumps({"auth": {"accessToken": SECRET}}),
    f"-----BEGIN RSA PRIVATE KEY-----\n{SECRET}\n{SECRET}==\n-----END RSA PRIVATE KEY-----",
]
_LINES = (Path(__file__).parent / "samples/secret-shapes.txt").read_text("utf-8").splitlines()
SHAPES = [line for line in _LINES if not line.startswith("# ")]
KEYS = [
    "".join(random.Random(length).choices(alphabet, k=length))
    for alphabet, length in [(string.ascii_letters + string.digits, 24), ("0123456789abcdef", 32)]
]
PASSWORDS = ["SECRET", "hunter2", "Tr0ub4dor&3", "p@ss/w0rd#9", "k3(a)!x=9;z", "red-fox-jumps"]
HARMLESS = [
    "max_tokens=4096, eos_token='</s>', pad_token_id=0, tokenizer='acme/kiln-7b'",
    "token usage: 0.01, #new-token: 2163, api_key=None, hf_token=None",
    "expected token 'end of print statement', got 'name'",
    "The SECRET_KEY setting must not be empty.",
    'password authentication failed for user "app"',
    "Invalid credentials: the account is locked",
    "Missing bearer token",
    "Invalid token: '<|im_start|>'",
    "SyntaxError: Unexpected token 'export'",
    "additional_special_tokens=['<|vision_pad|>'], token_ids=[151643, 151645], stop_token='END_OF'",
    "MAX_INPUT_TOKENS=131072 TOKEN_BUCKET=4096 PIN_MEMORY=1",
    "PWD=/Users PASSWORD_FILE=/run/secrets/db",
    "Access denied for user 'app'@'localhost' (using password: YES)",
    'Error: secret "db-login" not found',
    "jwt.exceptions.ExpiredSignatureError: Signature has expired",
    "password: must be at least 12 characters",
    "Change `password` of `unlock` so that it is longer.",
    "    client = Client(password=db_password, api_key=os.environ['API_KEY'], token=self.token)",
    "Missing fields: ['password', 'email']",
    "--- PASS: TestLogin (0.01s)",
    "google-auth==2.29.0 next-auth@4.24.7 org.acme:kiln-auth:jar:1.2",
    "AutoModelForSeq2SeqLM Qwen/Qwen3-235B-A22B-Instruct-2507-FP8 hf_hub_download",
    "undefined symbol: _ZN3c104cuda9SetDeviceEi",
    "image kiln@sha256:" + "3f2a9c1d" * 8,
    "DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false",
    "torch==2.13.0+cu128 axios@1.12.2 @types/node@22.1.0 celery@worker1",
    "git@github.com:acme/kiln.git http://localhost:8000/v1?user=a",
    "KeyError: 'model.layers.0.weight' at commit 3f2a9c1d5e7b4a6f8091a2b3c4d5e6f708192a3b",
    "/usr/lib/python3.11/site-packages/flask-sqlalchemy-extension/home/views.py",
]


@pytest.mark.parametrize("line", LEAKS)
def test_a_secret_is_masked_and_the_lines_stay(line):
    masked = redact(line)
    assert SECRET[3:] not in masked
    assert "[redacted]" in masked
    assert masked.count("\n") == line.count("\n")
    assert redact(masked) == masked


@pytest.mark.parametrize("shape", SHAPES)
def test_a_secret_is_masked_whole_wherever_tools_print_one(shape):
    for secret in KEYS + PASSWORDS * ("§" in shape):
        text = shape.replace("§", secret).replace("¤", KEYS[0] if "§" in shape else secret)
        masked = redact(text.replace("⏎", "\n"))
        pieces = [secret[start : start + 5] for start in range(len(secret) - 4)]
        assert not [each for each in pieces if each in masked and each not in shape], masked


@pytest.mark.parametrize(
    "again",
    [
        "p@ss/w0rd#9",
        "p%40ss%2Fw0rd%239",
        "'p@ss/w…'",
        "'p@ss...rd#9'",
        base64.b64encode(b"bob:p@ss/w0rd#9").decode(),
    ],
)
def test_a_secret_is_masked_where_it_recurs_in_any_spelling(again):
    masked = redact(f"refused {again}\nDB_PW=p@ss/w0rd#9")
    assert masked.replace("'", "") == "refused [redacted]\nDB_PW=[redacted]"


def test_a_default_password_stays_where_it_is_an_ordinary_word():
    assert redact("PGPASSWORD=postgres\nno postgres") == "PGPASSWORD=[redacted]\nno postgres"


def test_secrets_are_learnt_from_the_far_end_of_a_long_log():
    routine = "".join(f"INFO #token: {n}, token usage: 0.{n}\n" for n in range(10_000))
    log = LogInput.of(f"{routine}- name: DB_PASSWORD\n  value: hunter2\n")
    assert "hunter2" in secrets_of([log])


@pytest.mark.parametrize("line", HARMLESS)
def test_versions_and_error_values_survive(line):
    assert redact(line) == line


def test_what_surrounds_a_secret_survives():
    assert redact("postgres://app:hunter2@db.internal:5432/app password=abc port=1") == (
        "postgres://app:[redacted]@db.internal:5432/app password=[redacted] port=1"
    )
    assert json.loads(redact('{"api_key": "abc", "n": 3}')) == {"api_key": "[redacted]", "n": 3}


@pytest.mark.parametrize(
    ("line", "masked"),
    [
        ('File "/home/ada/app/run.py", line 3', 'File "/home/[user]/app/run.py", line 3'),
        ("/mnt/home/jdoe -I/home/jdoe/include", "/mnt/home/[user] -I/home/[user]/include"),
        ("?to=jane.doe%40example.com", "?to=[email]"),
        ("/Users/ada.l/app", "/Users/[user]/app"),
        (r"C:\Users\Ada L\app", r"C:\Users\[user]\app"),
        (r"C:\\Users\\ada\\app", r"C:\\Users\\[user]\\app"),
        ("mail to ada+ci@example.org failed", "mail to [email] failed"),
    ],
)
def test_people_are_masked(line, masked):
    assert redact(line) == masked


@given(st.lists(st.sampled_from([*LEAKS, *HARMLESS, "\n", "'", '"', "\\", "token="])).map("".join))
def test_any_mixture_keeps_its_line_count(text):
    assert redact(text).count("\n") == text.count("\n")
