"""Finding a node by its name, note or id."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from quale_gui.models.selection import Selection


class SearchField(QLineEdit):
    """Typing chooses every node that matches, and Enter goes through them."""

    found = Signal(object)  # an id, which may be too long for a C integer

    def __init__(self, selection: Selection) -> None:
        super().__init__(placeholderText="Find", clearButtonEnabled=True)
        self.setToolTip("Find nodes by name, note or id. Enter goes to the next")
        self.setMinimumWidth(70)
        self._selection = selection
        self.textEdited.connect(self._choose_all)
        self.returnPressed.connect(self._choose_next)

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()

    def _matches(self) -> list[int]:
        text = self.text().strip().casefold()
        nodes = self._selection.genome.nodes if text else ()
        matches = [n.id for n in nodes if text == str(n.id) or text in n.label.casefold() or text in n.note.casefold()]
        if text and not matches:
            self._selection.refused.emit(f"no node matches {self.text().strip()!r}.")
        return matches

    def _choose_all(self) -> None:
        self._selection.choose_genes(())
        if matches := self._matches():
            self._selection.choose_genes(matches)
            self.found.emit(matches[0])

    def _choose_next(self) -> None:
        if matches := self._matches():
            gene = self._selection.gene
            id = matches[(matches.index(gene) + 1) % len(matches) if isinstance(gene, int) and gene in matches else 0]
            self._selection.choose_gene(id)
            self.found.emit(id)
