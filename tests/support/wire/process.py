"""A bot as its own process, pointed at the wire."""

import os
import signal
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.support.wire.launcher import CLOCK_VARIABLE, MOVABLE_TIME_VARIABLE, SEED_VARIABLE, TLS_VARIABLE
from tests.support.wire.waiting import until

LAUNCHER = Path(__file__).with_name("launcher.py")
BOT_SCRIPT = Path(__file__).parents[3] / "bot.py"


class BotProcess:
    """Runs `script` in `cwd`. The output of every run is appended to `cwd/output.log`.

    `env` is added to this process's environment, and a value of None removes the variable.
    `clock_skew` is how many seconds its system clock is ahead. Give it, if only as 0, to use `jump_clock`.
    On a wire with `movable_time` that is not needed, and both of its clocks follow the wire's.
    As a context manager it starts the bot, waits until it is connected, and kills it at the end.
    """

    def __init__(self, wire, cwd, script=BOT_SCRIPT, *, args=(), env=None, clock_skew=None, python=sys.executable):
        self.wire = wire
        self.cwd = Path(cwd)
        self.script = Path(script).resolve()
        self.args = args
        self.python = python
        self.env = {"DISCORD_TOKEN": wire.token, "PYTHONUNBUFFERED": "1", **(env or {})}
        self.output_path = self.cwd / "output.log"
        self.clock_skew = clock_skew
        self._clock_path = self.cwd / "wire-clock"
        self._follows_clock = False
        self._process = None
        self._needs_closing = False
        self._earlier_logins = 0
        wire.bots.append(self)

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_):
        await self.close()

    @property
    def pid(self):
        return self._process.pid

    @property
    def exit_code(self):
        """None while it runs, and minus the signal's number if one ended it."""
        return self._process.poll()

    @property
    def is_working(self):
        """Whether one of its threads runs, or waits for a core or the disk. Only Linux tells."""
        if not self._process or self.exit_code is not None:
            return False
        with suppress(OSError):  # a thread has ended meanwhile
            stats = Path(f"/proc/{self.pid}/task").glob("*/stat")
            return any(stat.read_bytes().rpartition(b") ")[2][:1] != b"S" for stat in stats)
        return True

    @property
    def output(self):
        return self.output_path.read_text(encoding="utf-8", errors="replace")

    async def start(self, *, wait=True):
        """Start it, after killing whatever is left of its last run."""
        await self.close()
        self._earlier_logins = self.wire.gateway.logins
        command = [self.python, "-P", LAUNCHER, self.wire.port, self.script, *self.args]
        # The machine's own proxy could not reach the wire, and its exceptions would bypass a test's.
        inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        env = {name: str(value) for name, value in (inherited | self.env).items() if value is not None}
        env[SEED_VARIABLE] = next(self.wire.bot_seeds)
        self._follows_clock = self.clock_skew is not None or self.wire.movable_time
        if self.wire.movable_time:
            env[MOVABLE_TIME_VARIABLE] = "1"
        if self.wire.authority:
            trusted = (self.cwd / "wire-authority.pem").resolve()
            self.wire.authority.cert_pem.write_to_path(trusted)
            env |= {TLS_VARIABLE: "1", "SSL_CERT_FILE": str(trusted)}
        if self._follows_clock:
            self.write_clock()
            env[CLOCK_VARIABLE] = str(self._clock_path.resolve())
        with self.output_path.open("ab") as output:
            self._process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._needs_closing = True
        if wait:
            await self.wait_connected()

    def jump_clock(self, seconds):
        """Move its system clock at once, and for later runs too. Its monotonic clock and the wire's stay."""
        if self._process and self.exit_code is None and not self._follows_clock:
            raise RuntimeError("The bot was started without a clock_skew, so its clock cannot be moved")
        self.clock_skew = (self.clock_skew or 0) + seconds
        self.write_clock()

    async def wait_connected(self, timeout=60):
        """Wait until every shard has logged in. That is before discord.py's `on_ready`."""

        def connected():
            if self.exit_code is not None:
                raise RuntimeError(f"The bot exited with {self.exit_code}:\n{self.output[-4000:]}")
            return self.wire.gateway.all_connected(after_login=self._earlier_logins)

        await until(connected, timeout)

    async def wait_exit(self, timeout=30):
        await until(lambda: self.exit_code is not None, timeout)
        return self.exit_code

    async def kill(self):
        """`kill -9`. Like the real thing, it spares the bot's workers."""
        self._process.kill()
        return await self.wait_exit()

    async def terminate(self):
        self._process.terminate()
        return await self.wait_exit()

    async def interrupt(self):
        """Ctrl-C, which a terminal sends to the bot's workers too."""
        os.killpg(self.pid, signal.SIGINT)
        return await self.wait_exit()

    async def restart(self):
        await self.kill()
        await self.start()

    async def close(self):
        """Kill the bot and its workers."""
        if self._needs_closing:
            self._needs_closing = False
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            await self.wait_exit()

    def write_clock(self):
        ahead = self.wire.clock.ahead
        self._clock_path.touch()
        with self._clock_path.open("r+b") as file:  # not truncated, since the bot has it mapped
            file.write(struct.pack("dd", ahead + (self.clock_skew or 0), ahead))
