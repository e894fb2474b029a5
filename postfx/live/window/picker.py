"""The panel's list of looks and effects: in groups, with a search and a line of help."""

from slimgui import imgui

from ...chain.catalog import Entry, catalog, search

_FEWEST_LINES, _HELP_LINES, _OTHER_LINES = 3, 2, 5


class Picker:
    def __init__(self) -> None:
        self._entries, self._query, self._help = catalog(), "", ""

    def draw(self, width: float) -> Entry | None:
        """The one that was chosen just now."""
        line, room = imgui.get_text_line_height_with_spacing(), imgui.get_io().display_size[1]
        imgui.set_next_window_size_constraints((width, 0), (width, room))
        if not imgui.begin_combo("##add", "Add a look or an effect", imgui.ComboFlags.HEIGHT_LARGEST):
            return None
        if imgui.is_window_appearing():
            self._query, self._help = "", ""
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        _, self._query = imgui.input_text_with_hint("##search", "Search", self._query)
        found = search(self._entries, self._query)
        chosen = found[0] if found and self._query and imgui.is_key_pressed(imgui.Key.KEY_ENTER) else None
        if self._query:
            self._help = found[0].help if found else "Nothing matches."
        imgui.begin_child("names", (0, max(room - (_HELP_LINES + _OTHER_LINES) * line, _FEWEST_LINES * line)))
        group = ""
        for entry in found:
            if not self._query and entry.group != group:
                imgui.separator_text(group := entry.group)
            chosen = entry if imgui.selectable(entry.name)[0] else chosen
            self._help = entry.help if imgui.is_item_hovered() else self._help
        imgui.end_child()
        imgui.separator()
        imgui.begin_child("help", (0, _HELP_LINES * line))
        imgui.text_wrapped(self._help.replace("`", ""))
        imgui.end_child()
        if chosen or imgui.is_key_pressed(imgui.Key.KEY_ESCAPE):
            imgui.close_current_popup()
        imgui.end_combo()
        return chosen
