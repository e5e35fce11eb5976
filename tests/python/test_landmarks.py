"""Landmarks, against the command."""

import endlore


def test_landmarks_are_those_of_the_command_and_draw_their_map(command, tmp_path):
    ending = endlore.Ending("KRvK", board="6x6")
    found = ending.landmarks(starts="depth >= 6", limit=4, output=tmp_path / "map.svg")
    assert found.figures == command("landmarks", "KRvK", "--board=6x6", "--from=depth >= 6", "--limit=4")
    assert len(found) == 4 and found.frame()["traffic"].to_list() == [landmark.traffic for landmark in found]
    assert found._repr_html_() == (tmp_path / "map.svg").read_text()
    assert ending.count(found[0].pattern, turn="black") > 0
    assert endlore.probe(found[0].position, board="6x6")["depth"] == found[0].depth
