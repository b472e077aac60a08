"""Text for widgets. Names and notes come from files, so none of it may be taken for markup."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy


def plain_label(text: str = "", wrap: bool = False) -> QLabel:
    """A label that takes the width it is given, however long its text."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label


def plain_tip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
