import json


def id_in(export):
    first = json.loads(export.read_bytes().partition(b"\n")[0])
    return first.get("game") or first["tournament"]


def holds(now, then):
    """Later releases may add fields, at any depth."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then
