"""The steps of the tutorial, by mouse and keys. Each yields the name of its picture, and checks what the page says."""


def follow_tutorial(user):
    docks, bench = user.docks, user.bench
    user.open_preset("rail-001")
    user.select(user.window.evolution.pace, "Flat out")
    user.evolve_until(200)
    user.press("End")
    assert user.fitness < 0.367
    assert bench.player.frame.state.trains[0].position < 1500
    yield "stalled"

    user.press("F8")
    user.settle()
    assert "collects all of compliance, and earns 0.25" in docks.audit.findings.toPlainText()
    yield "audit"

    user.click_tab("Score")
    user.type_into(docks.score.form.terms["compliance"].weight, "0")
    yield "score"
    user.click(docks.score.apply_button)
    user.click_tab("Settings")
    user.click_tab("World")
    user.select(docks.settings.fields["world.signal_mode"].widget, "clearing")
    user.click(docks.settings.apply_button)
    user.click_button(user.window.evolution.reset)
    user.press("F8")
    user.settle()
    assert docks.audit.findings.toPlainText().startswith("No loophole was found.")

    user.evolve_until(200)
    assert "reached the terminus" in docks.world.verdict.text()
    user.click(docks.world.view)
    user.press("Home")
    for _ in range(60):
        user.press("Right")
    user.press("F7")
    user.settle()
    assert docks.why.inquiry.result[1].value < 0
    yield "why"

    user.click_tab("Knockouts")
    user.press("Ctrl+K")
    rows = user.read(docks.knockouts.table)
    user.click_row(
        docks.knockouts.table, next(n for n, row in enumerate(rows) if "→" in row[0] and "spads +1" in row[2])
    )
    yield "knockouts"

    user.click(docks.world.view)
    for keys in ("Ctrl+K", "Home", "Ctrl+Shift+F", "Ctrl+T"):
        user.press(keys)
    user.settle()
    user.press("End")
    assert bench.player.frame.state.trains[0].spads == 1
    assert "Fork: stopped by a SPAD" in docks.world.verdict.text()
    assert "Ghost: reached the terminus" in docks.world.verdict.text()
    yield "spad"

    user.press("Ctrl+Z")
    user.settle()
    assert "never leaves its ghost" in docks.world.verdict.text()
