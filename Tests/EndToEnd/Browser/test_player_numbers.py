from playwright.sync_api import expect

from programs import wait_for


def test_a_player_has_one_number_everywhere_and_gets_it_back(idle_desk):
    desk = idle_desk.start()
    dashboard = desk.dashboard()
    phones = {"1": desk.player(), "2": desk.player()}

    def numbers():
        return {each["device"]: (each["player"], each.get("gamepad")) for each in desk.sessions}

    def expect_numbers(wanted):
        wait_for(lambda: numbers() == wanted, lambda: f"{numbers()} to be {wanted}")

    # On a slow machine the first session can lapse while the other phone joins, which then takes its number.
    seen = wait_for(lambda: sorted((now := numbers()).values()) == [(1, None), (2, None)] and now)
    other, device = sorted(seen, key=seen.get)
    first, second = phones[other], phones[device]
    first.expect_text("Player 1")
    second.expect_text("Player 2")
    expect(dashboard.page.locator(".player .badge", has_text="Player")).to_have_count(2)

    # Number 1 is free too by the time that the second phone comes back.
    first.page.close()
    second.page.reload()
    expect_numbers({})
    second.start()
    expect_numbers({device: (2, None)})
    assert desk.sessions[0]["id"] > 2
    assert "Player 3" not in desk.host.log
    desk.host.wait_for_log(r"(?s)Player 2, [^\n]*connected.*Player 2, [^\n]*connected")
    heading, row = desk.user.run("status").stdout.splitlines()[-2:]
    assert (heading.split()[0], row.split()[0]) == ("PLAYER", "2")

    assert desk.user.run("profile", "use", "gamepad").returncode == 0
    second.expect_text("Gamepad 2")
    expect_numbers({device: (2, 2)})
    dashboard.expect_text("Player 2")
