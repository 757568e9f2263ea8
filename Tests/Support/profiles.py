"""Profiles of any size."""


def control(number, **fields):
    return {"id": f"c{number}", "label": "", "action": "KEY_A", "width": 1, "height": 1} | fields


def profile(name="mine", count=1, label="", **fields):
    controls = [control(number, label=label) for number in range(count)]
    return {"version": 1, "name": name, "controls": controls} | fields
