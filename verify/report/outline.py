"""A report arranged for reading: each text in its order, with what it defines, and the links between claims."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from verify.claims import Text
from verify.kernel.axioms import AXIOMS
from verify.language.boxes import COMMA, SPACE, Box, Row
from verify.language.layout import PLAIN, layout
from verify.language.notation import Notation
from verify.language.terms import Term, make, variable
from verify.report.anchors import Anchors
from verify.report.digest import digest
from verify.report.entries import Definition, Entry
from verify.report.faults import Fault, fault
from verify.report.prose import Link, Part
from verify.report.reading import Reader, equation, notation_of, parameters_and_body
from verify.report.written import written_proof
from verify.results import LIBRARY_PREFIX, Report, Result

FULL_DIGESTS = 300  # in a report with more claims than this, each gets a shorter digest of its proof


@dataclass
class Passage:
    title: str
    anchor: str
    entries: list[Entry]
    definitions: list[Definition] = field(default_factory=list)  # those that no earlier section needed


@dataclass
class Chapter:
    text: Text
    anchor: str
    passages: list[Passage]

    @property
    def entries(self) -> list[Entry]:
        return [entry for passage in self.passages for entry in passage.entries]


@dataclass(frozen=True)
class Assumed:
    name: str
    title: str
    anchor: str
    formula: Row
    text: str
    claims: int  # how many rest on it


class Outline:
    def __init__(self, report: Report) -> None:
        self.report, self.anchor = report, Anchors()
        self.entries: dict[str, Entry] = {}
        self.chapters = [self._chapter(text) for text in report.texts]
        self.lemmas = {
            name: Entry(result, Reader(result.claim, PLAIN), self.anchor("lemma", name), name)
            for name, result in report.library.items()
        }
        for entry in self.entries.values():
            self._connect(entry, self._cited)
        for lemma in self.lemmas.values():
            self._connect(lemma, self.lemmas.get)
            lemma.where = [_abbreviation(lemma.reader, *each) for each in lemma.reader.abbreviations.items()]
        for chapter in self.chapters:
            self._define(chapter)
        self._prove()

    def _chapter(self, text: Text) -> Chapter:
        notation, passages = notation_of(text), []
        for place, section in enumerate(text.sections):
            entries = [self._entry(self.report[claim.id], text, notation) for claim in section.claims]
            passages.append(Passage(section.title, self.anchor("section", section.title, text.id, place), entries))
        return Chapter(text, self.anchor("text", text.id, len(self.entries)), [x for x in passages if x.entries])

    def _entry(self, result: Result, text: Text, notation: Notation) -> Entry:
        name, among = result.claim.label or result.id, text.id if len(self.report.texts) > 1 else ""
        entry = Entry(result, Reader(result.claim, notation), self.anchor("claim", result.id), name, among)
        return self.entries.setdefault(result.id, entry)

    def _cited(self, name: str) -> Entry | None:
        return self.entries.get(name) or self.lemmas.get(name.rpartition(LIBRARY_PREFIX)[2])

    def beneath(self, entry: Entry) -> list[Entry]:
        """The report's own claims that a proof cites."""
        return [self.entries[name] for name in entry.result.uses if name in self.entries]

    def _connect(self, entry: Entry, cited: Callable[[str], Entry | None]) -> None:
        used = [found for name in entry.result.uses if (found := cited(name))]
        entry.uses = [_link(entry, each) for each in used]
        entry.axioms = [self._axiom(name) for name in AXIOMS if name in entry.result.axioms]
        for each in used:
            each.used_by.append(_link(each, entry))
        entry.repair = self.entries.get(entry.result.claim.repair)
        written_proof(entry.reader, str)  # notes the abbreviations that only the proof uses

    def _axiom(self, name: str) -> Link:
        return Link(name, self.anchor("axiom", name))

    def _define(self, chapter: Chapter) -> None:
        """Put each shared definition in the first section that needs it."""
        meanings: dict[Term, set[Term]] = {}
        for entry in chapter.entries:
            declared = {name: name for name in entry.result.claim.statement.variables}
            for name, value in (declared | entry.reader.abbreviations).items():
                meanings.setdefault(name, set()).add(value)
        known: dict[object, Definition] = {}
        variants = Counter[str]()
        for passage in chapter.passages:
            for entry in passage.entries:
                for name, value in entry.reader.abbreviations.items():
                    if len(meanings[name]) > 1 or not parameters_and_body(value)[0]:
                        entry.where.append(_abbreviation(entry.reader, name, value))
                    elif name not in known:
                        known[name] = _abbreviation(entry.reader, name, value)
                        passage.definitions.append(known[name])
                for label, row, typed in zip(entry.given_names, entry.givens, entry.result.claim.given, strict=True):
                    if label and (label, row) not in known:
                        variants[label] += 1
                        shown = label + f" {variants[label]}" * (variants[label] > 1)
                        known[label, row] = Definition(
                            shown, self.anchor("given", f"{chapter.text.id} {shown}", row), row, typed
                        )
                        passage.definitions.append(known[label, row])
                    entry.hypotheses += [known[label, row]] if label else []
            passage.definitions.sort(key=lambda each: bool(each.name))
        if chapter.passages and (plain := chapter.entries[0].reader.notation).expectation:
            chapter.passages[0].definitions.insert(0, _expectation(plain))

    def _prove(self) -> None:
        share = min(1, FULL_DIGESTS / max(len(self.entries), 1))
        for entry in (*self.entries.values(), *self.lemmas.values()):
            result, link = entry.result, self._linker(entry)
            if result.claim.steps:
                entry.proof = written_proof(entry.reader, link)
            elif (
                result.certificate and result.verdict in ("proved", "vacuous") and self.entries.get(result.id) is entry
            ):
                entry.proof = digest(entry.reader, result.certificate, link, share)

    def _linker(self, entry: Entry) -> Callable[[str], Part]:
        names = filter(None, entry.given_names)
        givens = {name: Link(each.name, each.anchor) for name, each in zip(names, entry.hypotheses, strict=False)}
        cited = self._cited if self.entries.get(entry.result.id) is entry else self.lemmas.get

        def link(name: str) -> Part:
            if name in givens:
                return givens[name]
            if found := cited(name):
                return _link(entry, found)
            if name in AXIOMS:
                return self._axiom(name)
            return "the induction hypothesis" if name == "induction" else f"({name})"

        return link

    @cached_property
    def faults(self) -> list[Fault]:
        entries = (entry for entry in self.entries.values() if entry.result.verdict == "refuted")
        return [fault(x, x.repair, self.anchor("fault", x.result.id)) for x in entries if x.repair]

    @cached_property
    def axioms(self) -> list[Assumed]:
        counts = Counter(name for result in self.report for name in result.axioms)
        return [
            Assumed(
                name, axiom.title, self._axiom(name).anchor, layout(axiom.formula), repr(axiom.formula), counts[name]
            )
            for name, axiom in AXIOMS.items()
        ]

    def marked(self, *marks: str) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.result.claim.mark in marks]


def _link(source: Entry, target: Entry) -> Link:
    return target.link if source.text == target.text else target.far_link


def _abbreviation(reader: Reader, name: Term, value: Term) -> Definition:
    parameters, body = parameters_and_body(value)
    head = name(*parameters) if parameters else name
    return Definition("", "", equation(reader.row(head), reader.row(body), ":="), f"{head!r} := {body!r}")


def _expectation(notation: Notation) -> Definition:
    """What a plain E[…] stands for."""
    assert notation.expectation is not None
    op, noise, rate = notation.expectation
    term = make(op, noise, variable("X"), rate)
    law = "exponential" if op == "Eexp" else "Laplace"
    words = f"with independent {law} coordinates"
    row = equation(layout(term, notation), layout(term, Notation(notation.templates)), ":=")
    return Definition(
        "", "", (*row, COMMA, SPACE, Box("words", words)), f"{term!r}: the mean of X over {noise!r}, {words}"
    )
