import numpy as np
import pandas as pd
import pytest

POPULATION = {"columns": {"population": "population"}}
PENNIES = {"mp": {"rows": ["hawk", "dove"], "payoffs": [[[1, 0], [0, 1]], [[0, 1], [1, 0]]]}}


def faced(table):
    return table["opponent_action"].fillna("?").tolist()


def test_a_column_a_partner_and_a_group_give_the_same_opponents(read):
    rng, rows = np.random.default_rng(1), []
    for session, run, t in np.ndindex(2, 2, 5):
        for group, pair in enumerate(rng.permutation(6).reshape(3, 2) + 6 * session):
            actions = rng.choice(["hawk", "dove"], 2)
            rows += [
                (session, run, t, pair[i], actions[i], actions[1 - i], pair[1 - i], group) for i in (0, 1)
            ]
    ways = ["opponent_action", "partner", "group"]
    frame = pd.DataFrame(rows, columns=["session", "run", "round", "subject", "action", *ways])
    given, *derived = (read(frame=frame.drop(columns=list(set(ways) - {way})))[0] for way in ways)
    assert [faced(table) for table in derived] == [faced(given)] * 2


def test_after_a_timeout_the_partner_met_the_default(read):
    table, audit = read(
        "subject,round,action,group,timeout,belief_hawk\n"
        "a,1,hawk,1,1,0\nb,1,dove,1,0,0.5\na,2,junk,1,1,0\nb,2,dove,1,0,0.5\n"
    )
    assert (
        table["action"].isna().tolist() == table["belief_hawk"].isna().tolist() == [True, True, False, False]
    )
    assert faced(table) == ["dove", "dove", "hawk", "?"]
    assert audit.count("timeouts") == 2


def test_partners_who_disagree_are_counted(read):
    table, audit = read(
        "subject,round,action,opponent_action,partner\n"
        "a,1,hawk,hawk,b\nb,1,dove,hawk,a\nc,1,dove,hawk,a\nd,1,dove,dove,robot\n"
    )
    assert audit.table().query("section == 'partners'")["count"].tolist() == [1, 1, 1]
    assert faced(table) == ["hawk", "hawk", "hawk", "dove"]


def test_an_excluded_subject_is_still_an_opponent(read):
    table, _ = read("subject,round,action,partner\na,1,hawk,b\nb,1,dove,a\n", {"exclude": "b"})
    assert faced(table) == ["dove"]


def test_two_games_at_once_keep_their_own_opponents(read):
    games = {name: {"rows": ["hawk", "dove"], "payoffs": [[0, 2], [1, 1]]} for name in "xy"}
    text = "subject,round,game,action,partner\na,1,x,hawk,b\na,1,y,hawk,b\nb,1,x,dove,a\nb,1,y,hawk,a\n"
    assert faced(read(text, games=games)[0]) == ["dove", "hawk", "hawk", "hawk"]


def test_shares_leave_out_the_own_choice(read):
    text = "subject,round,action,population\na,1,hawk,1\nb,1,hawk,1\nc,1,dove,1\nd,1,,1\ne,1,dove,2\n"
    table, _ = read(text, POPULATION)
    np.testing.assert_allclose(table["share_hawk"], [1 / 2, 1 / 2, 1, 2 / 3, np.nan])
    assert table["group"].tolist() == list("11112")


def test_columns_that_only_share_a_name_are_treatments(read):
    text = (
        "subject,round,action,share_hawk,population,group\na,1,hawk,0.5,students,x\nb,1,dove,0.5,students,x"
    )
    table, _ = read(text, treatments=["population", "group"])
    assert table["share_hawk"].tolist() == [0.5, 0.5] and faced(table) == ["?", "?"]


def test_shares_of_two_populations_are_the_other_roles(read):
    text = "subject,round,action,population,role\na,1,hawk,1,row\nb,1,hawk,1,row\n"
    text += "c,1,dove,1,column\nd,1,hawk,1,column"
    assert read(text, POPULATION, games=PENNIES)[0]["share_hawk"].tolist() == [0.5, 0.5, 1, 1]


@pytest.mark.parametrize(
    ("rows", "keys", "part"),
    [
        ("group\na,1,hawk,1\nb,1,hawk,1\nc,1,dove,1", {}, "`population`"),
        ("partner\na,1,hawk,a", {}, "own partner"),
        ("group\na,1,hawk,1\nb,1,hawk,1", {"games": PENNIES}, "both partners have the row role"),
        ("population\na,1,hawk,1\nb,1,hawk,1", {"games": PENNIES, "data": POPULATION}, "both roles"),
    ],
)
def test_impossible_matchings(refusal, rows, keys, part):
    assert part in refusal(f"subject,round,action,{rows}", **keys)
