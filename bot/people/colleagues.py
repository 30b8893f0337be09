"""Our copy of a platform's address book as an office's `People`. It shows what the platform gave, and no more."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from adapters.access import read_only
from adapters.errors import DeclinedError
from adapters.office.address_book import Member, Unit
from adapters.office.asker import Asker
from adapters.office.people import Colleague, Contact, Department, Headcount, Job, Members, Traits, Within, is_hr
from bot.people.book import AddressBook

_MARK = "@"  # before a user id, which may be digits alone, so that E9 never takes it for one of its own
_HEAD = Job("", "部门负责人")  # which no title need say
_LATER = "还在同步，请过几分钟再问"


class BookPeople:
    def __init__(self, book: AddressBook, name: str) -> None:
        """`name` is the platform's, as people call it."""
        self._book = book
        self._name = name
        self._key = book.key

    @read_only
    def traits(self) -> Traits:
        return Traits(self._name, no_contacts=f"{self._name}没有向我提供电话和邮箱，请到“通讯录”里查看。")

    @read_only
    def me(self, asker: Asker) -> Colleague:
        if not (member := self._book.member(asker.login)):
            raise DeclinedError(f"{self._name}的通讯录里没有你，请联系管理员。", "forbidden")
        return _colleague(member, self._book.units())

    @read_only
    def by_id(self, asker: Asker, person: str) -> list[Colleague]:
        found = self._book.spelt(person.removeprefix(_MARK)) if person.startswith(_MARK) else []
        return self._colleagues(sorted(found, key=lambda member: not member.active)[:1])

    @read_only
    def named(self, asker: Asker, words: str) -> list[Colleague]:
        """Leavers are left out: the platforms give no records of them."""
        said = words.lower()
        found = [
            m for m in self._book.members() if said in m.name.lower() or said in (m.user_id.lower(), m.number.lower())
        ]
        return self._colleagues(found)

    @read_only
    def names_among(self, asker: Asker, words: Collection[str]) -> list[str]:
        return sorted({member.name for member in self._book.members()}.intersection(words))

    @read_only
    def contacts(self, asker: Asker, people: Sequence[Colleague]) -> Mapping[str, Contact]:
        no_manager = _LATER if self._book.awaits_managers() else ""

        def contact(member: Member) -> Contact:
            manager = self._book.member(member.manager)
            number = member.number if self._book.is_same(member.user_id, asker.login) else ""
            named = manager.name if manager else no_manager
            return Contact(named, mobile=member.mobile, email=member.email, number=number)

        return {person.id: contact(person.native) for person in people}

    @read_only
    def reports(self, asker: Asker, person: Colleague) -> list[Colleague]:
        self._require_managers()
        found = self._book.reports(person.login)
        return self._colleagues([member for member in found if self._book.is_same(member.manager, person.login)])

    @read_only
    def departments(self, asker: Asker) -> list[Department]:
        units = self._book.units()
        tops = [unit for unit in units.values() if unit.parent not in units]
        return [
            Department(
                unit.id,
                unit.name,
                unit.parent,
                within=units[unit.parent].name if unit.parent in units else "",
                is_branch=[unit] == tops and len(units) > 1,
            )
            for unit in units.values()
        ]

    @read_only
    def jobs(self, asker: Asker) -> list[Job]:
        staff = self._book.members()
        titles = [Job(title, title) for title in dict.fromkeys(member.title for member in staff) if title]
        return [*titles, _HEAD] if any(member.leads for member in staff) else titles

    @read_only
    def members(self, asker: Asker, within: Within, jobs: Sequence[Job], skip: int, most: int) -> Members:
        units, titles = self._book.units(), {job.id for job in jobs if job != _HEAD}
        order, inside = {key: place for place, key in enumerate(within or units)}, self._inside(within)

        def is_wanted(member: Member) -> bool:
            return not jobs or member.title in titles or (_HEAD in jobs and not order.keys().isdisjoint(member.leads))

        found = [(member, unit) for member, unit in inside if is_wanted(member)]
        found.sort(key=lambda each: (order.get(each[1], 0), each[1] not in each[0].leads))
        page = found[skip : skip + most]
        return Members([(_colleague(member, units, shown_in=unit), "") for member, unit in page], len(found))

    @read_only
    def sizes(self, asker: Asker) -> Mapping[tuple[str, ...], int]:
        return Counter(member.units for member in self._book.members())

    @read_only
    def headcounts(self, asker: Asker, within: Within) -> list[Headcount]:
        counts = Counter((unit, member.title) for member, unit in self._inside(within))
        return [Headcount(unit, "", title, people) for (unit, title), people in counts.items()]

    @read_only
    def may_see(self, asker: Asker, person: Colleague) -> bool:
        whose = self._key(person.login)
        return is_hr(asker) or whose == self._key(asker.login) or whose in self._below(asker)

    @read_only
    def team(self, asker: Asker, within: Within, most: int) -> list[Colleague]:
        below = None if is_hr(asker) else self._below(asker)
        found = [member for member, _ in self._inside(within) if below is None or self._key(member.user_id) in below]
        return self._colleagues(found[:most])

    def _below(self, asker: Asker) -> set[str]:
        """The keys of all who report to them, directly or not. Heading a department gives no right."""
        self._require_managers()
        reports = defaultdict(list)
        for member in self._book.members():
            reports[self._key(member.manager)].append(self._key(member.user_id))
        found, waiting = set(), [self._key(asker.login)]
        while waiting:  # each list is taken once, since the data may hold a cycle
            direct = reports.pop(waiting.pop(), [])
            found.update(direct)
            waiting += direct
        return found - {self._key(asker.login)}

    def _require_managers(self) -> None:
        """Half of the reporting lines would pass for all of them."""
        if self._book.awaits_managers():
            raise DeclinedError(f"{self._name}的汇报关系{_LATER}。", "unavailable")

    def _inside(self, within: Within) -> list[tuple[Member, str]]:
        """Each member once, with the first of their departments that is among these."""
        if within is None:
            return [(member, next(iter(member.units), "")) for member in self._book.members()]
        wanted = set(within)
        placed = ((member, [unit for unit in member.units if unit in wanted]) for member in self._book.members())
        return [(member, units[0]) for member, units in placed if units]

    def _colleagues(self, members: Sequence[Member]) -> list[Colleague]:
        units = self._book.units()
        return [_colleague(member, units) for member in members]


def _colleague(member: Member, units: Mapping[str, Unit], shown_in: str = "") -> Colleague:
    names = [units[unit].name for unit in (shown_in, *member.units) if unit in units]
    return Colleague(
        _MARK + member.user_id,
        member.name,
        login=member.user_id,
        number=member.number,
        title=member.title,
        department=names[0] if names else "",
        departments=member.units,
        manager=member.manager and _MARK + member.manager,
        is_present=member.active,
        native=member,
    )
