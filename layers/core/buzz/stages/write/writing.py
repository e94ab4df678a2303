"""Asks the model, one job at a time, while the day's tokens and the run's time last."""

import hashlib
import logging
from collections.abc import Callable
from typing import Any

import msgspec

from buzz.adapters.aws.secrets import MissingSecret, read_secret
from buzz.adapters.language_model import NoAnswer, ask
from buzz.adapters.services import Services
from buzz.adapters.stores.drafts import add_drafts
from buzz.adapters.stores.writer_account import StoredAccount
from buzz.briefing.writing.material import Material
from buzz.briefing.writing.prompts import Prompt, prompt_for
from buzz.briefing.writing.replies import Stamp, read_reply
from buzz.config.writer import BEDROCK
from buzz.models.errors import Conflict
from buzz.models.times import HOUR, MINUTE, TICK
from buzz.stages.write.jobs import PendingJobs

LEASE_SECONDS = 285  # longer than the function's timeout, shorter than a tick
UNHURRIED_SHARE = 0.5  # of the day's tokens; the rest is kept for digests and complaints
_SHORTEST_TRY = 10  # seconds
_LONGEST_PAUSE = 30 * MINUTE

_log = logging.getLogger("buzz")


def write(services: Services, seconds_left: Callable[[], float], eager: bool = False) -> dict[str, Any]:
    """With `eager`, nothing rests or pauses, and the digests that are already due are written for too."""
    now, settings = services.now(), services.config().settings.writer
    if not settings.on:
        return {"idle_until": now + HOUR}
    shaping = settings.url, settings.model, settings.reply_tokens, settings.angles, settings.own
    recipe = hashlib.sha256(msgspec.json.encode([*shaping, *sorted(settings.extra.items())])).hexdigest()[:16]
    account = StoredAccount(services)
    paused = account.value.recipe == recipe and not eager and now < account.value.retry_at <= now + HOUR
    if paused or now < account.value.lease_until <= now + LEASE_SECONDS:
        return {"idle_until": now + TICK}
    jobs = PendingJobs(services, recipe, eager)
    if jobs.input_hash == account.value.done and not eager:
        return {"idle_until": now + TICK}
    try:
        account.change(lease_until=now + LEASE_SECONDS, recipe=recipe)
        return _Run(services, account, recipe, seconds_left).work_through(jobs)
    except Conflict:  # another run has the lease
        return {"idle_until": now + TICK}


class _Run:
    def __init__(
        self, services: Services, account: StoredAccount, recipe: str, seconds_left: Callable[[], float]
    ) -> None:
        self._services, self._account, self._recipe, self._seconds_left = services, account, recipe, seconds_left
        self._settings = services.config().settings.writer
        self._calls = self._kept = 0

    def work_through(self, jobs: PendingJobs) -> dict[str, Any]:
        try:
            finished = self._do_all(jobs)
            self._account.change(lease_until=0, done=jobs.input_hash if finished else "")
        except (NoAnswer, MissingSecret) as error:
            _log.warning("the writer pauses: %s", error)
            failures = self._account.value.failures + 1
            asked = min(error.retry_after, HOUR) if isinstance(error, NoAnswer) else 0
            pause = max(min(MINUTE * 2 ** min(failures, 10), _LONGEST_PAUSE), asked)
            retry_at = self._services.now() + pause
            said = f"{error}. Fix: {error.fix}" if isinstance(error, NoAnswer) and error.fix else str(error)
            self._account.change(lease_until=0, done="", failures=failures, retry_at=retry_at, last_error=said)
        return {"calls": self._calls, "written": self._kept, "tokens_today": self._account.value.tokens}

    def _do_all(self, jobs: PendingJobs) -> bool:
        """False if time ran out."""
        for material, urgent in jobs:
            # A reply that is cut off is paid for, so a later call starts only with its whole time ahead.
            if self._seconds_left() < (self._settings.timeout_seconds if self._calls else _SHORTEST_TRY):
                return False
            prompt = prompt_for(material)
            most = prompt.most_tokens + self._settings.reply_tokens
            if self._account.value.tokens + most <= self._settings.daily_tokens * (1 if urgent else UNHURRIED_SHARE):
                self._write(material, prompt, most)
            elif not self._account.value.out_of_tokens:
                self._account.change(out_of_tokens=True)
        return True

    def _write(self, material: Material, prompt: Prompt, most: int) -> None:
        """The most that the call can cost is booked before it, so a crash can only leave too much on the account."""
        account, key = self._account, self._key()
        account.change(tokens=account.value.tokens + most, calls=account.value.calls + 1)
        booked_on, self._calls = account.value.day, self._calls + 1

        def tokens_after(used: int) -> int:
            return account.value.tokens + used - (most if account.value.day == booked_on else 0)

        try:
            answer = ask(prompt, self._settings, key, min(self._settings.timeout_seconds, self._seconds_left()))
        except NoAnswer as error:
            if error.free:
                account.change(tokens=tokens_after(0))
            if not error.text_refused:
                raise
            account.change(last_error=str(error), **self._store("", material, "the server refused"))
            return
        # A line that was cut off may have lost the words that turn its meaning.
        text = answer.text.rpartition("\n")[0] if answer.cut else answer.text
        counts = self._store(text, material, "the reply was cut; raise writer.reply_tokens" if answer.cut else "")
        account.change(tokens=tokens_after(answer.tokens or most), failures=0, retry_at=0, last_error="", **counts)

    def _store(self, reply: str, material: Material, cause: str) -> dict[str, Any]:
        """Gives what changes on the account. `cause` explains whatever the reply lacks."""
        now, account = self._services.now(), self._account.value
        drafts = read_reply(reply, material, Stamp(self._settings.model or "", self._recipe, now))
        add_drafts(self._services.bucket, [draft for draft, _ in drafts])
        problems = [cause or problem for _, problem in drafts if problem]
        kept = len(drafts) - len(problems)
        self._kept += kept
        return {
            "kept": account.kept + kept,
            "dropped": account.dropped + len(problems),
            "last_drop": problems[-1] if problems else account.last_drop,
            "written_at": now,
        }

    def _key(self) -> str:
        if self._settings.url == BEDROCK and self._services.environment.get("BUZZ_WRITER_BEDROCK") != "true":
            raise NoAnswer("Bedrock is reached only from a stack on AWS that was deployed with WriterBedrock=true")
        return read_secret(self._services, self._settings.secret).strip() if self._settings.secret else ""
