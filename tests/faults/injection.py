"""What goes wrong, and how it is put between a handler and AWS."""

import random
from collections import Counter

from botocore.exceptions import ClientError

SCHEDULED = ("dispatch", "detect", "report", "notify", "radar", "index")


class Crash(BaseException):
    """The function dies on the spot: no handler can catch it."""


class NoFaults:
    """A plan answers the harness's questions. This one lets everything go right, and counts the calls."""

    def __init__(self):
        self.calls = 0
        self.injected = Counter()

    def before_call(self):
        """None, crash, throttle or interleave."""
        self.calls += 1

    def after_call(self):
        """None, crash or lose_reply."""

    def processed(self, size):
        """How much of a batch request AWS takes."""
        return size

    def runs(self):
        """How often a schedule fires."""
        return 1

    def batches(self, records):
        """The deliveries of received messages. One that is left out comes again after its visibility timeout."""
        return [records]

    def starts_cold(self):
        return False


class CrashAt(NoFaults):
    def __init__(self, call, when):
        super().__init__()
        self._point = call, when

    def before_call(self):
        super().before_call()
        return self._crash("before")

    def after_call(self):
        return self._crash("after")

    def _crash(self, when):
        if (self.calls, when) == self._point and not self.injected:
            self.injected["crash"] += 1
            return "crash"
        return None


class RandomFaults(NoFaults):
    def __init__(self, seed):
        super().__init__()
        self.rng = random.Random(seed)
        self._rate = self.rng.choice([0.005, 0.015, 0.03])

    def before_call(self):
        return self._pick(crash=self._rate, throttle=self._rate, interleave=2 * self._rate)

    def after_call(self):
        return self._pick(crash=self._rate, lose_reply=self._rate)

    def processed(self, size):
        return self.rng.randrange(1, size) if size > 1 and self._pick(unprocessed=0.2) else size

    def runs(self):
        return {"skip": 0, None: 1, "double": 2}[self._pick(skip=0.12, double=0.15)]

    def batches(self, records):
        deliveries = []
        for record in records:
            deliveries += [record] * {"late": 0, None: 1, "repeat": 2}[self._pick(late=0.12, repeat=0.2)]
        self.rng.shuffle(deliveries)
        size = self.rng.randint(1, 4)
        return [deliveries[start : start + size] for start in range(0, len(deliveries), size)]

    def starts_cold(self):
        return bool(self._pick(cold=0.2))

    def _pick(self, **chances):
        fault = self.rng.choices([*chances, None], [*chances.values(), 1 - sum(chances.values())])[0]
        self.injected.update([fault] if fault else [])
        return fault


class Injector:
    """Hooks into every AWS call that a function makes or, with `command`, that is made outside the functions."""

    def __init__(self, stack, plan, interleave, command=False):
        self._command = command
        self.plan = plan
        self._stack = stack
        self._interleave = interleave
        self.listeners = []  # each is told of every call that took effect
        events = stack.session.events
        events.register("provide-client-params", self._before)
        events.register("after-call", self._after)

    def _before(self, params, model, context, **_):
        if bool(self._stack.current_function) == self._command:
            return None
        match self.plan.before_call():
            case "crash":
                raise Crash
            case "throttle":  # as it looks once boto3's own retries are used up
                raise ClientError({"Error": {"Code": "ThrottlingException", "Message": "injected"}}, model.name)
            case "interleave":
                self._interleave()
        taken, context["left_undone"] = self._split(model.name, params)
        return taken

    def _after(self, http_response, parsed, model, context, **_):
        if bool(self._stack.current_function) == self._command:
            return
        parsed.update(context["left_undone"])
        if http_response.status_code < 300:
            for listener in self.listeners:
                listener(context["buzz_call"])
        match self.plan.after_call():
            case "crash":
                raise Crash
            case "lose_reply":
                raise ClientError({"Error": {"Code": "InternalError", "Message": "injected"}}, model.name)

    def _split(self, operation, params):
        """The part of a batch that AWS takes, and how its reply names the rest."""
        if operation == "SendMessageBatch":
            entries = params["Entries"]
            cut = self.plan.processed(len(entries))
            failed = [{"Id": entry["Id"], "SenderFault": False, "Code": "InternalError"} for entry in entries[cut:]]
            return {**params, "Entries": entries[:cut]}, {"Failed": failed}
        if operation in ("BatchWriteItem", "BatchGetItem"):
            [(table, request)] = params["RequestItems"].items()
            writes = operation == "BatchWriteItem"
            rows = request if writes else request["Keys"]
            cut = self.plan.processed(len(rows))
            taken, left = ({table: part if writes else {**request, "Keys": part}} for part in (rows[:cut], rows[cut:]))
            undone = {"UnprocessedItems" if writes else "UnprocessedKeys": left} if rows[cut:] else {}
            return {**params, "RequestItems": taken}, undone
        return params, {}
