"""`play`, `bot` and `watch`, line by line, when they are given a tournament."""

from tests.cli.test_play import A_WHOLE_GAME


async def test_a_person_and_a_bot_play_every_round_while_another_watches(url, client, start):
    cup = await client.tournaments.create("Cup", "round-robin", bots=["counter"], pace=0, pause=0)
    person = start("play", f"<{url}/tournaments/{cup}>", "--name", "Ada")
    bot = start("bot", cup[:10], "--strategy", "lowest", "--server", url)
    watcher = start("watch", cup, "--server", url)
    person.type(A_WHOLE_GAME * 2)
    await watcher.says("3 entrants so far")
    await client.tournaments.start(cup)
    printed = [await one.exits() for one in (person, bot, watcher)]
    view = await client.tournaments.view(cup)
    assert {(one.games, one.forfeits) for one in view.standings} == {(2, 0)}
    assert len({text.splitlines()[-1] for text in printed}) == 1
    assert printed[2].count("Points") <= 3
    assert view.winners[0] in printed[2].splitlines()[-1]
    assert person.stderr.count("passes its audit") == bot.stderr.count("passes its audit") == 2


async def test_a_person_enters_from_the_lobby_quits_resumes_and_withdraws(url, client, start):
    cup = await client.tournaments.create("Cup", bots=["counter"])
    first = start("play", "--plain", "--name", "Ada", "--server", url, terminal=True)
    first.type("1\nquit\n")
    assert f"1. {cup} Highcard tournament, open, 1 entrant: Cup" in await first.exits()
    assert f"To resume: highcard play {url}/tournaments/{cup}" in first.stderr
    second = start("play", cup, "--plain", "--server", url, terminal=True)
    second.type("withdraw\n")
    await second.exits()
    assert "Ada is no longer in the tournament" in second.stderr
    assert [one.name for one in (await client.tournaments.view(cup)).standings] == ["counter"]
