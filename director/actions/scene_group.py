"""The base of the groups of actions that change the scene."""

from collections.abc import Callable
from typing import TypeVar

from core.scene.record.events import Job
from director.actions.base import Group
from director.actions.viewing import Viewing
from director.actions.warm_up import WarmUp
from director.desk.jobs import Work

Result = TypeVar("Result")


class SceneGroup(Group):
    def __init__(self, viewing: Viewing, warming: WarmUp) -> None:
        super().__init__(viewing.desk, viewing.presenter)
        self.viewing, self.warming = viewing, warming

    def start(
        self,
        label: str,
        job: Work[Job[Result]],
        then: Callable[[Result], object] | None = None,
        *,
        needs_model: bool = True,
    ) -> None:
        """Run one of `Production`'s jobs on a thread, and give its result to `then`."""
        self.require_free()
        if needs_model and self.production.needs_consent:
            self.warming.ask_consent()
            return
        self.desk.doses.flush()
        self.desk.app.clear_notifications()
        finished = then and (lambda result: self.attempt(then, result))
        self.desk.jobs.start(label, job, finished, after=self.desk.warm_up if needs_model else None)
        self.presenter.show_state()
