"""Each game's rules for a level-1 character, stated apart from its pack.

A check takes a finished character, and the dice of its seed by label.
"""

import hmac
from collections import Counter
from itertools import count


def dice_of(seed, label):
    """`roll(sides)` by docs/seeds.md."""
    blocks = (hmac.digest(seed.encode(), f"rw1:{label}:{n}".encode(), "sha256") for n in count())
    stream = (byte for block in blocks for byte in block)
    return lambda sides: next(byte for byte in stream if byte < 256 - 256 % sides) % sides + 1


class Seen:
    def __init__(self, character):
        sheet = character.sheet
        self.rolled = [roll.total for roll in character.rolls]
        self.assigned = [each.assigned for each in sheet.scores]
        self.score = {row.attribute[:3]: row.score for row in sheet.attributes}
        self.number = {value.key: value.exact for value in sheet.derived}
        self.picks = {choice.key: list(choice.values) for choice in character.choices}
        self.pick = {key: values[0] for key, values in self.picks.items()}
        self.lists = {each.key: list(each.values) for each in character.lists}
        self.details = {detail.key: detail.values for detail in character.details}
        self.skills = character.skills
        self.dice = lambda label: dice_of(character.seed, label)


def band(total, table):
    return next(result for top, result in table if total <= top)


def gist(it):
    assert it.assigned == it.rolled
    assert it.details["background"]
    assert len({skill.name for skill in it.skills}) == 3
    levels = [skill.level for skill in it.skills]
    assert sum(levels) == 6 and set(levels) <= {0, 1, 2, 3}
    assert it.number == {"hit_points": 2 * it.score["sha"]}


RACES = {
    "human": (0, 0, 0, 0, 0, 0, 0, 0),
    "elf": (0, 0, 0, 1, -1, -1, 1, 0),
    "dwarf": (1, 0, 0, -1, 1, -1, -1, 0),
    "changeling": (-2, 0, 0, 1, -1, 2, 0, 1),
    "fey": (-1, 0, 0, 1, 0, -1, 0, 0),
    "construct": (2, -2, -2, 1, 3, -3, -3, -1),
    "werite": (0, 0, 0, 0, 0, 0, 0, 0),
    "undead": (-1, 0, 1, -1, 3, -2, -5, 1),
}
# The hit die's maximum, and each save as Good, Average or Poor.
CLASSES = {
    "barbarian": (12, "PAAGGAP"),
    "cavalier": (12, "AAAAAAA"),
    "gunslinger": (10, "AAAAAAA"),
    "investigator": (7, "PAAGGPA"),
    "jack_of_all_trades": (7, "AAAAGAP"),
    "mathematician": (6, "PGAAPGA"),
    "necromancer": (6, "GAPGAAP"),
    "paladin": (10, "AAAAAAA"),
    "priest": (8, "GAPAAAG"),
    "protector": (11, "GAPAAAG"),
    "ranger": (10, "PAAGGAP"),
    "shaman": (9, "GPAAAGP"),
    "speaker_for_the_dead": (7, "PAAGGPA"),
    "thief": (7, "AAGGAPP"),
    "warrior": (13, "PAGGGPP"),
    "wishsinger": (6, "APAPAGG"),
}
SAVES = [
    "death_magic",
    "magic_weapon",
    "area",
    "poison",
    "system_shock",
    "spiritual_powers",
    "sleep_charm",
]


def spirit_points(name, faith):
    if name in ("barbarian", "cavalier"):
        return band(faith, [(9, 1), (11, 2), (13, 3), (25, faith - 10)])
    if name in ("gunslinger", "paladin"):
        return band(faith, [(10, 2), (12, 3), (25, faith - 9)])
    if name == "priest":
        return max(3, faith - 6)
    one = ("investigator", "jack_of_all_trades", "mathematician", "necromancer")
    return 1 if name in one else None


