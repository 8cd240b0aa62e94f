import pytest

from clear_handoff.history import retelling
from clear_handoff.history.masking import mask
from clear_handoff.hosts.protocols import Entry, Role

NOISE = "a1B2c3D4" * 4  # joined at run time, so that no scanner takes this file for a leak


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        *(
            (f"use {prefix}{{}} here", NOISE)
            for prefix in ("sk-ant-api03-", "ghp_", "xoxb-", "AIza", "sk_live_", "hf_")
        ),
        ("AKIA{}", "A" * 16),
        ("eyJhbGciOiJIUzI1.{}.sig", NOISE),
        ("-----BEGIN RSA PRIVATE KEY-----\n{}\n", NOISE),
        ("postgres://app:{}@db/main", "p@ss"),
        ("Authorization: Basic {}", "dXNlcjpwYXNz"),
        ("send Bearer {}", NOISE),
        ("curl -u admin:{} x", "swordfish"),
        ("https://hooks.slack.com/services/T0/B0/{}", NOISE),
        *((f"{name}={{}}", "swordfish") for name in ("DB_PASS", "STRIPE_KEY", "SECRET_KEY_BASE", "x?token", "apiKey")),
        ('{{"client_secret": "{}"}}', "two words"),
        ("**Password:** {} for now", "swordfish"),
        ("token: {}", "swordfish"),
        ("the password is {}", "hunter2"),
        ("my password is {}", "correcthorsebatterystaple"),
        ("set the password to '{}'", "swordfish"),
        ("--api-key {}", NOISE),
        ("密码：{}", "swordfish"),
    ],
)
def test_credentials_are_masked(text, secret):
    masked = mask(text.format(secret))
    assert "[masked]" in masked and not any(word in masked for word in secret.split())


@pytest.mark.parametrize(
    "text",
    [
        "The password is wrong, and the token expires in 2027.",
        "One secret: we never cache. Credentials: see the vault.",
        "Ask the secretary: Ann. Go passwordless: yes.",
        "max_tokens=4096, tokenizer=bert, and the token `IDENT`",
        "if token == expected",
        "Basic HTML5-based pages, for the bearer of news",
        "sk-learn-compatible-estimators, npm_config_registry_url, task-1234567890abcdefgh",
        "https://example.com:8080/a@b and docker run -u 1000:1000",
        "commit 0123456789abcdef0123456789abcdef01234567",
    ],
)
def test_prose_is_not_masked(text):
    assert mask(text) == text


@pytest.mark.parametrize("middle", ["log line\n", "没有空格"])
def test_a_long_message_keeps_both_ends(middle):
    short = retelling.shorten(f"START{middle * 9000}END password=swordfish", 300)
    assert short.startswith("START") and short.endswith("END password=[masked]") and len(short) < 310


def test_the_users_words_and_the_newest_are_first_in_line(tmp_path):
    entries = [
        Entry(role, "", f"{role.value.lower()}-{age} " + "x" * 200)
        for age in range(12)
        for role in (Role.AGENT, Role.USER)
    ]
    story = retelling.retell(str(tmp_path), entries, 3800)
    assert len(story) <= 3800
    assert all(f"user-{age} " in story for age in range(12))
    assert story.index("user-11") < story.index("user-0") < story.index("agent-0") and "agent-11" not in story
