"""Parents that are no individuals: parent groups, and stand-ins such as "Unknown sire".

Taken for individuals, they would make sibs of the unrelated. Only a founder can be one. It shows
by having both sexes where everyone else has one, by a family like no other, or by its spelling.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from gpformulas.array_types import Mask, Positions
from gpformulas.readers.ids import Ids, numbered, shapes
from gpformulas.readers.numeric_ids import numeric_ids
from gpformulas.readers.pedigrees.parentage import Parentage

# Fewer offspring than this neither show a stand-in nor let one do harm.
_MANY = 10
# A parent may be typed in the wrong column this often.
_SLIPS = 2
_ROWS_JUDGED = 50_000
_GROUP_NAMES = r"(upg|group|phantom|metafounder)[-_ ]?[0-9]+.*"


class Founders:
    """The founders' use as parents. The first `listed` individuals have a row of their own."""

    def __init__(
        self,
        pedigree: Parentage,
        listed: int,
        real: Mask,
        are_known: Callable[[Ids], Mask],
        *,
        plants: bool,
    ) -> None:
        """`are_known` finds ids in the study's other inputs."""
        self.pedigree, self.listed, self.plants = pedigree, listed, plants
        self._are_known = are_known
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

    def doubt(self) -> tuple[Ids, str] | None:
        """Founders that may be stand-ins, and why."""
        suspect = self.suspect & ~self.groups
        by_use = self._of_both_sexes, self._numbered_on, self._one_great_family, self._sole_root
        for sign in (*by_use, self._spelt_apart, self._like_no_other):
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
            own, others = numeric_ids(ids[: self.listed]), numeric_ids(ids[self.listed :])
            last = self.listed
            follow = bool(own and others and own.most == last == others.least - 1)
        return suspect & added & follow, "numbered on from the last row, with many offspring"

    def _one_great_family(self, suspect: Mask) -> tuple[Mask, str]:
        """A pair of stand-ins has every true founder for offspring, and those are parents."""
        why = "a pair of founders with far more breeding offspring than any usual family has"
        found = np.zeros_like(suspect)
        breeds = (self.uses > 0) & (self.sire >= 0) & (self.dam >= 0)
        of_suspects = breeds & suspect.take(self.sire) & suspect.take(self.dam)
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

    def _spelt_apart(self, suspect: Mask) -> tuple[Mask, str]:
        """A real bull may have a name, a foreign number or no row, but then shows no other sign."""
        why = "spelt unlike the other parents, with many offspring and no sign of being one animal"
        ids, used = self.pedigree.ids, self.uses > 0
        found = suspect & (self.uses >= _MANY)
        found &= self._rowless_words(found) | (self._by_own_offspring(found) > _SLIPS)
        if found.any():
            places = numbered(shapes(ids[used]))[0]
            alike = np.bincount(places)
            found[used] &= (_MANY * alike[places] <= len(places) - alike[places]) & (
                self._have_one_sex is not False
            )
            found[found] = ~self._are_known(ids[found])
        return found, why

    def _like_no_other(self, suspect: Mask) -> tuple[Mask, str]:
        """Two offspring are enough where a word, or one of both sexes, has no row and no like."""
        why = "without a row, and spelt unlike every id that has one"
        found, ids = suspect & self.is_added & (self.uses > 1), self.pedigree.ids
        found &= self._rowless_words(found) | ((self.as_sire > 0) & (self.as_dam > 0))
        # Several names are a way of naming bought-in parents. A stand-in for each sex makes two.
        if not (0 < found.sum() <= 2 and self._have_one_sex):
            return np.zeros_like(found), why
        is_like = shapes(ids[found]).isin(shapes(ids[: self.listed]).unique())
        found[found] = ~(is_like | self._are_known(ids[found]))
        return found, why

    def _rowless_words(self, among: Mask) -> Mask:
        words: Mask = among & self.is_added
        words[words] = ~self.pedigree.ids[words].str.contains("[0-9]")
        return words

    def _by_own_offspring(self, among: Mask) -> Positions:
        """How many offspring each of these individuals has by its own sons or daughters."""
        inbred = []
        for own, mate in ((self.sire, self.dam), (self.dam, self.sire)):
            rows = np.flatnonzero(among.take(own) & (own >= 0) & (mate >= 0))
            inbred.append(own[rows][own[mate[rows]] == own[rows]])
        return self._count(np.concatenate(inbred))

    @cached_property
    def _have_one_sex(self) -> bool | None:
        """Whether later parents with several mates keep to one column. None if there are few."""
        mated = np.flatnonzero((self.sire >= 0) & (self.dam >= 0))[-_ROWS_JUDGED:]
        pairs = self._families(mated)[0]
        parents, places = np.unique_inverse(pairs)
        as_sire, as_dam = (np.bincount(side, minlength=len(parents)) for side in places)
        telling = ~self.is_founder[parents] & (as_sire + as_dam > 1)
        both = (telling & (as_sire > 0) & (as_dam > 0)).sum()
        if self.plants or 50 * both > max(telling.sum(), 50):
            return False
        return True if telling.sum() >= _MANY else None

    def _families(self, members: Mask | Positions) -> tuple[Positions, Positions]:
        """The sire and dam of each full-sib family among these individuals, and its size."""
        keys, sizes = np.unique_counts(self.sire[members] * len(self.sire) + self.dam[members])
        return np.stack(np.divmod(keys, len(self.sire))), sizes

    def _count(self, parents: Positions) -> Positions:
        return np.bincount(parents + 1, minlength=len(self.sire) + 1)[1:]
