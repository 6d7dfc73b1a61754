"""A manual with steps, code and things to compare, and a model that writes from it."""

from search_agent.domain.sources.pages import Stretch
from search_agent.testing import page
from tests.support.world import World, numbers

CODE = "for cup in tray:\n\tcup.fill(level=3)  # <b>[2]</b>\n\nkettle.rest()"
TEXT = f"""To brew with the Orvel kettle, first rinse the kettle. Then fill the cups with this script:
{CODE}
Last, wipe the kettle dry.
The Orvel kettle holds 2 litres and is made of steel. The Brume kettle holds 3 litres and is made of glass.
The Orvel kettle is not safe in a dishwasher."""
MANUAL = page("https://kettles.example/", TEXT, "Kettles").model_copy(
    update={"stretches": (Stretch(start=TEXT.index(CODE), end=TEXT.index(CODE) + len(CODE), kind="code"),)}
)
RINSE, FILL, WIPE = "Rinse the kettle.", "Fill the cups with the script.", "Wipe the kettle dry."
STEPS = (RINSE, "rinse"), (FILL, "script"), ("", "level=3"), (WIPE, "wipe")
CELLS = (
    ("2 litres", "holds 2", "Orvel", "capacity"),
    ("steel", "holds 2", "Orvel", "material"),
    ("3 litres", "holds 3", "Brume", "capacity"),
    ("glass", "holds 3", "Brume", "material"),
)
HOW, COMPARE = "How do I brew with the Orvel kettle?", "Compare the Orvel kettle and the Brume kettle"


def writes(yes_or_no="", false_premise=None, **lists):
    """Each entry is a text, words of the sentences that it cites, and a cell's row and column."""

    def reply(prompt):
        def entry(text, words, row="", column=""):
            return {"text": text, "sentences": numbers(prompt, words), "row": row, "column": column}

        written = {name: [entry(*one) for one in entries] for name, entries in lists.items()}
        refuting = numbers(prompt, false_premise) if false_premise else []
        return {"yes_or_no": yes_or_no, "statements": [], "false_premise": refuting} | written

    return World([MANUAL], plan={"intent": "synthesis"}, synthesis=reply)
