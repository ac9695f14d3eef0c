from highcard.engine.events import MoveMade
from highcard_clients.tui.app import HighcardApp, ReplayApp
from highcard_clients.tui.beats import Beats, Pacer
from highcard_clients.tui.picker import Picker
from tests.support.clients import eventually
from tests.tui.screens import using


def seated(client, seat):
    return using(HighcardApp(client, seat, as_player=True))


def moves_of(seat):
    made = (event for event in seat.events if isinstance(event, MoveMade))
    return [list(move.choice) for move in made if move.seat == seat.number]


def first_choices(view):
    return list(view.choices[: view.count])


async def against_bots(client, ruleset, seats, **options):
    bots = [("steady", f"Bot{number}") for number in range(1, seats)]
    game = await client.create(
        ruleset=ruleset, seats=seats, options=options, bots=bots, clock=0, pace=0
    )
    return await client.join(game, "Ada")


async def test_three_cards_are_picked_from_a_sorted_hand(client):
    seat = await against_bots(client, "hearts", 4, target=42)
    hand = [card.code for card in (await anext(seat.turns())).piles[f"hand:{seat.number}"]]
    ranks = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
    hand.sort(key=lambda code: ("CDSH".index(code[-1]), ranks.index(code[:-1])))
    async with seated(client, seat) as user:
        await user.sees("Pass three cards left · 0 of 3 picked", "▸ ● Ada (you)", "▮" * 13)
        await user.press("question_mark")
        await user.sees("Take as few points as you can", "this many points: 42")
        await user.press("escape", "space", "right", "space", "space", "right", "space")
        await user.sees("2 of 3 picked")
        await user.press("left", "left", "left", "space", "left", "space")
        await user.sees("enter sends them")
        await user.press("enter")
        await eventually(lambda: moves_of(seat))
        assert sorted(moves_of(seat)[0]) == sorted([hand[0], hand[2], hand[-1]])


async def test_the_cards_that_cannot_be_played_are_ruled_out(client):
    seat = await against_bots(client, "crazy-eights", 2)
    has_played = False
    async for view in seat.turns():
        hand = [card.code for card in view.piles[f"hand:{seat.number}"]]
        picker = Picker(seat.game.asked(seat.number), hand, seat.events)
        left = [card for place, card in enumerate(hand) if not picker.rules_out(place)]
        offered = [card for card in hand if card in seat.game.asked(seat.number).choices]
        has_played |= bool(offered)
        assert left == (offered if view.kind == "play" and has_played else hand)
        if view.turn > 60:
            break
        await seat.move(picker.choices[:1], prompt=view.prompt)


async def test_a_bid_is_typed_and_the_last_trick_and_the_scores_are_seen(client):
    seat = await against_bots(client, "oh-hell", 7, cards=2, hands=1)
    async with seated(client, seat) as user:
        await user.sees("Oh Hell", "Trumps: ", *(f"Bot{number}" for number in range(1, 7)))
        await user.sees("How many tricks will you take?", "[2]")
        await user.press("2")
        await user.sees("▸2◂")
        await user.press("enter")
        await eventually(lambda: moves_of(seat) == [["2"]])
        await seat.play_with(first_choices)
        await user.press("enter")
        await user.sees("Oh Hell · ended", "The highest score wins", "Passes its audit")
        assert any(line.split()[:3] == ["●", "Ada", "(you)"] for line in user.lines)
        await user.press("l")
        await user.sees("The last trick", "takes the trick")


async def test_a_finished_trick_stays_before_it_is_cleared(client):
    seat = await against_bots(client, "oh-hell", 3, cards=2, hands=1)
    await seat.play_with(first_choices)
    beats = Beats(seat.events[:1])
    pacer, shown = Pacer(beats, 0), []
    beats.catch_up(seat.events)
    for tenth in range(200):
        pacer.advance(tenth / 10)
        shown.append(len(beats[pacer.place].game.cards.get("trick", ())))
    assert not pacer.backlog
    assert shown.count(3) > 2 * shown.count(2) > 0


async def test_a_replay_shows_every_hand_or_what_one_seat_saw(client):
    seat = await against_bots(client, "oh-hell", 3, cards=5, hands=1)
    await seat.play_with(first_choices)
    async with using(ReplayApp(seat.events, None, None)) as user:
        await user.sees("Oh Hell · The deal")
        assert "▮" not in user.screen
        await user.press("p")
        await user.sees("▮▮▮▮▮ 5")
        assert user.screen.count("▮") == 10
        await user.press("end")
        await user.sees("After turn 18 of 18")


