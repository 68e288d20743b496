"""Requests as lines of JSON, for checking against Discord's OpenAPI description."""

import orjson
from aiohttp import web

RECORD_VARIABLE = "WIRE_RECORD"


async def record(path, http, request):
    form = await http.post()  # already read, and empty unless the body was a form
    line = {
        "method": request.method,
        "path": request.path,
        "query": dict(http.query),
        "body": request.body,
        "content_type": http.headers.get("Content-Type", ""),
        "had_body": http.body_exists,
        "user_agent": http.headers.get("User-Agent"),
        "parts": [(name, part.filename) for name, part in form.items() if isinstance(part, web.FileField)],
    }
    # One unbuffered append, so that the lines of parallel test workers do not mix.
    with path.open("ab", buffering=0) as file:
        file.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
