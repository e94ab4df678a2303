"""Runs `forget` against a live stack under a plan of faults, again until it ends, while the functions go on."""

import json
from contextlib import suppress

from botocore.exceptions import ClientError

from buzz.local.emulator.session import backend
from buzz.local.emulator.stack import LocalStack
from buzz.local.rounds import settle
from buzz.models.times import DAY, TICK
from buzz.queries.status import stage_statuses
from buzz.stages.forget.erasure import Host, forget
from buzz.stages.forget.request import Request
from tests.faults.harness import Outcome, indexed
from tests.faults.injection import Crash, Injector, NoFaults
from tests.support.forgetting import AUTHOR, FILES, burst, counted, holds, past
from tests.support.pipeline import NOW, item

_FUNCTIONS = "detect", "report", "notify", "index"


class SimulatedStack(Host):
    def __init__(self, stack):
        self._stack = stack

    def pause(self, seconds):
        self._stack.move_clock(self._stack.now + max(seconds, 60))


def run_forget(plan, hers=True):
    """`unexpected` names what still holds her words at the end."""
    with LocalStack(FILES, start=NOW) as stack:
        for records in (past(hers), burst(hers)):
            stack.send(map(json.dumps, records))
            settle(stack)
            stack.move_clock(stack.now + TICK)
        stack.send([json.dumps(item("queued", "Zanzibar marmalade again", author=AUTHOR))] * hers)
        stack.move_clock(stack.now + 1)
        outcome = _carry_out(stack, plan)
        for wait in (TICK, DAY):
            stack.move_clock(stack.now + wait)
            stack.drain()
            for function in _FUNCTIONS:
                stack.run(function)
        services = stack.services
        outcome.stored = counted(services) | {"search index": indexed(services)}
        outcome.unexpected = [name for name, body in _everything(services) if holds(body)] + _unfinished(services)
        return outcome


def _carry_out(stack, plan):
    def interleave():
        injector.plan = NoFaults()
        stack.run(plan.rng.choice(_FUNCTIONS))
        injector.plan = plan

    outcome, injector = Outcome(injected=plan.injected), Injector(stack, plan, interleave, command=True)
    injector.listeners.append(lambda call: call.writes and injector.plan is plan and outcome.writes.add(plan.calls))
    for attempt in range(4):
        injector.plan = plan if attempt < 3 else NoFaults()
        with suppress(Crash, ClientError):
            forget(stack.services, Request(author=AUTHOR), SimulatedStack(stack))
            break
        injector.plan = NoFaults()
        outcome.logged += _unfinished(stack.services)
        stack.move_clock(stack.now + TICK)
        for function in _FUNCTIONS:
            stack.run(function)
    injector.plan = NoFaults()
    return outcome


def _unfinished(services):
    problems = (problem for status in stage_statuses(services, services.bucket, []) for problem in status.problems)
    return [problem for problem in problems if "buzz forget" in problem]


def _everything(services):
    yield from ((key, services.bucket.get(key)) for key in services.bucket.keys(""))
    for row in services.client("dynamodb").scan(TableName=services.state.name)["Items"]:
        yield row["pk"]["S"], (row.get("zipped") or row["data"])["B"]
    for name, queue in backend("sqs").queues.items():
        yield from ((name, message.body.encode()) for message in queue._messages)
