"""What a synced message does about a request that has failed."""

from enum import Enum, auto

from cogs.transport.errors import ErrorCode, Limited, code_of, is_passing
from cogs.transport.steps import Edit, Post, Step

FIRST_PAUSE, MAX_PAUSE = 0.1, 30  # seconds
FIRST_PAUSE_WHEN_REFUSED, MAX_PAUSE_WHEN_REFUSED = 1, 600  # Discord bans a host that keeps repeating what it refuses
MOST_DOUBLINGS = 10


class Remedy(Enum):
    FORGET_MESSAGE = auto()  # it has been deleted
    POST_ANEW = auto()
    CHOOSE_WAY_AGAIN = auto()  # the limit has been noted, so the next request goes another way or waits
    STOP_POSTING_BY_TOKEN = auto()
    GIVE_UP_TOKEN = auto()
    SKIP_SCREEN = auto()
    ASK_OWNER = auto()  # which gives up, or else the request is tried again after a pause
    WAIT = auto()


def remedy_for(error: Exception, step: Step, *, is_moving: bool, can_borrow_token: bool, is_dm: bool) -> Remedy:
    code = code_of(error)
    if code == ErrorCode.UNKNOWN_MESSAGE and not isinstance(step, Post):
        return Remedy.FORGET_MESSAGE
    if code == ErrorCode.BLOCKED_BY_AUTOMOD and isinstance(step, Post | Edit):
        return Remedy.SKIP_SCREEN
    if code in (ErrorCode.TOO_OLD_TO_EDIT, ErrorCode.THREAD_ARCHIVED) and not is_moving:
        return Remedy.POST_ANEW  # posting also reopens an archived thread
    if isinstance(error, Limited):
        if step.token and code != ErrorCode.TOO_OLD_TO_EDIT:
            return Remedy.CHOOSE_WAY_AGAIN
        if isinstance(step, Edit) and can_borrow_token and not is_moving:
            return Remedy.POST_ANEW
        no_new_dms_for_now = is_dm and isinstance(step, Post) and not is_moving and error.seconds > MAX_PAUSE
        return Remedy.ASK_OWNER if no_new_dms_for_now else Remedy.WAIT
    if is_passing(error):
        return Remedy.WAIT
    if step.token and code == ErrorCode.TOO_MANY_FOLLOW_UPS:
        return Remedy.STOP_POSTING_BY_TOKEN
    if step.token and not is_screens_fault(error):
        return Remedy.GIVE_UP_TOKEN
    return Remedy.ASK_OWNER


def is_screens_fault(error: Exception) -> bool:
    """Whether Discord has refused what was sent, and would take another screen by the same way."""
    return code_of(error) in (ErrorCode.INVALID_FORM_BODY, ErrorCode.BLOCKED_BY_AUTOMOD)


def pause_after(error: Exception, failures: int) -> float:
    """In seconds. It doubles with each failure in a row."""
    if isinstance(error, Limited):
        return error.seconds
    growth = 2.0 ** min(failures, MOST_DOUBLINGS)
    if is_passing(error):
        return min(FIRST_PAUSE * growth, MAX_PAUSE)
    return min(FIRST_PAUSE_WHEN_REFUSED * growth, MAX_PAUSE_WHEN_REFUSED)
