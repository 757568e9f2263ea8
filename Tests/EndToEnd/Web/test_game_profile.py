"""What paired phones play with while 'tiltwire run' has a game."""

from programs import wait_for


def test_a_game_replaces_the_choices_made_before_it_but_not_those_made_in_it(site):
    early, late = site.phone(), site.phone()

    def profiles():
        return [phone.call("profile.get").json["name"] for phone in (early, late)]

    early.call("profile.choose", {"name": "wheel"})
    game = site.user.start("run", "--profile", "shooter", "--", "sleep", "600")
    wait_for(lambda: profiles() == ["shooter", "shooter"], profiles)
    late.call("profile.choose", {"name": "gamepad"})
    assert profiles() == ["shooter", "gamepad"]
    game.stop()
    wait_for(lambda: profiles() == ["wheel", "gamepad"], profiles)
