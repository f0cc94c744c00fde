"""Builds the bodies, loads the model and prefetches the next move, all in the background."""

from core.base.errors import Cancelled
from core.models.default_model import COST, answered, awaits_download
from core.models.weights.profiles import LARGE
from core.scene.record.scene import Scene
from director.actions.base import Group
from director.desk.notices import complain
from director.desk.presenter import Presenter
from director.screens.confirm import Confirm
from director.screens.desk_base import DeskBase

LOOK_AHEAD_EVERY_S = 0.3


class WarmUp(Group):
    def __init__(self, desk: DeskBase, presenter: Presenter) -> None:
        super().__init__(desk, presenter)
        self._foreseen: Scene | None = None

    def begin(self) -> None:
        if self.desk.session.settings.work_ahead == "on":
            self.desk.set_interval(LOOK_AHEAD_EVERY_S, self._work_ahead)
        if self.production.needs_consent:
            self.ask_consent()
        elif not self.desk.session.read_only:
            self._warm()

    def _work_ahead(self) -> None:
        """Once for each state of the scene in which the desk comes to rest."""
        is_busy = self.desk.jobs.label or self.desk.warm_up.label or self.desk.doses.unsaved
        if not is_busy and self.scene is not self._foreseen and self.production.work_ahead():
            self._foreseen = self.scene

    def ask_consent(self) -> None:
        question = (
            f"This scene was made with {self.production.profile.speaker}, which is not on this machine. "
            "You can watch and edit the scene without it, but new lines need it."
        )
        if awaits_download(self.production.profile):
            question += f"\n\n{COST} To go on with small, start director with --profile small."
        self.ask(Confirm("Download this model?", question, "download it"), self._allow)

    def _allow(self, _: bool) -> None:
        if awaits_download(self.production.profile):
            answered(LARGE)
        self.production.allow_download()
        self._warm()

    def _warm(self) -> None:
        self.desk.warm_up.start("Getting ready", lambda cancel: self.production.warm_up(cancel=cancel))
        self.presenter.show_state()

    def stop_download(self) -> None:
        """A load is short, and is left to finish."""
        if "download" in self.desk.warm_up.progress:
            self.desk.warm_up.stop()

    def ended(self, error: Exception | None) -> None:
        self.presenter.show_state()
        # A job that was waiting for the model is about to meet the same error, and say so itself.
        if error and not isinstance(error, Cancelled) and not self.desk.jobs.label:
            complain(self.desk.app, error)
