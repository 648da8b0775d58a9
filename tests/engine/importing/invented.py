"""Files made up at random, in words that the importer has never seen, with what they really hold."""

from collections import Counter
from dataclasses import dataclass, field

from engine.importing.choices import Choices

SYLLABLES = [
    ["ka", "zu", "mi", "bro", "vel", "tik", "dun", "osh", "qua", "lym"],
    ["жу", "ба", "ли", "дро", "век", "шим", "фа", "гон"],
    ["鶴", "亀", "松", "竹", "梅", "桜", "楓", "柳", "蓮", "菊"],
]


@dataclass
class Invented:
    rows: list[list]
    classes: list[str]
    cells: Counter  # By the places of the actual and the predicted class.
    choices: Choices = field(default_factory=Choices)


class Inventor:
    def __init__(self, random):
        self.random = random
        self.syllables = random.choice(SYLLABLES)
        self.used = []

    def chance(self, share):
        return self.random.random() < share

    def word(self):
        while True:
            word = "".join(self.random.choices(self.syllables, k=self.random.choice([3, 3, 4])))
            if not any(word in other or other in word for other in self.used):
                self.used.append(word)
                return word

    def note(self):
        return " ".join(self.word() for _ in range(self.random.randint(1, 3)))

    def classes(self):
        size = self.random.choice([2, 2, 2, 3, 3, 4, 6])
        if self.chance(0.25):
            return [str(number) for number in range(size)]
        return [self.word() for _ in range(size)]

    def matrix(self):
        random, classes = self.random, self.classes()
        size, most = len(classes), random.choice([4, 30, 900])
        naming = random.choice(["same", "same", "prefixes", "suffixes", "unrelated"])
        # With unrelated names, nothing but the counts can show which go together.
        lead = most + 1 if naming == "unrelated" or self.chance(0.7) else 1
        counts = [
            [random.randint(0, most) + lead * (a == p) for p in range(size)] for a in range(size)
        ]
        first, second, gap = self.word(), self.word(), random.choice([" ", "_", ": ", ""])
        names = {
            "same": (classes, classes),
            "prefixes": ([first + gap + c for c in classes], [second + gap + c for c in classes]),
            "suffixes": ([f"{c} ({first})" for c in classes], [f"{c} ({second})" for c in classes]),
            "unrelated": (classes, [self.word() for _ in classes]),
        }[naming]
        table, rows = counts, random.choice([None, None, "actual", "predicted"])
        if rows == "predicted":
            names, table = names[::-1], list(map(list, zip(*counts, strict=True)))
        order = random.sample(range(size), size) if self.chance(0.5) else range(size)
        head = [self.word() if self.chance(0.4) else "", *(names[1][c] for c in order)]
        body = [[names[0][r], *(table[r][c] for c in order)] for r in range(size)]
        own = [table[r][r] / max(sum(table[r]), 1) for r in range(size)]
        self._add_margins(head, body, own)
        if self.chance(0.15):
            body = [[cell or "" for cell in row] for row in body]
        cells = Counter({(a, p): counts[a][p] for a in range(size) for p in range(size)})
        return Invented(self._surrounded([head, *body]), classes, +cells, Choices(rows=rows))

    def _add_margins(self, head, body, rates):
        size, total = len(body), self.word()
        if self.chance(0.4):
            head.append(total)
            for row in body:
                row.append(sum(row[1:]))
        if self.chance(0.4):
            sums = [sum(row[place] for row in body) for place in range(1, len(head))]
            body.append([total if self.chance(0.6) else self.word(), *sums])
        strays = [
            lambda r: round(rates[r], 3),
            lambda r: f"{rates[r]:.0%}",
            lambda r: round(100 * rates[r]),
            lambda r: self.note(),
            lambda r: self.random.randint(1990, 2030),
        ]
        for stray in self.random.sample(strays, self.random.choice([0, 0, 0, 1, 1, 2])):
            head.append(self.word())
            for place, row in enumerate(body):
                row.append(stray(place) if place < size else "")
        if self.chance(0.2):
            body.append(
                [self.word(), *(round(self.random.uniform(0.1, 0.9), 3) for _ in range(size))]
            )

    def table(self):
        random, classes = self.random, self.classes()
        size, rows = len(classes), random.choice([6, 9, 25, 80])
        actual = [*range(size), *(random.randrange(size) for _ in range(rows))]
        predicted = [a if self.chance(0.7) else random.randrange(size) for a in actual]
        headers = random.choice(
            [("actual", "predicted"), ("正解", "予測"), ("label", "pred"), ("y_true", "y_pred")] * 2
            + [(self.word(), "prediction"), ("truth", self.word()), (self.word(), self.word())]
        )
        columns = {
            header: [classes[code] for code in codes]
            for header, codes in zip(headers, (actual, predicted), strict=True)
        }
        kept = list(zip(actual, predicted, strict=True))
        for place in random.sample(range(size, len(kept)), random.choice([0, 0, 1, 2])):
            columns[random.choice(headers)][place], kept[place] = (
                random.choice(["", "NA", "#N/A"]),
                None,
            )
        sites = [self.word() for _ in range(3)]
        strays = {
            "id": lambda i: i + 1,
            self.word(): lambda i: f"S{i:03}",
            self.word(): lambda i: random.choice(sites),
            self.word(): lambda i: random.randint(0, 1),
            self.word(): lambda i: random.choice([round(random.random(), 3)] * 9 + ["NA"]),
            random.choice(["freq", "n", "weight", self.word()]): lambda i: random.randint(2, 400),
            random.choice(["answer", "response", self.word()]): lambda i: " ".join(
                random.choices(sites, k=7)
            ),
        }
        for header in random.sample(list(strays), random.randint(0, 4)):
            columns[header] = [strays[header](i) for i in range(len(actual))]
        head = random.sample(list(columns), len(columns))
        body = [list(row) for row in zip(*(columns[header] for header in head), strict=True)]
        sums = [_sum(columns[header]) for header in head]
        if self.chance(0.25) and any(sums[1:]):
            body.append([self.word(), *sums[1:]])
        return Invented(self._surrounded([head, *body]), classes, Counter(filter(None, kept)))

    def _surrounded(self, rows):
        random = self.random
        notes = [
            [self.note()],
            [self.word(), round(random.random(), 2)],
            [self.word(), self.word()],
        ]
        above = [[self.note()], *[[]] * random.randint(0, 1)] if self.chance(0.4) else []
        below = [[], *random.sample(notes, random.randint(1, 2))] if self.chance(0.4) else []
        indent = [""] * random.choice([0, 0, 0, 1, 2])
        width = max(map(len, rows))
        return [[*indent, *row, *[""] * (width - len(row))] for row in (*above, *rows, *below)]


def _sum(cells):
    numbers = [cell for cell in cells if not isinstance(cell, str)]
    return round(sum(numbers), 3) if numbers else ""
