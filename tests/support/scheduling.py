"""The order of the tests, and which worker runs which, so that no core stands idle and none is crowded.

Tests on the wire mostly wait, and all others compute. They form one queue with the waiting ones first, and with the
longest of each sort at its end. Every third worker takes from the back and the rest from the front, until they meet.
"""

from pathlib import PurePosixPath

from xdist.scheduler import LoadScopeScheduling

ON_THE_WIRE = ("faults", "hosts", "doctor")  # folders
LONGEST_WAITING = (
    "test_trials.py",
    "test_night.py",
    "test_connections.py",
    "test_slow_tables.py",
    "test_without_the_bot.py",
    "test_time.py",
)
LONGEST_COMPUTING = ("test_histories.py", "test_whole_games.py", "test_computer.py", "test_moderation.py")


def in_queue_order(items):
    waiting = [item for item in items if _mostly_waits(item)]
    computing = [item for item in items if not _mostly_waits(item)]
    waiting.sort(key=lambda item: item.path.name not in LONGEST_WAITING)
    # Those that are handed out one by one go in the middle, which is run last.
    computing.sort(key=lambda item: (item.path.parent.name not in ON_THE_WIRE, item.path.name in LONGEST_COMPUTING))
    return waiting + computing


def _mostly_waits(item):
    if "club" in item.fixturenames:
        return False
    return item.path.parent.name in (*ON_THE_WIRE, "wire") or item.path.name in LONGEST_WAITING


class FromBothEnds(LoadScopeScheduling):
    def _split_scope(self, nodeid):
        """A file's tests go to one worker, where they share fixtures and caches. Those on the wire go one by one."""
        file = nodeid.partition("::")[0]
        return nodeid if PurePosixPath(file).parent.name in ON_THE_WIRE else file

    def _assign_work_unit(self, node):
        if self.nodes.index(node) % 3 == 0:
            self.workqueue.move_to_end(next(reversed(self.workqueue)), last=False)
        super()._assign_work_unit(node)
