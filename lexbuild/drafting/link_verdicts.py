"""What editors have said of one sense's links to one dictionary."""

from dataclasses import dataclass, field

from lexbuild.model.changes import ConfirmLink, RefuseLink


@dataclass
class LinkVerdicts:
    by_id: dict[str, bool] = field(default_factory=dict)
    """Whether each of the dictionary's senses was confirmed or refused."""
    refuses_all: bool = False
    """Whether those that were not confirmed since are all refused."""

    @property
    def confirmed(self) -> list[str]:
        return [outside_id for outside_id, is_confirmed in self.by_id.items() if is_confirmed]

    def refuses(self, outside_id: str) -> bool:
        return not self.by_id.get(outside_id, not self.refuses_all)

    def apply(self, change: ConfirmLink | RefuseLink) -> None:
        if change.outside_id is None:
            self.by_id = {}
            self.refuses_all = True
        else:
            self.by_id[change.outside_id] = isinstance(change, ConfirmLink)

    def absorb(self, other: "LinkVerdicts") -> None:
        """When two senses merge, a link that either had confirmed stays so."""
        for outside_id, is_confirmed in other.by_id.items():
            self.by_id[outside_id] = is_confirmed or self.by_id.get(outside_id, False)
