"""A bot as its own process, pointed at the wire."""

import multiprocessing
import os
import signal
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.support.wire.launcher import CLOCK_VARIABLE, MOVABLE_TIME_VARIABLE, SEED_VARIABLE, TLS_VARIABLE, main_in_fork
from tests.support.wire.waiting import until

LAUNCHER = Path(__file__).with_name("launcher.py")
BOT_SCRIPT = Path(__file__).parents[3] / "bot.py"
SECONDS_BETWEEN_SHARDS = 5  # which discord.py waits from one login to the next

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["tests.support.wire.preload"])


def _is_setting(variable):
    """The bot reads these as it runs. Python or a library may read any other while it is imported."""
    name = variable.upper()
    return name == "HOME" or name.startswith(("DISCORD_", "DIMNJAK_")) or name.endswith("_PROXY")


def _read(path):
    """This is polled, and `Path.read_bytes` takes several times as long."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 4096)
    finally:
        os.close(descriptor)


def _is_working(pid):
    threads = [thread.path for thread in os.scandir(f"/proc/{pid}/task")]
    if any(_read(f"{thread}/stat").rpartition(b") ")[2][:1] in b"RD" for thread in threads):
        return True
    return any(_is_working(int(child)) for thread in threads for child in _read(f"{thread}/children").split())


class BotProcess:
    """Runs `script` in `cwd`. The output of every run is appended to `cwd/output.log`.

    `env` is added to this process's environment, and a value of None removes the variable.
    `clock_skew` is how many seconds its system clock is ahead. Give it, if only as 0, to use `jump_clock`.
    On a wire with `movable_time` that is not needed, and both of its clocks follow the wire's.
    It is forked from a process that has done the slow imports, unless it is given a `python` to start anew, as a
    benchmark does, or the wire has TLS, or `env` holds more than the bot's settings.
    As a context manager it starts the bot, waits until it is connected, and kills it at the end.
    """

    def __init__(self, wire, cwd, script=BOT_SCRIPT, *, args=(), env=None, clock_skew=None, python=None):
        self.wire = wire
        self.cwd = Path(cwd)
        self.script = Path(script).resolve()
        self.args = args
        self.python = python
        self.env = {"DISCORD_TOKEN": wire.token, **(env or {})}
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
        process = self._process
        return process.poll() if isinstance(process, subprocess.Popen) else process.exitcode

    @property
    def is_working(self):
        """Whether a thread of it or of its workers runs, or waits for a core or the disk. Only Linux tells."""
        if not self._process or self.exit_code is not None or sys.platform != "linux":
            return False
        with suppress(OSError):  # a thread has ended meanwhile
            return _is_working(self.pid)
        return True

    @property
    def output(self):
        return self.output_path.read_text(encoding="utf-8", errors="replace")

    async def start(self, *, wait=True):
        """Start it, after killing whatever is left of its last run."""
        await self.close()
        self._earlier_logins = self.wire.gateway.logins
        arguments = list(map(str, [LAUNCHER, self.wire.port, self.script, *self.args]))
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
        is_fresh = self.python or self.wire.authority or not all(map(_is_setting, self.env))
        self._process = self._spawn(arguments, env) if is_fresh else self._fork(arguments, env)
        self._needs_closing = True
        if wait:
            await self._skip_pauses_between_shards()
            await self.wait_connected()

    async def _skip_pauses_between_shards(self):
        gateway = self.wire.gateway
        if self.wire.movable_time:
            for logins in range(self._earlier_logins + 1, self._earlier_logins + gateway.shard_count):
                await until(lambda logins=logins: gateway.logins >= logins)
                await self.wire.pass_time(SECONDS_BETWEEN_SHARDS, quiet=0.05)

    def _spawn(self, arguments, env):
        with self.output_path.open("ab") as output:
            return subprocess.Popen(
                [self.python or sys.executable, "-P", "-u", *arguments],
                cwd=self.cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def _fork(self, arguments, env):
        self.output_path.touch()
        fork = _forks.Process(target=main_in_fork, args=(arguments, self.cwd, env, self.output_path))
        fork.start()
        return fork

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
            self._process.kill()  # a new fork may not have its own group yet
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            await self.wait_exit()

    def write_clock(self):
        ahead = self.wire.clock.ahead
        self._clock_path.touch()
        with self._clock_path.open("r+b") as file:  # not truncated, since the bot has it mapped
            file.write(struct.pack("dd", ahead + (self.clock_skew or 0), ahead))
