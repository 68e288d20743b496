"""Requests as lines of JSON, for checking against Discord's OpenAPI description."""

import orjson

RECORD_VARIABLE = "WIRE_RECORD"


def record(path, received, request, query, files):
    line = {
        "method": request.method,
        "path": request.path,
        "query": query,
        "body": request.body,
        "content_type": received.header(b"content-type"),
        "had_body": bool(received.content),
        "user_agent": received.header(b"user-agent") or None,
        "parts": [(field, name) for field, name, _ in files],
    }
    # One unbuffered append, so that the lines of parallel test workers do not mix.
    with path.open("ab", buffering=0) as file:
        file.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
