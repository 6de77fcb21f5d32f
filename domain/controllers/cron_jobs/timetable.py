"""The moments at which a schedule fires, in seconds since the epoch.

The search walks real time and reads the zone's clock, so a local time that daylight saving skips
does not fire, and one that it repeats fires twice.
"""

from datetime import datetime, tzinfo
from typing import NamedTuple

from ...kinds.batch.schedules import Calendar, Every, Schedule

_HORIZON = 9 * 366 * 86400  # The 29th of February can take eight years to come round.
_LAST_MOMENT = 253402000000  # Just short of the year 10000, where dates end.
_CLOCK_CHANGE = 3  # No clock jumps by more hours than this within a day.


class Timetable(NamedTuple):
    schedule: Schedule
    zone: tzinfo

    def first_after(self, moment: float) -> int | None:
        if isinstance(self.schedule, Every):
            return int(moment) + self.schedule.seconds
        time, end = int(moment // 60 + 1) * 60, min(moment + _HORIZON, _LAST_MOMENT)
        while time < end:
            if not (minutes := _minutes_to_skip(self.schedule, self._local(time), forward=True)):
                return time
            time += minutes * 60
        return None

    def last_between(self, after: float, until: float) -> int | None:
        """`after` is the previous firing, from which an interval counts."""
        if isinstance(self.schedule, Every):
            periods = int((until - after) // self.schedule.seconds)
            return int(after) + periods * self.schedule.seconds if periods > 0 else None
        time, end = int(until // 60) * 60, max(after, until - _HORIZON)
        while time > end:
            if not (minutes := _minutes_to_skip(self.schedule, self._local(time), forward=False)):
                return time
            time -= minutes * 60
        return None

    def _local(self, time: int) -> datetime:
        return datetime.fromtimestamp(time, self.zone)


def _minutes_to_skip(calendar: Calendar, local: datetime, *, forward: bool) -> int:
    """0 if the schedule fires now, and otherwise a step that passes over no firing."""
    to_other_hour = 60 - local.minute if forward else local.minute + 1
    if not _is_its_day(calendar, local):
        hours = 23 - local.hour if forward else local.hour
        return to_other_hour + 60 * max(0, hours - _CLOCK_CHANGE)
    if local.hour not in calendar.hours:
        return to_other_hour
    return 0 if local.minute in calendar.minutes else 1


def _is_its_day(calendar: Calendar, local: datetime) -> bool:
    matches = (local.day in calendar.days, local.isoweekday() % 7 in calendar.weekdays)
    return local.month in calendar.months and (any if calendar.either_day else all)(matches)
