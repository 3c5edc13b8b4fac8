"""Text files, whatever saved them."""

from charset_normalizer import from_bytes

from gamelearn.errors import StudyError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    candidates = [encoding] if encoding else ENCODINGS
    text = from_bytes(data, cp_isolation=candidates, threshold=100, preemptive_behaviour=False).best()
    if text is None:
        raise StudyError(f"{name}: this is not text in {' or '.join(candidates)}. Save it as UTF-8.")
    return str(text)
