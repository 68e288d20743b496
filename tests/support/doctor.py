import re
from contextlib import asynccontextmanager

from tests.support.wire import BotProcess


@asynccontextmanager
async def reporting(wire, folder, **how):
    process = BotProcess(wire, folder, **how)
    process.output_path = folder / "report.log"
    await process.start(wait=False)
    try:
        yield process
    finally:
        await process.close()
    assert "Traceback" not in process.output, process.output


def doctor(wire, folder, *args, **how):
    return reporting(wire, folder, args=("doctor", *args), **how)


async def examined(wire, folder, *args, **how):
    """The exit code and the report."""
    async with doctor(wire, folder, *args, **how) as process:
        return await process.wait_exit(60), process.output


def findings(report, verdict):
    """By subject, each with its remedy."""
    found = re.findall(r"(?m)^  (\S+) +([^:\n]+): (.*(?:\n {7}.*)*)", report)
    return {subject: words for its_verdict, subject, words in found if its_verdict == verdict}