async def test_the_lobby_seats_those_who_seek_together_and_the_host_adds_bots(client, other):
    async with using(HighcardApp(client, as_player=True, player_name="Ada")) as user:
        await user.sees("What do you want to play?", "Hearts")
        await user.press("down", "down")
        await user.sees("Take as few points")
        await user.press("enter")
        await user.sees("Waiting for 3 more players", "b gives the free seats to bots")
        bob = await other.seek("hearts", "Bob")
        await user.sees("Bob", "Waiting for 2 more players")
        await user.press("b")
        await user.sees("Pass three cards")
        assert bob.id == user.pilot.app.last_seat.id


async def test_whoever_waits_in_vain_for_the_classic_game_is_offered_a_bot(client):
    async with using(HighcardApp(client, as_player=True, player_name="Ada")) as user:
        await user.sees("What do you want to play?")
        await user.press("enter")
        await user.sees("b plays a bot instead")
        await user.press("b")
        await user.sees("Turn 1 of 26", "counter")
        assert not (await client.games(status="waiting", player="Ada")).games


async def test_the_archive_and_tv_have_every_game(client, other):
    await other.claim("Ada")
    await (await against_bots(other, "oh-hell", 3, cards=1)).play_with(first_choices)
    await (await other.join(await other.create(bots=["lowest"]), "Cy")).resign()
    await against_bots(other, "crazy-eights", 2)
    async with using(HighcardApp(client, as_player=False)) as user:
        await user.sees("Crazy Eights", "Ada ✓")
        await user.press("tab")
        await user.sees("Oh Hell", "lowest won by resignation")
        await user.press("slash", "C", "y", "enter")
        await user.sees("Only player Cy")
        assert "Oh Hell" not in user.screen
        await user.press("v")
        await user.sees("TV · Crazy Eights", "Ada ✓")
        assert "▲" not in user.screen


async def test_the_leaderboard_and_a_profile_are_of_one_game(client, other, monkeypatch, tmp_path):
    games = [await client.create(ruleset=one, seats=2) for one in ("highcard", "crazy-eights")]
    seats = []
    for person, name in ((client, "Ada"), (other, "[b]Bob")):
        monkeypatch.setenv("HIGHCARD_HOME", str(tmp_path / name))
        await person.claim(name)
        seats += [await person.join(game, ruleset="any") for game in games]
    for seat in seats[2:]:
        await seat.resign()
    async with using(HighcardApp(client, as_player=False)) as user:
        await user.sees("Live (0)")
        await user.press("left")
        await user.sees("Crazy Eights")
        await user.press("left", "g")
        await user.sees("The best at Crazy Eights", "[b]Bob", "Ada")
        await user.press("enter")
        await user.sees("✓ · Crazy Eights", "1 rated game", "Other games: highcard 1")
        await user.press("escape", "g")
        await user.sees("The best at Hearts", "No ratings yet")


async def test_a_tournament_of_four_at_a_table_is_created_shared_and_played(client, monkeypatch):
    monkeypatch.setattr("highcard.live.http.sharing.network_url", lambda *_: "http://club.test:81")
    async with using(HighcardApp(client, as_player=True, player_name="Ada")) as user:
        await user.sees("Hearts")
        await user.press("down", "down", "left", "left", "n", "enter")
        await user.sees("New tournament of Hearts", "give the tournament a title")
        await user.press("C", "down", "down", "left", "down", "down", "1", *["down"] * 7, "3")
        await user.press("enter")
        await user.sees("Hearts · swiss · open, 3 entrants", "http://club.test:81/tournaments/")
        (cup,) = (await client.tournaments.list(ruleset="hearts")).tournaments
        assert (cup.late_entry, cup.seats, cup.options["hands"]) == (True, 4, 1)
        await user.press("i")
        await user.sees("█ ▄▄▄▄▄ █", f"http://club.test:81/tournaments/{cup.id}")
        await user.press("escape", "j")
        await user.sees("Ada (you)")
        await user.press("s")
        await user.sees("Pass three cards")
        await user.press("escape", "p", "o")
        await user.sees("Ada (you) sits out")
        assert (await client.tournaments.get(cup.id)).paused
        await user.press("o", "p")
        await eventually(lambda: "sits out" not in user.screen)


async def test_a_table_of_three_shows_its_places(client):
    cup = await client.tournaments.create(
        "Cup",
        ruleset="oh-hell",
        seats=3,
        options={"cards": 3},
        rounds=1,
        bots=["random"] * 3,
        pace=0,
    )
    watched = await client.tournaments.watch(cup)
    await client.tournaments.start(cup)
    await watched.ended()
    (table,) = watched.view.rounds[0].pairings
    async with using(HighcardApp(client, watched, as_player=False)) as user:
        await user.sees(" - ".join(table.names), " : ".join(map(str, table.scores)))
        await user.press("c")
        await user.sees("The place, then the table")
        for name, score in zip(table.names, table.scores, strict=True):
            row = next(line.split() for line in user.lines if name in line.split())
            assert row[-2:] == [str(1 + sum(other > score for other in table.scores)), "t1"]
