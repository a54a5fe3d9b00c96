"""Makes the options of a pack's lists and choices, and defines their names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial

from rollwright import limits
from rollwright.errors import invalid_input
from rollwright.rules.cells import check_unique, value_source
from rollwright.rules.choice_format import PackChoice, PackList, PackOption
from rollwright.rules.choices import Adjustment, ChoiceOption, Grant, OptionValue
from rollwright.rules.errors import ErrorList
from rollwright.rules.holders import Holder
from rollwright.rules.names import Namespace
from rollwright.rules.pack import Pack
from rollwright.rules.scope import Source
from rollwright.text import Names, quoted, whole_number

_KEY_LENGTH = 40


def _key_of(option: PackOption) -> str:
    plain = unicodedata.normalize("NFKD", option.name.casefold())
    plain = "".join(each for each in plain if not unicodedata.combining(each))
    return option.key or re.sub("[^a-z0-9]+", "_", plain).strip("_")[:_KEY_LENGTH]


class OptionIndex:
    """All of a pack's options. `written` and `holders` are by the key of a list or a choice."""

    def __init__(self, pack: Pack, errors: ErrorList) -> None:
        self._pack = pack
        self._errors = errors
        self.lists = {each.key: each for each in pack.lists}
        self.owners: dict[str, PackList] = dict(self.lists)
        """The section that writes each one's options."""
        for choice in pack.choices:
            with errors.at(self.place(choice)):
                self.owners[choice.key] = self._owner(choice)
        owners = {owner.key: owner for owner in self.owners.values()}
        written = {key: self._written(owner) for key, owner in owners.items()}
        self.written = {key: written[owner.key] for key, owner in self.owners.items()}
        errors.raise_any()
        self._made: dict[tuple[str, str], ChoiceOption] = {}
        made = {key: self._options(owner) for key, owner in owners.items()}
        errors.raise_any()
        self._named = {key: made[owner.key] for key, owner in self.owners.items()}
        self.holders = {each.key: self._holder(each) for each in (*pack.lists, *pack.choices)}
        self.adjusters: dict[str, set[str]] = {}
        """By attribute: the choices with an option that adjusts it."""
        for choice in pack.choices:
            for option in self._named[choice.key].values():
                for each in option.adjustments:
                    self.adjusters.setdefault(each.attribute, set()).add(choice.key)

    @staticmethod
    def place(section: PackList) -> str:
        return f"{'choices' if isinstance(section, PackChoice) else 'lists'}.{section.key}"

    def _owner(self, choice: PackChoice) -> PackList:
        if choice.list is None:
            if choice.among_held:
                raise invalid_input("among_held needs a `list`.")
            return choice
        if choice.options or choice.defaults or choice.labels or choice.roll or choice.repeats > 1:
            raise invalid_input("Its list gives its options, defaults, labels, roll and repeats.")
        if choice.list not in self.lists:
            raise invalid_input(f"There is no list {choice.list} in `lists`.")
        return self.lists[choice.list]

    def _written(self, owner: PackList) -> Names[PackOption]:
        place = f"{self.place(owner)}.options"
        options = [PackOption(each) if isinstance(each, str) else each for each in owner.options]
        keys = [_key_of(option) for option in options]
        if not options:
            self._errors.add(place, "There are none. Give some, or name a `list`.")
        for key, option in zip(keys, options, strict=True):
            if not key:
                self._errors.add(place, f"Give {quoted(option.name)} a `key` in a to z.")
        check_unique(filter(None, keys), place, self._errors)
        entries = ((key, option.name, option) for key, option in zip(keys, options, strict=True))
        return Names(f"option of {owner.name}", entries)

    def _options(self, owner: PackList) -> Names[ChoiceOption]:
        options = []
        for key in self.written[owner.key]:
            with self._errors.at(f"{self.place(owner)}.options.{key}"):
                options.append(self._option(owner, key))
        return Names(f"option of {owner.name}", ((o.key, o.name, o) for o in options))

    def _option(self, owner: PackList, key: str) -> ChoiceOption:
        if made := self._made.get((owner.key, key)):
            return made
        written = self.written[owner.key][key]
        attributes = [attribute.key for attribute in self._pack.attributes]
        for attribute in (*written.adjusts, *written.primary):
            if attribute not in attributes:
                raise invalid_input(f"There is no attribute {attribute}.")
        grants = list(self._grants(written))
        amounts = Counter(written.adjusts)
        for granted in (option for grant in grants for option in grant.options):
            amounts.update({each.attribute: each.amount for each in granted.adjustments})
        if any(abs(amount) > len(limits.PACK_SCORES) for amount in amounts.values()):
            raise invalid_input(f"It adjusts a score by more than {len(limits.PACK_SCORES)}.")
        values = {**owner.defaults, **written.values}
        made = self._made[owner.key, key] = ChoiceOption(
            key,
            written.name,
            written.note,
            written.requires,
            tuple(dict.fromkeys(written.primary)),
            [Adjustment(each, amounts[each]) for each in attributes if amounts[each]],
            [
                OptionValue(name, owner.labels.get(name), str(value))
                for name, value in values.items()
            ],
            grants,
            dict(self._offers(written)),
        )
        return made

    def _grants(self, option: PackOption) -> Iterator[Grant]:
        for key, names in option.grants.items():
            if key not in self.lists:
                raise invalid_input(f"It grants from {key}, which is not in `lists`.")
            written = [self.written[key][name] for name in dict.fromkeys(names)]
            if nested := next((each for each in written if each.grants), None):
                raise invalid_input(f"It grants {nested.name}, which may not grant in turn.")
            options = [self._option(self.lists[key], _key_of(each)) for each in written]
            yield Grant(key, self.lists[key].name, [each.name for each in options], options)

    def _offers(self, option: PackOption) -> Iterator[tuple[str, frozenset[str]]]:
        for key, names in option.offers.items():
            if key not in self.owners or key in self.lists:
                raise invalid_input(f"It offers for {key}, which is not in `choices`.")
            yield key, frozenset(_key_of(self.written[key][name]) for name in names)

    def granters(self, key: str) -> set[str]:
        """The choices with an option that grants from this list."""
        return {
            choice.key
            for choice in self._pack.choices
            if any(key in option.grants for option in self.written[choice.key].values())
        }

    def _holder(self, section: PackList) -> Holder:
        key, options = section.key, self._named[section.key]
        if not isinstance(section, PackChoice):
            own = {each.key for each in self._pack.choices if each.list == key}
            own -= {each.key for each in self._pack.choices if each.among_held}
            most = len(options) * section.repeats
            return Holder(key, section.name, options, 0, most, frozenset(own | self.granters(key)))
        count = whole_number(section.count)
        fewest = int(count is not None and count > 0 and section.when is None)
        most = limits.PICKS if count is None else count
        return Holder(key, section.name, options, fewest, most, frozenset([key]), section.list)

    def define(self, names: Namespace) -> None:
        for key, holder in self.holders.items():
            names[key] = holder.names_source
            names.update(holder.has_sources())
            texts: dict[str, dict[str, str]] = {}
            for option in holder.option_named.values():
                for value in option.values:
                    texts.setdefault(value.key, {})[option.key] = value.text
            for value_key, by_option in texts.items():
                label = self.owners[key].labels.get(value_key, value_key.replace("_", " "))
                make = partial(_value, names, holder, f"{holder.name}'s {label}", by_option)
                place = f"{self.place(self.owners[key])}.values.{value_key}"
                names.define(f"{key}.{value_key}", place, make)


def _value(names: Namespace, holder: Holder, label: str, texts: Mapping[str, str]) -> Source:
    sources = {text: value_source(text, names) for text in set(texts.values())}
    return holder.value_source(label, {option: sources[text] for option, text in texts.items()})
