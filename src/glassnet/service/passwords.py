"""Password hashing, within fixed memory however many people log in at once."""

import secrets
import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from glassnet.errors import InputError

SHORTEST, LONGEST = 8, 200
AT_ONCE = 2

_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)  # Argon2id, 19 MiB a hash
_slots = threading.BoundedSemaphore(AT_ONCE)


def hash_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise InputError(f"The password has {len(password)} characters. Use {SHORTEST} to {LONGEST}.")
    with _slots:
        return _hasher.hash(_as_bytes(password))


def is_password(password: str, stored_hash: str | None) -> bool:
    """With no stored hash the answer is no, and takes just as long."""
    expected = stored_hash or _nobodys_hash()
    try:
        with _slots:
            return _hasher.verify(expected, _as_bytes(password))
    except VerificationError:
        return False


@cache
def _nobodys_hash() -> str:
    return hash_password(secrets.token_hex())


def _as_bytes(password: str) -> bytes:
    """An accented letter is the same password whichever way a keyboard composes it."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
