"""Which reader a file needs."""

from gamelearn.reading.audit import Source
from gamelearn.reading.formats.delimited import read_delimited
from gamelearn.reading.formats.sheet import Sheet, Wanted
from gamelearn.reading.settings import DataSettings
from gamelearn.study.text import decode


def read_sheet(source: Source, data: DataSettings, wanted: Wanted) -> Sheet:
    return read_delimited(source.name, decode(source.path.read_bytes(), source.name, data.encoding), wanted)
