"""Encoding a result as JSON, whatever text it holds."""

from msgspec import Struct, json, structs

from arena.messages import storable


def json_text(stored: Struct) -> bytes:
    try:
        return json.encode(stored)
    except UnicodeEncodeError:  # rare, and escaping is slow
        return json.encode(_escaped(stored))


def _escaped(value: object) -> object:
    if isinstance(value, Struct):
        fields = {name: _escaped(each) for name, each in structs.asdict(value).items()}
        return structs.replace(value, **fields)
    if isinstance(value, dict):
        return {_escaped(key): _escaped(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_escaped, value))
    return storable(value) if isinstance(value, str) else value