def gaianar(it):
    race, name = it.pick["race"], it.pick["class"]
    assert it.assigned == it.rolled
    wanted = [max(1, score + more) for score, more in zip(it.rolled, RACES[race], strict=True)]
    assert list(it.score.values()) == wanted
    most, ratings = CLASSES[name]
    targets = [it.number[f"{save}_save_target"] for save in SAVES]
    assert targets == [{"G": 14, "A": 16, "P": 18}[rating] for rating in ratings]
    if race == "construct":
        assert (it.number["structural_points"], it.number["spirit_points"]) == (1, 0)
        assert not {"hit_points", "innate_uses"} & set(it.number)
        return
    con, roll = it.score["con"], it.dice("value/constitution_roll")
    sign, sides, more = band(
        con,
        [
            *[(1, (-1, 8, 0)), (3, (-1, 6, 0)), (5, (-1, 4, 0)), (7, (-1, 3, 0)), (8, (0, 1, -1))],
            *[(14, (0, 1, 0)), (15, (0, 1, 1)), (16, (1, 3, 0)), (17, (1, 4, 0)), (18, (1, 4, 1))],
            (25, (1, 6, con - 19)),
        ],
    )
    assert it.number["hit_points"] == max(1, most + sign * roll(sides) + more)
    assert it.number.get("spirit_points") == spirit_points(name, it.score["fai"])
    d20 = it.dice("choice/innate_power")(20)
    uses = band(d20, [(1, 1), (6, 2), (13, 3), (16, 4), (19, 5), (20, 6)])
    intensity = band(d20, [(3, 1), (12, 2), (18, 3), (20, 4)])
    assert (it.number["innate_uses"], it.number["innate_intensity"]) == (uses, intensity)


SKILLS = {
    "str": "athletics",
    "dex": "acrobatics sleight_of_hand stealth",
    "int": "arcana history investigation nature religion",
    "wis": "animal_handling insight medicine perception survival",
    "cha": "deception intimidation performance persuasion",
}
# Primary abilities, hit die, saves, gold, and how many of which skills.
SRD_CLASSES = {
    "barbarian": ("str", 12, "str con", 75, 2, "anim athl inti natu perc surv"),
    "bard": ("cha", 8, "dex cha", 90, 3, None),
    "cleric": ("wis", 8, "wis cha", 110, 2, "hist insi medi pers reli"),
    "druid": ("wis", 8, "int wis", 50, 2, "anim arca insi medi natu perc reli surv"),
    "fighter": ("str dex", 10, "str con", 155, 2, "acro anim athl hist insi inti perc pers surv"),
    "monk": ("dex wis", 8, "str dex", 50, 2, "acro athl hist insi reli stea"),
    "paladin": ("str cha", 10, "wis cha", 150, 2, "athl insi inti medi pers reli"),
    "ranger": ("dex wis", 10, "str dex", 150, 3, "anim athl insi inve natu perc stea surv"),
    "rogue": ("dex", 8, "dex int", 100, 4, "acro athl dece insi inti inve perc pers slei stea"),
    "sorcerer": ("cha", 6, "con cha", 50, 2, "arca dece insi inti pers reli"),
    "warlock": ("cha", 8, "wis cha", 100, 2, "arca dece hist inti inve natu reli"),
    "wizard": ("int", 6, "int wis", 55, 2, "arca hist insi inve medi natu reli"),
}
BACKGROUNDS = {
    "acolyte": ("int wis cha", "magic_initiate", ["insight", "religion"]),
    "criminal": ("dex con int", "alert", ["sleight_of_hand", "stealth"]),
    "sage": ("con int wis", "magic_initiate", ["arcana", "history"]),
    "soldier": ("str dex con", "savage_attacker", ["athletics", "intimidation"]),
}
DARKVISION = {"dwarf": 120, "orc": 120, "goliath": 0, "halfling": 0, "human": 0}


