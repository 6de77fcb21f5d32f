"""When schedules fire."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from kubeling.domain.controllers.cron_jobs.timetable import Timetable
from kubeling.domain.kinds.batch.schedules import parse_schedule


def firings(schedule, start, count, zone="UTC"):
    timetable = Timetable(parse_schedule(schedule).unwrap(), ZoneInfo(zone))
    moment, found = datetime.fromisoformat(start).replace(tzinfo=timetable.zone).timestamp(), []
    while len(found) < count and (moment := timetable.first_after(moment)):
        found.append(f"{datetime.fromtimestamp(moment, timetable.zone):%y-%m-%d %H:%M}")
    return found


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ("@weekly", ["26-01-04 00:00", "26-01-11 00:00"]),
        ("@every 1h30m", ["26-01-01 01:30", "26-01-01 03:00"]),
        ("40/10 9-17 * * MON-fri", ["26-01-01 09:40", "26-01-01 09:50", "26-01-01 10:40"]),
        ("0 0 3 * fri", ["26-01-02 00:00", "26-01-03 00:00", "26-01-09 00:00"]),
        ("0 0 ? * fri", ["26-01-02 00:00", "26-01-09 00:00"]),
        (
            "0 0 */10 * sun",
            ["26-01-04 00:00", "26-01-11 00:00", "26-01-18 00:00", "26-01-21 00:00"],
        ),
        ("0 0 29 feb *", ["28-02-29 00:00", "32-02-29 00:00"]),
    ],
)
def test_the_next_firings(schedule, expected):
    assert firings(schedule, "2026-01-01", len(expected)) == expected


def test_a_date_that_never_comes():
    assert firings("0 0 31 2 *", "2026-01-01", 1) == []


def test_a_skipped_local_time_does_not_fire_and_a_repeated_one_fires_twice():
    assert firings("30 2 * * *", "2026-03-29", 1, "Europe/Berlin") == ["26-03-30 02:30"]
    assert firings("30 2 * * *", "2026-10-25", 2, "Europe/Berlin") == ["26-10-25 02:30"] * 2
