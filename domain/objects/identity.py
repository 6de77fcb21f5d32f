"""UIDs and generated names, made from bytes that the caller draws."""

UID_BYTES, SUFFIX_BYTES = 16, 5
_LONGEST_PREFIX = 63 - SUFFIX_BYTES
# No vowels, so that no word appears by chance.
SUFFIX_ALPHABET = "bcdfghjklmnpqrstvwxz2456789"


def format_uid(random: bytes) -> str:
    """A version 4 UUID."""
    digits = random.hex()
    variant = "89ab"[random[8] & 3]
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-{variant}{digits[17:20]}-{digits[20:32]}"


def generated_name(prefix: str, random: bytes) -> str:
    suffix = "".join(SUFFIX_ALPHABET[byte % len(SUFFIX_ALPHABET)] for byte in random)
    return prefix[:_LONGEST_PREFIX] + suffix