def srd(it):
    name, species, lineage = it.pick["class"], it.pick["species"], it.pick.get("lineage")
    primary, die, saves, gold, picks, offered = SRD_CLASSES[name]
    abilities, feat, given = BACKGROUNDS[it.pick["background"]]
    assigned = dict(zip(it.score, it.assigned, strict=True))
    assert sorted(it.assigned) == sorted(it.rolled)
    best = sorted(it.rolled, reverse=True)
    assert [assigned[key] for key in primary.split()] == best[: len(primary.split())]
    rises = {
        key: it.score[key] - assigned[key] for key in assigned if it.score[key] > assigned[key]
    }
    assert sorted(rises.values()) in ([1, 2], [1, 1, 1]) and set(rises) <= set(abilities.split())
    assert max(it.score.values()) <= 20

    assert len(it.picks["skills"]) == picks
    assert not offered or {skill[:4] for skill in it.picks["skills"]} <= set(offered.split())
    extra = it.picks.get("species_skill", [])
    assert len(extra) == (species in ("elf", "human"))
    assert species != "elf" or extra[0] in ("insight", "perception", "survival")
    assert bool(lineage) == (species == "elf")
    assert ("size" in it.pick) == (species in ("human", "tiefling"))
    feats = [feat, *it.picks.get("species_feat", [])]
    assert len(set(feats)) == 1 + (species == "human")
    assert len(it.picks.get("skilled", [])) == 3 * ("skilled" in feats)
    known = [*given, *it.picks["skills"], *extra, *it.picks.get("skilled", [])]
    assert Counter(it.lists["proficient"]) == Counter(set(known)) == Counter(known)
    expert = set(it.picks.get("expertise", []))
    assert len(expert) == 2 * (name == "rogue") and expert <= set(known)
    languages = set(it.lists["known"])
    assert "common" in languages and ("thieves_cant" in languages) == (name == "rogue")
    assert len(languages) == len(it.lists["known"]) == (5 if name == "rogue" else 3)

    mod = {key: (score - 10) // 2 for key, score in it.score.items()}
    skills = {
        skill: mod[key] + 2 * (skill in known) + 2 * (skill in expert)
        for key, names in SKILLS.items()
        for skill in names.split()
    }
    full = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"]
    carried = it.score["str"] * (30 if species == "goliath" else 15)
    assert it.number == {
        **skills,
        **{f"{each}_save": mod[each[:3]] + 2 * (each[:3] in saves.split()) for each in full},
        **({"breath_dc": 10 + mod["con"]} if species == "dragonborn" else {}),
        "hit_points": die + mod["con"] + (species == "dwarf"),
        "armor_class": 10 + mod["dex"] + {"barbarian": mod["con"], "monk": mod["wis"]}.get(name, 0),
        "initiative": mod["dex"] + 2 * ("alert" in feats),
        "passive_perception": 10 + skills["perception"],
        "speed": 35 if species == "goliath" or lineage == "wood_elf" else 30,
        "darkvision": 120 if lineage == "drow" else DARKVISION.get(species, 60),
        "gold": gold + 50,
        "proficiency_bonus": 2,
        "carrying_capacity": carried,
        "drag_capacity": 2 * carried,
    }


# What needs 9, what may be at most 17, and the bonuses to saves.
BASIC_RACES = {
    "dwarf": ("con", "cha", (4, 4, 4, 3, 4)),
    "elf": ("int", "con", (0, 2, 1, 0, 2)),
    "halfling": ("dex", "str", (4, 4, 4, 3, 4)),
    "human": (None, None, (0, 0, 0, 0, 0)),
}
BASIC_CLASSES = {
    "cleric": ("wis", (11, 12, 14, 16, 15)),
    "fighter": ("str", (12, 13, 14, 15, 17)),
    "magic_user": ("int", (13, 14, 13, 16, 15)),
    "thief": ("dex", (13, 14, 13, 16, 15)),
}
HIT_DICE = {"cleric": 6, "fighter": 8, "fighter_magic_user": 6}
TOPS = (3, 5, 8, 12, 15, 17, 18)


def basic_fantasy(it):
    race, name = it.pick["race"], it.pick["class"]
    assert list(it.score.values()) == it.rolled
    least, most, bonuses = BASIC_RACES[race]
    assert it.score.get(least, 9) >= 9 and it.score.get(most, 17) <= 17
    parts = [rules for key, rules in BASIC_CLASSES.items() if key in name]
    assert all(it.score[prime] >= 9 for prime, _ in parts)
    assert len(parts) == 1 or race == "elf"
    assert name != "magic_user" or race in ("elf", "human")
    saves = ["death", "wands", "paralysis", "breath", "spells"]
    better = [min(each) for each in zip(*(numbers for _, numbers in parts), strict=True)]
    assert [it.number[f"{save}_save"] for save in saves] == better
    assert tuple(it.number[f"{save}_save_bonus"] for save in saves) == bonuses

    def by_score(key, values):
        return band(it.score[key], zip(TOPS, values, strict=True))

    die = min(HIT_DICE.get(name, 4), 6 if race in ("elf", "halfling") else 8)
    rolled = it.dice("value/hit_die_roll")(die)
    assert it.number["hit_points"] == max(1, rolled + by_score("con", range(-3, 4)))
    assert it.number["armor_class"] == 11 + by_score("dex", range(-3, 4))
    assert it.number["more_languages"] == max(0, by_score("int", range(-3, 4)))
    gold = it.dice("value/gold")
    assert it.number["gold"] == 10 * (gold(6) + gold(6) + gold(6))
    light, heavy = (25, 35, 50, 60, 65, 70, 80), (60, 90, 120, 150, 165, 180, 195)
    if race == "halfling":
        light, heavy = (20, 30, 40, 50, 55, 60, 65), (40, 60, 80, 100, 110, 120, 130)
    loads = it.number["light_load"], it.number["heavy_load"]
    assert loads == (by_score("str", light), by_score("str", heavy))


HELMETS = [(13, "none"), (16, "helmet"), (19, "shield"), (20, "both")]
PIECES = {"none": 0, "helmet": 1, "shield": 1, "both": 2}
SUITS = {"none": 0, "brigandine": 1, "chainmail": 2, "plate": 3}
WEAPONS = [
    (5, "dagger cudgel staff"),
    (14, "sword mace axe"),
    (19, "bow crossbow sling"),
    (20, "halberd war_hammer battleaxe"),
]
BULKY = {"brigandine", "chainmail", "plate", "bow", "crossbow", "halberd", "war_hammer", "cart"}


def cairn(it):
    def d20(key):
        return it.dice(f"choice/{key}")(20)

    assert list(it.score.values()) == it.rolled
    assert len(it.details["name"][0].split()) == 2
    traits = "physique skin hair face speech clothing virtue vice reputation misfortune"
    assert {"background", *traits.split()} <= set(it.pick)
    age, gold = it.dice("value/age"), it.dice("value/gold")
    assert it.number["hit_protection"] == it.dice("value/hit_protection")(6)
    assert it.number["age"] == age(20) + age(20) + 10
    assert it.number["gold"] == gold(6) + gold(6) + gold(6)
    suits = list(zip((3, 14, 19, 20), SUITS, strict=True))
    for key in {"body_armor", "bonus_armor"} & set(it.pick):
        assert it.pick[key] == band(d20(key), suits)
    for key in {"weapon", "bonus_weapon"} & set(it.pick):
        assert it.pick[key] in band(d20(key), WEAPONS).split()
    assert it.pick["helmet_and_shield"] == band(d20("helmet_and_shield"), HELMETS)
    bonuses = ["bonus_tool bonus_trinket", "bonus_gear", "bonus_armor bonus_weapon", "spellbook"]
    [bonus] = set(" ".join(bonuses).split()) & set(it.pick)
    assert bonus in band(d20("bonus_item"), zip((5, 13, 17, 20), bonuses, strict=True)).split()
    pieces = PIECES[it.pick["helmet_and_shield"]]
    suit = max(SUITS[it.pick.get(key, "none")] for key in ("body_armor", "bonus_armor"))
    assert it.number["armor"] == min(3, suit + pieces)
    kit = ["body_armor", "weapon", "expeditionary_gear", "tool", "trinket", bonus]
    items = [it.pick[key] for key in kit if it.pick[key] != "none"]
    assert it.number["slots_used"] == 2 + pieces + sum(1 + (item in BULKY) for item in items)
    assert it.number["slots"] == 10 + 4 * items.count("cart")


WEAPON_SLOTS = {
    1: "dagger cudgel sickle staff sling",
    2: "spear sword mace axe flail bow",
    3: "halberd war_hammer long_sword battle_axe crossbow",
}


def knave(it):
    scores = it.dice("scores/0")
    assert list(it.score.values()) == [min(scores(6), scores(6), scores(6)) for _ in range(6)]
    defenses = [value for key, value in it.number.items() if key.endswith("_defense")][:6]
    assert defenses == [10 + bonus for bonus in it.score.values()]
    assert it.number["hit_points"] == it.dice("value/hit_points")(8)
    armors = [(3, ("none", 0)), (14, ("gambeson", 1)), (19, ("brigandine", 2)), (20, ("chain", 3))]
    armor, weight = band(it.dice("choice/armor")(20), armors)
    helmet = band(it.dice("choice/helmet_and_shield")(20), HELMETS)
    assert (it.pick["armor"], it.pick["helmet_and_shield"]) == (armor, helmet)
    assert (
        it.number["armor_defense"] == it.number["armor_bonus"] + 10 == 11 + weight + PIECES[helmet]
    )
    gear = [it.picks[key] for key in ("dungeoneering_gear", "general_gear_1", "general_gear_2")]
    assert list(map(len, gear)) == [2, 1, 1]
    [weapon] = [
        slots for slots, names in WEAPON_SLOTS.items() if it.pick["weapon"] in names.split()
    ]
    assert it.number["slots_used"] == 2 + weapon + weight + PIECES[helmet] + 4
    assert it.number["slots"] == 10 + it.score["con"]
    traits = "physique face skin hair clothing virtue vice speech background misfortune"
    assert set(traits.split()) <= set(it.pick)
    alignments = [(5, "law"), (15, "neutrality"), (20, "chaos")]
    assert it.pick["alignment"] == band(it.dice("choice/alignment")(20), alignments)


CHECKS = {
    "gist": gist,
    "gaianar": gaianar,
    "srd-5.2": srd,
    "basic-fantasy": basic_fantasy,
    "cairn": cairn,
    "knave": knave,
}
