"""An identification study's settings. The defaults are the paper's design."""

from collections.abc import Collection
from typing import Annotated, ClassVar

from pydantic import Field

from translab.studies.settings import Settings, Shown
from translab.studies.spec import Spec


class Identify(Settings):
    # The corpus's first human translation, unless one or several are named.
    human: Annotated[str | list[str] | None, Shown("Human translations", is_translation=True)] = None
    group_size: Annotated[int, Shown("Group size")] = Field(3, ge=1, le=20)
    own_entries: Annotated[int, Shown("Own entries")] = Field(12, ge=0, le=500)
    shared_entries: Annotated[int, Shown("Shared entries")] = Field(5, ge=0, le=500)
    reuse_entries: Annotated[
        bool, Shown("Groups may reuse entries", "For a small corpus. Nobody sees a source twice either way.")
    ] = False

    @property
    def humans(self) -> list[str]:
        return [self.human] if isinstance(self.human, str) else self.human or []


class IdentifySpec(Spec):
    has_practice: ClassVar[bool] = True
    has_attention_checks: ClassVar[bool] = True

    identify: Identify = Identify()

    @property
    def test_items(self) -> int:
        return self.identify.own_entries + self.identify.shared_entries

    @property
    def test_entries(self) -> int:
        per_group = self.group_size * self.identify.own_entries + self.identify.shared_entries
        return per_group * (1 if self.identify.reuse_entries else self.groups)

    @property
    def texts_per_item(self) -> int:
        return 2

    @property
    def group_size(self) -> int:
        return self.identify.group_size

    @property
    def shown_systems(self) -> list[str]:
        return [*self.identify.humans, *self.systems]

    def humans(self, marked: Collection[str]) -> list[str]:
        return self.identify.humans
