"""How power grows with the number of participants."""

from translab.reports import charts
from translab.reports.parts import Figure, Screen
from translab.studies.planner import Plan


def plan_screen(plan: Plan, power: float) -> Screen:
    return Screen(
        plan.advice, [Figure("Power by number of participants", charts.power(plan.curve, power), plan.assumptions)]
    )
