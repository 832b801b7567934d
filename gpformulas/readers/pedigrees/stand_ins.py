"""Parents that are no individuals: parent groups, and stand-ins such as "Unknown sire".

Taken for individuals, they would make sibs of the unrelated. Only a founder can be one. It shows
by having both sexes where everyone else has one, by a family like no other, or by its spelling.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpformulas.array_types import Mask, Positions
from gpformulas.readers.ids import Ids, numbered
from gpformulas.readers.numeric_ids import sorted_ids
from gpformulas.readers.pedigrees.parentage import Parentage

# Fewer offspring than this neither show a stand-in nor let one do harm.
_MANY = 10
# A parent may be typed in the wrong column this often.
_SLIPS = 2
_ROWS_JUDGED = 50_000
_GROUP_NAMES = r"(upg|group|phantom|metafounder)[-_ ]?[0-9]+.*"


class Founders:
    """The founders' use as parents. The first `listed` individuals have a row of their own."""

    def __init__(self, pedigree: Parentage, listed: int, real: Mask, *, plants: bool) -> None:
        self.pedigree, self.listed, self.plants = pedigree, listed, plants
        self.sire, self.dam = pedigree.sire, pedigree.dam
        self.is_founder = (self.sire < 0) & (self.dam < 0)
        self.is_added = np.repeat([False, True], [listed, len(self.sire) - listed])
        self.suspect = self.is_founder & ~real
        self.as_sire, self.as_dam = self._count(self.sire), self._count(self.dam)
        self.uses = self.as_sire + self.as_dam
        self.selfed = self._count(self.sire[self.sire == self.dam])

    @cached_property
    def groups(self) -> Mask:
        """Those beyond doubt."""
        return self._named_as_groups() | self._both_parents()

    def _named_as_groups(self) -> Mask:
        named = self.suspect.copy()
        named[named] = self.pedigree.ids[named].str.fullmatch(_GROUP_NAMES, case=False)
        if named.any():
            # It is a herd's prefix if others have it, or if most have a dam's few offspring.
            others = self.pedigree.ids[~self.is_founder].str.fullmatch(_GROUP_NAMES, case=False)
            named &= not (others.any() or named.sum() > _MANY > np.median(self.uses[named]))
        return named

    def _both_parents(self) -> Mask:
        """Of the same offspring, among animals of one sex each."""
        both: Mask = self.suspect & (self.selfed > 0)
        selfed, (less, more) = (
            self.selfed[both],
            np.sort([self.as_sire[both], self.as_dam[both]], 0),
        )
        both[both] = (
            (2 * selfed > less) & (_MANY * less > more) & ((less > _SLIPS) | (selfed == more))
        )
        return both if both.any() and self._have_one_sex else np.zeros_like(both)

    def doubt(self, are_known: Callable[[Ids], Mask]) -> tuple[Ids, str] | None:
        """Founders that may be stand-ins, and why. `are_known` finds ids in the other inputs."""
        suspect = self.suspect & ~self.groups
        signs = self._of_both_sexes, self._numbered_on, self._one_great_family, self._sole_root
        for sign in (*signs, lambda among: self._spelt_apart(among, are_known)):
            found, why = sign(suspect)
            if found.any():
                return self.pedigree.ids[found], why
        return None

    def _of_both_sexes(self, suspect: Mask) -> tuple[Mask, str]:
        both = suspect & (self.as_sire > _SLIPS) & (self.as_dam > _SLIPS)
        if both.any() and self._have_one_sex is None and not self.selfed[~self.is_founder].any():
            return both & (self.selfed >= _MANY), "both sire and dam of many, and nothing else is"
        animals = both.any() and bool(self._have_one_sex)
        return both & animals, "used both as sire and as dam, unlike the other parents"

    def _numbered_on(self, suspect: Mask) -> tuple[Mask, str]:
        """BLUPF90 numbers its groups on from the last animal, and gives them no rows."""
        added = self.is_added
        ids, uses = self.pedigree.ids, self.uses[added]
        follow = False
        if added.any() and uses.mean() >= _MANY:
            own, others = sorted_ids(ids[: self.listed]), sorted_ids(ids[self.listed :])
            last = self.listed
            follow = bool(own and others and own.numbers[-1] == last == others.numbers[0] - 1)
        return suspect & added & follow, "numbered on from the last row, with many offspring"

    def _one_great_family(self, suspect: Mask) -> tuple[Mask, str]:
        """A pair of stand-ins has every true founder for offspring, and those are parents."""
        why = "a pair of founders with far more breeding offspring than any usual family has"
        found = np.zeros_like(suspect)
        breeds = (self.uses > 0) & (self.sire >= 0) & (self.dam >= 0)
        of_suspects = breeds & suspect[self.sire] & suspect[self.dam]
        pairs, sizes = self._families(of_suspects)
        if sizes.max(initial=0) >= _MANY:
            usual = np.median(np.append(np.sort(self._families(breeds)[1])[:-1], 1))
            found[pairs[:, sizes >= _MANY * usual]] = True
        return found & (not self.plants), why

    def _sole_root(self, suspect: Mask) -> tuple[Mask, str]:
        """One stand-in, for the sire or the dam alone, leaves no other founder in its column."""
        found = np.zeros_like(suspect)
        for uses, parent, mate in (
            (self.as_sire, self.sire, self.dam),
            (self.as_dam, self.dam, self.sire),
        ):
            if (roots := suspect & (uses > 0)).sum() == 1:
                breeders = (parent == roots.argmax()) & (mate < 0) & (self.uses > 0)
                found |= roots & (breeders.sum() >= _MANY)
        return found, "the one founder from which every line starts, with no mate known"

    def _spelt_apart(self, suspect: Mask, are_known: Callable[[Ids], Mask]) -> tuple[Mask, str]:
        """A real bull may have a name, a foreign number or no row, but then shows no other sign."""
        why = "spelt unlike the other parents, with many offspring and no sign of being one animal"
        ids, used = self.pedigree.ids, self.uses > 0
        found = suspect & (self.uses >= _MANY)
        rowless_words = found & self.is_added
        rowless_words[rowless_words] = ~ids[rowless_words].str.contains("[0-9]")
        found &= rowless_words | (self._by_own_offspring() > _SLIPS)
        if found.any():
            # All mere words are of one kind, and other ids of the kind that their letters show.
            kinds = ids[used].str.replace("^[^0-9]*$", "", regex=True)
            places = numbered(kinds.str.replace("[0-9]+", "9", regex=True))[0]
            alike = np.bincount(places)
            found[used] &= (_MANY * alike[places] <= len(places) - alike[places]) & (
                self._have_one_sex is not False
            )
            found[found] = ~are_known(ids[found])
        return found, why

    def _by_own_offspring(self) -> Positions:
        """How many offspring each individual has by its own sons or daughters."""
        sides = ((self.sire, self.dam), (self.dam, self.sire))
        inbred = [own[(mate >= 0) & (own[mate] == own)] for own, mate in sides]
        return self._count(np.concatenate(inbred))

    @cached_property
    def _have_one_sex(self) -> bool | None:
        """Whether later parents with several mates keep to one column. None if there are few."""
        mated = (self.sire >= 0) & (self.dam >= 0)
        mated[np.flatnonzero(mated)[:-_ROWS_JUDGED]] = False
        sires, dams = self._families(mated)[0]
        as_sire, as_dam = self._count(sires), self._count(dams)
        telling = ~self.is_founder & (as_sire + as_dam > 1)
        both = (telling & (as_sire > 0) & (as_dam > 0)).sum()
        if self.plants or 50 * both > max(telling.sum(), 50):
            return False
        return True if telling.sum() >= _MANY else None

    def _families(self, members: Mask) -> tuple[NDArray[np.int64], Positions]:
        """The sire and dam of each full-sib family among these individuals, and its size."""
        keys, sizes = np.unique_counts(self.sire[members] * len(members) + self.dam[members])
        return np.stack(np.divmod(keys, len(members))), sizes

    def _count(self, parents: NDArray[np.int64]) -> Positions:
        return np.bincount(parents + 1, minlength=len(self.sire) + 1)[1:]
