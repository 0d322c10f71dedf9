"""Numbers with their nouns, for the terminal and the page alike."""


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def people(number: int) -> str:
    return counted(number, "person", "people")
