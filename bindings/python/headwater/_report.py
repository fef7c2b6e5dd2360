"""The checks and figures of a world."""

import json
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Fault:
    """One stretch where a check fails, told at its worst point."""

    river: str
    distance: float
    """Metres from the river's source."""
    x: float
    y: float
    size: float
    unit: str
    what: str

    def __str__(self) -> str:
        river = f"river '{self.river}', {self.distance:.0f} m from its source, " if self.river else ""
        return f"{river}at ({self.x:.1f}, {self.y:.1f}): {self.what}"


@dataclass(frozen=True)
class Check:
    name: str
    rule: str
    looked_at: int
    faults: list[Fault]

    @property
    def passed(self) -> bool:
        return not self.faults


@dataclass(frozen=True)
class Report:
    """What report.json holds. A failed check is no exception, so look at `passed`."""

    world: str
    """The world's id."""
    checks: dict[str, Check] = field(repr=False)
    figures: dict[str, Any] = field(repr=False)
    notices: list[str] = field(repr=False)

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks.values())

    def __str__(self) -> str:
        failed = [check for check in self.checks.values() if not check.passed]
        lines = [f"World {self.world}: {len(self.checks) - len(failed)} of {len(self.checks)} checks passed."]
        for check in failed:
            more = f" (and {len(check.faults) - 1} more)" if len(check.faults) > 1 else ""
            lines.append(f"  {check.name}: {check.faults[0]}{more}")
        return "\n".join(lines)


def report_from(text: str) -> Report:
    report = json.loads(text)
    checks = [
        Check(check["name"], check["rule"], check["looked_at"], [Fault(**fault) for fault in check["faults"]])
        for check in report["checks"]
    ]
    return Report(report["world"], {check.name: check for check in checks}, report["figures"], report["notices"])
