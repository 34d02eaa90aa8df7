"""The parts of dates, from pandas, around every change of the clocks in some awkward zones."""

import numpy as np
import pandas as pd

# Half-hour changes, a change at midnight, a skipped day, and an offset with seconds.
YEARS = {
    "UTC": 1900,
    "America/New_York": 2021,
    "Australia/Lord_Howe": 2020,
    "America/Sao_Paulo": 2017,
    "Pacific/Apia": 2011,
    "Asia/Kathmandu": 1985,
    "Africa/Monrovia": 1972,
}


def milliseconds(times):
    return times.as_unit("ms").asi8


def parts(instants, clocks):
    return np.column_stack([milliseconds(instants), clocks.year, clocks.month, clocks.day, clocks.weekday, clocks.hour])


def make():
    random = np.random.default_rng(0)
    cases = []
    for zone, year in YEARS.items():
        grid = pd.date_range(f"{year}-01-01", f"{year + 1}-01-02", freq="30s", tz="UTC")
        offsets = milliseconds(grid.tz_convert(zone).tz_localize(None)) - milliseconds(grid)
        changes = milliseconds(grid)[1:][np.diff(offsets) != 0]
        near = (changes[:, None] + [-3_600_001, -1_800_000, -1, 0, 1_799_999, 3_600_000]).ravel()
        anywhere = random.integers(-10**11, 17 * 10**11, size=12)
        instants = pd.to_datetime([*near, *anywhere, milliseconds(grid)[0] + 59 * 86_400_000], unit="ms", utc=True)
        clocks = instants.tz_convert(zone).tz_localize(None)
        # The zone's clocks showed each of these, and a repeated time means its first showing.
        written = clocks.tz_localize(zone, ambiguous=np.ones(len(clocks), bool))
        cases.append(
            {
                "timeZone": zone,
                "ofInstants": parts(instants, clocks),
                "written": [clock.isoformat(timespec="milliseconds") for clock in clocks],
                "ofWritten": parts(written, clocks),
            }
        )
    return {"pandas": pd.__version__, "cases": cases}
