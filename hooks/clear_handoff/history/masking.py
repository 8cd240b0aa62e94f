"""Taking credentials out of what was said."""

from __future__ import annotations

import re

_PASSWORD = r"(?i:pass(?:w(?:or)?d|phrase)|passwort|contraseña|密码|密碼|(?<=_)(?:pass|pwd))"
_SECRET = r"(?:(?i:secret|token(?!s|i)|credentials?|(?:api|access|private|account)[ _-]?key|密钥)|_KEY)"
_SUFFIX = r"""(?![a-z])[\w-]{0,20}["'`*]*"""  # SECRET_KEY_BASE, but not "secretary"
_NO_WORD = r"(?=\S{6})(?=\S{0,40}\d|[A-Za-z]{16})"
_CREDENTIAL = re.compile(
    rf"""
      -----BEGIN[ A-Z]*PRIVATE[ ]KEY[\s\S]*?(?:-----END[ A-Z]*-----|\Z)
    | (?<![A-Za-z0-9])(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|pypi-|whsec_|AIza|ya29\.|SG\.)
      (?=[\w-]{{0,40}}(?:\d|[A-Za-z]{{16}}))[\w-]{{16,}}(?:\.[\w-]{{16,}})?
    | (?:AKIA|ASIA)[0-9A-Z]{{16}}
    | \beyJ[\w-]{{8,}}\.[\w-]+\.[\w-]*
    | (?P<user>://[^\s/:@]{{0,99}}:)[^\s/]{{1,200}}(?=@)
    | (?P<label>
          hooks\.slack\.com/services/
        | [ ](?:-u|--user)[ ][\w.@-]{{1,99}}:(?!\d+\b)
        | (?i:authorization)["']?:[ ]*["']?(?i:bearer|basic|token)[ ]+
        | \b[Bb]earer[ ]+{_NO_WORD}
        | {_PASSWORD}{_SUFFIX}(?:[ ]*[=:：](?!=)[* ]*|(?:[ ]is|[ ]to)?[ ](?:{_NO_WORD}|(?=["'`])))
        | {_SECRET}{_SUFFIX}(?:
              [ ]*=(?!=)[ ]*
            | [ ]*[:：][* ]*(?![* ]|[A-Za-z][a-z']{{0,12}}[ ,]+\w)  # not the start of a sentence
            | (?:[ ]is)?[ ]{_NO_WORD}
          )
      )
      (?:"[^"\n]*"|'[^'\n]*'|\S+)
    """,
    re.VERBOSE,
)


def mask(text: str) -> str:
    return _CREDENTIAL.sub(lambda found: f"{found['user'] or found['label'] or ''}[masked]", text)
