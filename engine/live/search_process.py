"""Start-up of the search process."""

import os
import signal
import sys
from multiprocessing import parent_process
from threading import Thread


def prepare() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the bot's to handle
    if sys.platform != "win32":
        os.nice(10)
    Thread(target=_exit_with_the_bot, daemon=True).start()


def _exit_with_the_bot() -> None:
    if bot := parent_process():
        bot.join()
        os._exit(0)
