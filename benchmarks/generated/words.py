"""Made-up names, and filler prose for when no real text is at hand."""

from random import Random


def _words(text: str) -> list[str]:
    return text.split()


ADJECTIVES = _words("""
    abrupt agile amber ancient ardent bashful bitter blunt brave brisk broad calm candid cheerful chilly
    clever cloudy coarse crisp curious damp daring distant dusty eager earnest elegant faint fertile fierce
    fragile frosty gentle gloomy golden graceful harsh hollow humble idle jagged jolly keen lavish lively
    lofty loyal mellow modest narrow nimble noble odd pale patient plain proud quaint quiet rapid restless
    rigid rough rustic scarce shallow silent sleek slender solemn spare steady stern stormy sturdy subtle
    swift tender thirsty tidy timid tranquil vast vivid wary weary wicked wooden youthful zealous
""")
NOUNS = _words("""
    acorn anchor anvil apron archway attic badger balcony barrel basket beacon bellows blanket boulder
    bridge bucket cabin candle canyon carriage cellar chimney cistern compass cottage cradle curtain dagger
    ditch dolphin engine falcon ferry fiddle fountain furnace garden glacier granary hammer harbour harvest
    hedge heron island kettle ladder lantern ledger letter market meadow mirror mountain number orchard
    otter paddle parcel pasture pebble pillar plough quarry rafter ribbon river saddle shovel signal spindle
    stable steeple tavern thicket timber tower trumpet tunnel valley value village wagon walnut wharf willow
    window workshop
""")
_VERBS = _words("""
    approached assigned blocked carried circled concealed crossed damaged faced followed found guarded
    joined mentioned outlasted overlooked passed provided reached replaced resembled shaded sheltered
    supported surrounded touched
""")
_LINKS = _words("above after behind below beside beyond near toward under within")
_SYLLABLES = _words(
    "al bar bren cal dor el fen gar hal is kel lor mar nor os pel quin ros sel tor ul ver wyn"
)


def name(random: Random) -> str:
    """The name of a place that does not exist."""
    return "".join(random.sample(_SYLLABLES, 3)).title()


def filler(random: Random) -> str:
    """A grammatical sentence that means nothing."""

    def thing() -> str:
        return f"the {random.choice(ADJECTIVES)} {random.choice(NOUNS)}"

    clauses = [
        f"{thing()} {random.choice(_VERBS)} {thing()} {random.choice(_LINKS)} {name(random)}"
        for _ in range(random.randint(1, 3))
    ]
    return f"T{', and '.join(clauses)[1:]}."
